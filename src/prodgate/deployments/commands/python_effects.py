"""What a Python script does to its job: it may write settings, or start other commands."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from prodgate.analysis.python import Module, last_name
from prodgate.deployments.filesystem import is_settings_file
from prodgate.deployments.repository import RepositoryScan
from prodgate.model import Run
from prodgate.workspace import Environment, ProjectFiles, RunFiles
from prodgate.workspace.importers import ScriptImporters

if TYPE_CHECKING:
    from prodgate.analysis.python.libraries.processes import ChildProcess

# These only tell which files are not worth parsing.
_MAY_START = re.compile(r"subprocess|os\.system|os\.popen|import.*\b(?:system|popen)\b")
_MAY_WRITE = re.compile(r"GITHUB_ENV|write_text|shutil|open\(.*[\"'][wa]")
# Following more for each run is slow. Then the script, or a helper near it, must name the command.
_MOST_MODULES = 20
_LAUNCHER = r"python[\d.]*|uvx?|poetry|pipenv|pdm|hatch|make|(?:ba)?sh|docker"
_SCRIPT = r".+\.sh|\.?/.+\.py"
_WRITING_FUNCTIONS = ("write_text", "copy", "copy2", "copyfile")


def script_may_configure(repository: RepositoryScan, script: str) -> bool:
    files = _python_files(repository)
    if not _MAY_WRITE.search(files.text(script)):
        return False
    module = files.module(script)
    return module is not None and may_configure(module)


def may_configure(module: Module) -> bool:
    """Whether code may write variables or settings for the later commands of its job."""
    if "GITHUB_ENV" in module.strings:
        return True
    writes = any(_writes_file(call.node) for call in module.calls)
    return writes and any(map(is_settings_file, module.strings))


def child_processes(repository: RepositoryScan, run: Run) -> list[ChildProcess]:
    """The programs that the script of a run starts."""
    files = _python_files(repository)
    assert run.script
    script, cached = run.script, files.snapshot.cached
    if not cached((child_processes, script), lambda: _may_start_pipeline(repository, script)):
        return []
    from prodgate.workspace.programs import new_program

    # The jobs of a matrix mostly differ in variables that the script does not read.
    arguments = [word.value for word in run.arguments]
    key = (script, run.function, run.directory, run.complete, *arguments)
    idle: dict[object, dict[str, object]] = cached(child_processes, dict)
    if key in idle and _values_of(idle[key], run) == idle[key]:
        return []
    environment = Environment(run.variables, run.platform_variables, run.complete)
    program = new_program(files, RunFiles(files.snapshot, run), environment)
    program.start_run(run)
    children = program.processes.children
    if any(_may_lead_to_tool(child, repository) for child in children):
        return children
    idle[key] = _values_of(program.environ.reads, run)
    return []


def _values_of(names: Iterable[str], run: Run) -> dict[str, object]:
    return {name: getattr(run.variables.get(name), "value", None) for name in names}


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


def _may_start_pipeline(repository: RepositoryScan, script: str) -> bool:
    files = _python_files(repository)
    starters = files.snapshot.cached(_starters, lambda: _starters(files))
    if script not in starters and not _MAY_START.search(files.text(script)):
        return False
    modules = list(filter(None, [files.module(script)]))
    for module in modules:
        for name in module.imports:
            for one in name.with_packages():
                imported = len(modules) < _MOST_MODULES and files.code.module(one)
                if imported and imported not in modules:
                    modules.append(imported)
    starting = [module for module in modules if _MAY_START.search(module.source.text)]
    if len(modules) == _MOST_MODULES:
        return any(_names_command(module, repository) for module in (modules[0], *starting))
    return bool(starting) and any(_names_command(module, repository) for module in modules)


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
