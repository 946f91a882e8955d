"""What a Python script does to its job: it may write settings, or start other commands."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Hashable
from typing import TYPE_CHECKING, NamedTuple

from prodgate.analysis.python import Module, last_name
from prodgate.deployments.filesystem import is_settings_file
from prodgate.deployments.repository import RepositoryScan
from prodgate.model import Node, Run
from prodgate.workspace import Environment, ProjectFiles, RunFiles
from prodgate.workspace.importers import ScriptImporters

if TYPE_CHECKING:
    from prodgate.analysis.python.libraries.processes import ChildProcess

# These only tell which files are not worth parsing.
_MAY_START = re.compile(r"subprocess|os\.system|os\.popen|import.*\b(?:system|popen)\b")
_MAY_WRITE = re.compile(r"GITHUB_ENV|write_text|shutil|open\(.*[\"'][wa]")
# Following more for each run is slow.
_MOST_MODULES = 20
_LAUNCHER = r"python[\d.]*|uvx?|poetry|pipenv|pdm|hatch|make|(?:ba)?sh|docker"
_SCRIPT = r".+\.sh|\.?/.+\.py"
_WRITING_FUNCTIONS = ("write_text", "copy", "copy2", "copyfile")


class _Outcome(NamedTuple):
    """The children that a script has started, and the variables that it read on the way."""

    children: list[ChildProcess]
    reads: dict[str, Node | None]

    def holds_for(self, run: Run) -> bool:
        """A child's words remember where they were set. Without one, only the values count."""
        for name, before in self.reads.items():
            now = run.variables.get(name)
            has_same_value = now and before and now.value == before.value
            if now != before and (self.children or not has_same_value):
                return False
        return True


def script_may_configure(repository: RepositoryScan, script: str) -> bool:
    files = _python_files(repository)
    if not _MAY_WRITE.search(files.text(script)):
        return False
    module = files.module(script)
    return module is not None and files.code.cached(module, lambda: may_configure(module))


def may_configure(module: Module) -> bool:
    """Whether code may write variables or settings for the later commands of its job."""
    if "GITHUB_ENV" in module.strings:
        return True
    if module.uses.keys().isdisjoint(("open", *_WRITING_FUNCTIONS)):
        return False
    writes = any(_writes_file(call.node) for call in module.calls)
    return writes and any(map(is_settings_file, module.strings))


def child_processes(repository: RepositoryScan, run: Run) -> list[ChildProcess]:
    """The programs that the script of a run starts."""
    assert run.script
    script, snapshot = run.script, repository.snapshot
    files = snapshot.cached((child_processes, script), lambda: _files_to_follow(repository, script))
    if files is None:
        return []
    from prodgate.workspace.programs import new_program

    # Jobs that start one script mostly differ in variables and arguments that it does not read.
    surroundings = (run.directory, run.complete, *run.platform_variables, *run.import_folders)
    start: Hashable = (script, run.function, surroundings)
    with_arguments = (start, *(word.value for word in run.arguments))
    earlier: dict[Hashable, _Outcome] = snapshot.cached(child_processes, dict)
    for key in (start, with_arguments):
        if key in earlier and earlier[key].holds_for(run):
            return earlier[key].children
    environment = Environment(run.variables, run.platform_variables, run.complete)
    program = new_program(files, RunFiles(snapshot, run), environment)
    program.start_run(run)
    children = program.processes.children
    if not any(_may_lead_to_tool(child, repository) for child in children):
        children = []
    if program.mentions("argparse", "click", "sys.argv", "typer"):
        start = with_arguments
    # Env files may differ between the runs.
    if not children or not program.mentions("dotenv", "pydantic.BaseSettings", "pydantic_settings"):
        reads = {name: run.variables.get(name) for name in program.environ.reads}
        earlier[start] = _Outcome(children, reads)
    return children


def _may_lead_to_tool(child: ChildProcess, repository: RepositoryScan) -> bool:
    """False for a program that is named, and is like `git`."""
    for word in child.words[:1]:
        if word.text and not child.is_script:
            return _is_program(word.text, repository)
        return bool(word.text or word.pieces) or not word.is_unknown
    return False


