"""The folder in which dlt looks for `.dlt`: the working folder, or `DLT_PROJECT_DIR`."""

import ast
import posixpath
from collections.abc import Iterator, Mapping

from prodgate.analysis.python import Codebase, Expr, Module
from prodgate.model import Node, Run
from prodgate.tools.dlt.detect import SETTINGS_FOLDER
from prodgate.workspace import Environment, ProjectFiles, Snapshot, ancestors

PROJECT_DIR_VARIABLE = "DLT_PROJECT_DIR"


def folder_of_run(run: Run, variables: Mapping[str, Node]) -> str | None:
    """None if the folder cannot be known, or lies outside the repository."""
    named = variables.get(PROJECT_DIR_VARIABLE)
    if named is None or named.value == "":
        return run.directory
    if not named.text:
        return None
    folder = run.locate(named.text)
    if folder is None or posixpath.isabs(folder):
        return None
    return folder


def run_folder(snapshot: Snapshot, run: Run) -> str | None:
    if run.script:
        folder = _folder_set_by_script(snapshot, run.script)
        if folder is not None:
            return folder
    return folder_of_run(run, run.variables)


def settings_root(snapshot: Snapshot, module: Module, environment: Environment) -> str | None:
    """The project whose settings a script reads, if the script or this shell names one."""
    folder = _folder_set_by_script(snapshot, module.path)
    named = environment.variables.get(PROJECT_DIR_VARIABLE)
    if folder is not None or named is None or not named.text:
        return folder
    return _find_project(snapshot, module.path, named.text.removeprefix(f"{snapshot.root}/"))


def _folder_set_by_script(snapshot: Snapshot, script: str) -> str | None:
    if PROJECT_DIR_VARIABLE not in (snapshot.peek(script) or ""):
        return None
    files = ProjectFiles(snapshot, posixpath.dirname(script), [script], script)
    module = files.module(script)
    if module is None:
        return None
    # Every check loads this module, and the evaluator is slow to load.
    from prodgate.analysis.python import Evaluator

    evaluate = Evaluator(files.code, Environment({}).for_code)
    for key, value in _assignments_to_variables(module, files.code):
        if evaluate(key).text != PROJECT_DIR_VARIABLE:
            continue
        if evaluate(value).text:
            return _find_project(snapshot, script, evaluate(value).text)
        return evaluate.path(value)
    return None


def _assignments_to_variables(module: Module, code: Codebase) -> Iterator[tuple[Expr, Expr]]:
    """The name and the value of each variable that a module sets."""
    for target in module.subscripts:
        is_assigned = isinstance(target.node.ctx, ast.Store) and isinstance(
            target.parent, ast.Assign
        )
        if is_assigned and code.name_of(target.part(target.node.value)) == "os.environ":
            yield target.part(target.node.slice), target.part(target.parent.value)
    for call in module.calls:
        if code.callee(call) == "os.environ.setdefault" and len(call.node.args) == 2:
            yield call.part(call.node.args[0]), call.part(call.node.args[1])


def _find_project(snapshot: Snapshot, script: str, relative_path: str) -> str | None:
    """The nearest project that a path leads to. The working folder is one above the script."""
    for start in ancestors(posixpath.dirname(script)):
        settings = posixpath.normpath(posixpath.join(start, relative_path, SETTINGS_FOLDER))
        if not settings.startswith(("/", "../")) and snapshot.has_folder(settings):
            return posixpath.dirname(settings)
    return None
