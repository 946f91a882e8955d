"""Finds the repository's own modules that a run certainly imports, and does not get."""

import posixpath
import re
from collections.abc import Iterator

from prodgate.analysis.python import find_module, with_src
from prodgate.analysis.python.facts import MissingModule
from prodgate.analysis.python.module import Import
from prodgate.analysis.python.program import Program
from prodgate.model import Run, Unknown
from prodgate.model.packages import MissingPackage, PackageNeed
from prodgate.workspace import RunFiles, Snapshot, ancestors
from prodgate.workspace.dependencies import known_packages
from prodgate.workspace.dependencies.installed import installed_by
from prodgate.workspace.dependencies.missing import IMPORT_KIND
from prodgate.workspace.dependencies.project_files import ProjectFile
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.dependencies.workspaces import project_in, workspace_of

_MODULE_SUFFIXES = (".py", ".pyc", ".pyd", ".so")


def missing_modules(program: Program, files: RunFiles, run: Run) -> list[MissingModule]:
    """Those that its checkout or image leaves out, and that cannot reach it in another way."""
    left_out = _left_out_imports(program, files, run)
    if not left_out or _installs_own_code(files.snapshot, run):
        return []
    installed = installed_by(files.snapshot, run)
    packages = [requirement.name for requirement in installed.requirements]
    if any("@" in requirement.text for requirement in installed.requirements):
        return []
    present = _module_names(files)
    may_generate = program.mentions("grpc_tools", "os.system", "subprocess")
    missing: dict[str, MissingModule] = {}
    for name, path in left_out.items():
        stem = path.removesuffix(".py").removesuffix("/__init__")
        is_ignored = not files.snapshot.is_exposed(path)
        if posixpath.basename(stem) in present or run.may_get_module(path):
            continue
        if _may_be_installed(name, packages) or (is_ignored and may_generate):
            continue
        # A missing package explains its missing modules.
        if posixpath.join(posixpath.dirname(stem), "__init__.py") not in missing:
            origin = program.interpreter.importer.own_imports[name].origin()
            missing.setdefault(path, MissingModule(path, origin, is_ignored, installed.doubt))
    return list(missing.values())


def missing_members(
    program: Program, snapshot: Snapshot, run: Run
) -> Iterator[tuple[str, MissingPackage]]:
    """The members of a uv workspace that it imports and does not install, with their folders."""
    if not run.installs or "PYTHONPATH" in run.variables or program.mentions("sys.path", "site."):
        return
    for name, place in program.interpreter.importer.own_imports.items():
        owner = _project_around(snapshot, name.importer)
        member = _project_around(snapshot, program.code.path_of(name) or name.importer)
        if owner is None or member is None or member.folder == owner.folder or name.level:
            continue
        if member.name not in workspace_of(snapshot, owner).members:
            continue
        installed = installed_by(snapshot, run)
        projects = [posixpath.dirname(file.path) for file in installed.files]
        if installed.doubt or owner.folder not in projects:
            continue
        projects += [folder for install in run.installs for folder in install.projects]
        folders = [*_start_folders(run), *with_src(projects)]
        if member.folder in projects or find_module(name.dotted, folders, snapshot.has):
            continue
        is_named = any(one.name == member.name for one in installed.requirements)
        if is_named or find_module(name.dotted, [""], run.may_find):
            continue
        need = PackageNeed([member.name], IMPORT_KIND, name.dotted, place.origin())
        groups = [one.group for one in installed.left_out if one.name == member.name]
        origin = owner.root.at("project", "dependencies").origin
        doubt = run.doubts.about(Unknown.VARIABLES)  # One of them may be `PYTHONPATH`.
        fact = MissingPackage(need, "", origin, origin.path, min(groups, default=""), doubt)
        yield member.folder, fact


def _project_around(snapshot: Snapshot, path: str) -> ProjectFile | None:
    for folder in ancestors(posixpath.dirname(path)):
        if project := project_in(snapshot, folder):
            return project
    return None


def _start_folders(run: Run) -> list[str]:
    """The folders of the repository that are on `sys.path` when a run starts."""
    if not (run.as_module or run.function):
        return [posixpath.dirname(run.script or ""), *run.import_folders]
    if run.directory is None:
        return list(run.import_folders)
    return [run.directory, *run.import_folders]


def _left_out_imports(program: Program, files: RunFiles, run: Run) -> dict[Import, str]:
    """The imports in the run's own files that only the repository can satisfy, with their paths."""
    left_out = {}
    for name in program.interpreter.importer.own_imports:
        if name.level:
            path = program.code.path_of(name)
        else:
            path = find_module(name.dotted, _start_folders(run), files.snapshot.has)
        if path and not files.has(path) and files.has(name.importer):
            left_out[name] = path
    return left_out


def _installs_own_code(snapshot: Snapshot, run: Run) -> bool:
    for install in run.installs:
        listed = [read_requirements_file(snapshot, path) for path in install.files]
        if install.projects or any(file.projects for file in listed):
            return True
    return False


def _may_be_installed(name: Import, packages: list[str]) -> bool:
    if name.level:
        return False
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