def _is_program(word: str, repository: RepositoryScan) -> bool:
    name = word.rpartition("/")[2]
    is_own = name in repository.programs or name in repository.console_scripts
    return is_own or bool(re.fullmatch(_LAUNCHER, name) or re.fullmatch(_SCRIPT, word))


def _python_files(repository: RepositoryScan) -> ProjectFiles:
    snapshot = repository.snapshot

    def find() -> ProjectFiles:
        paths = [path for path in snapshot.files_below("") if path.endswith(".py")]
        return ProjectFiles(snapshot, "", paths, None, libraries=repository.programs)

    return snapshot.cached(_python_files, find)


class _OnlyListedFiles(ProjectFiles):
    """Any module that is not listed is taken to be out of sight."""

    def module(self, path: str) -> Module | None:
        if path not in self.files:
            return None
        return super().module(path)


def _files_to_follow(repository: RepositoryScan, script: str) -> ProjectFiles | None:
    """None if the script and the modules near it show no sign of starting a tool."""
    files = _python_files(repository)
    starters = files.snapshot.cached(_starters, lambda: _starters(files))
    if script not in starters and not _MAY_START.search(files.text(script)):
        return None
    modules = _nearest_modules(files, script)
    starting = [one for one in modules if _may_start_tool(one, files, repository)]
    naming = modules
    if len(modules) == _MOST_MODULES:
        naming = [modules[0], *starting]
        paths = [module.path for module in modules]
        files = _OnlyListedFiles(files.snapshot, "", paths, None, libraries=repository.programs)
    if starting and any(_names_command(module, repository) for module in naming):
        return files
    return None


def _nearest_modules(files: ProjectFiles, script: str) -> list[Module]:
    modules = list(filter(None, [files.module(script)]))
    for module in modules:
        for name in module.imports:
            for one in name.with_packages():
                imported = len(modules) < _MOST_MODULES and files.code.module(one)
                if imported and imported not in modules:
                    modules.append(imported)
    return modules


def _may_start_tool(module: Module, files: ProjectFiles, repository: RepositoryScan) -> bool:
    """False if each command of a module is a list that starts with a program like `git`."""
    if not _MAY_START.search(module.source.text):
        return False
    from prodgate.analysis.python.libraries.processes import STARTERS

    if any(name.dotted in STARTERS for name in module.imports):
        return True
    for dotted in STARTERS:
        for use in module.uses.get(dotted.rpartition(".")[2], ()):
            if files.code.name_of(use) == dotted and not _starts_other(use.parent, repository):
                return True
    return False


def _starts_other(call: ast.AST, repository: RepositoryScan) -> bool:
    match call:
        case ast.Call(args=[ast.List([ast.Constant(str(program)), *_]), *_]):
            return not _is_program(program, repository)
    return False


def _starters(files: ProjectFiles) -> Collection[str]:
    """The scripts that may start a process, or import one that does."""
    direct = [path for path in files.files if _MAY_START.search(files.text(path))]
    return set(ScriptImporters(files, files.files).around(direct))


def _names_command(module: Module, repository: RepositoryScan) -> bool:
    """Whether some text may be a command that leads to a tool, or the first word of one."""
    for node in module.constants:
        parent, text = module.parents[node], str(getattr(node, "value", ""))
        if isinstance(parent, ast.Expr | ast.Compare):
            continue
        for word in re.findall(r"(?:^|[;&\n])\s*+(?:\w+=\S*+ )*+([^\s;&]+)", text):
            if _is_program(word, repository):
                return True
    return "executable" in module.uses


def _writes_file(call: ast.Call) -> bool:
    if last_name(call.func) != "open":
        return last_name(call.func) in _WRITING_FUNCTIONS and bool(call.args)
    modes = [*call.args, *(keyword.value for keyword in call.keywords)]
    return any(str(getattr(mode, "value", "")).rstrip("bt+") in ("w", "a") for mode in modes)
