"""Finds the project's modules that a run imports and does not get."""

import posixpath
import re

from prodgate.analysis.python import find_module
from prodgate.analysis.python.facts import MissingModule
from prodgate.analysis.python.module import Import
from prodgate.analysis.python.program import Program
from prodgate.model import Run
from prodgate.workspace import RunFiles, Snapshot
from prodgate.workspace.dependencies import known_packages
from prodgate.workspace.dependencies.installed import installed_by
from prodgate.workspace.dependencies.requirements_files import read_requirements_file

_MODULE_SUFFIXES = (".py", ".pyc", ".pyd", ".so")
_GENERATORS = ("grpc_tools.",)


def missing_modules(program: Program, files: RunFiles) -> list[MissingModule]:
    """Only those that cannot reach the run in any other way."""
    run, snapshot = files.run, files.snapshot
    if run is None or not run.complete or program.is_whole_project:
        return []
    left_out = _left_out_imports(program, files, run)
    if not left_out:
        return []
    packages = _installed_names(snapshot, run)
    if packages is None:
        return []
    present = _module_names(files)
    may_generate = any(call.startswith(_GENERATORS) for call in program.interpreter.library_calls)
    missing: dict[str, MissingModule] = {}
    for name, path in left_out.items():
        stem = path.removesuffix(".py").removesuffix("/__init__")
        if posixpath.basename(stem) in present or run.may_get_module(path):
            continue
        if not name.level and _may_be_installed(name, packages):
            continue
        is_ignored = not snapshot.is_exposed(path)
        if is_ignored and (may_generate or program.processes.children):
            continue
        # A missing package explains its missing modules.
        if posixpath.join(posixpath.dirname(stem), "__init__.py") not in missing:
            origin = program.interpreter.importer.own_imports[name].origin()
            missing.setdefault(path, MissingModule(path, origin, is_ignored))
    return list(missing.values())


def _left_out_imports(program: Program, files: RunFiles, run: Run) -> dict[Import, str]:
    """The imports in the run's own files that only the repository can satisfy, with their paths."""
    folders = list(run.import_folders)
    if not (run.as_module or run.function):
        folders.insert(0, posixpath.dirname(run.script or ""))
    elif run.directory is not None:
        folders.insert(0, run.directory)
    left_out = {}
    for name in program.interpreter.importer.own_imports:
        if name.level:
            path = program.code.path_of(name)
        else:
            path = find_module(name.dotted, folders, files.snapshot.has)
        if path and not files.has(path) and files.has(name.importer):
            left_out[name] = path
    return left_out


def _installed_names(snapshot: Snapshot, run: Run) -> list[str] | None:
    """The packages that a run installs. None if one of them may hold the project's code."""
    for install in run.installs:
        if install.projects:
            return None
        if any(read_requirements_file(snapshot, path).projects for path in install.files):
            return None
    installed = installed_by(snapshot, run)
    if installed.doubt or any("@" in one.text for one in installed.requirements):
        return None
    return [requirement.name for requirement in installed.requirements]


def _may_be_installed(name: Import, packages: list[str]) -> bool:
    if known_packages.providers_of(name.dotted) or known_packages.is_everywhere(name.package):
        return True
    # Any part counts, as `pip install --target lib` makes `lib.PACKAGE` importable.
    for part in name.dotted.lower().replace("_", "-").split("."):
        pattern = rf"(?:^|-)(?:py)?{re.escape(part)}(?:py)?\d*(?:-|$)"
        if any(re.search(pattern, package) for package in packages):
            return True
    return False


def _module_names(files: RunFiles) -> set[str]:
    """The names that the run's files could provide, if their folders were on `sys.path`."""
    names = set()
    for path in files.snapshot.files_below(""):
        if path.endswith(_MODULE_SUFFIXES) and files.has(path):
            names.update(re.split(r"[/.]", path))
    return names
