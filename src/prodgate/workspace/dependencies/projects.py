"""The packages that a command installs with a project, and the local projects that it needs."""

import posixpath

from prodgate.model import Origin, Selection
from prodgate.model.packages import NOT_LOCKED
from prodgate.workspace.dependencies.lock_files import read_graph, read_lock_file
from prodgate.workspace.dependencies.project_files import ALL, ProjectFile, read_project_file
from prodgate.workspace.dependencies.requirement import Graph, PackageList, Requirement
from prodgate.workspace.dependencies.workspaces import project_in, uv_sources, workspace_of
from prodgate.workspace.snapshot import Snapshot

# pip and `uv pip` read no lock file.
_LOCKS = {"uv": "uv.lock", "poetry": "poetry.lock", "pdm": "pdm.lock", "pipenv": "Pipfile.lock"}


def installed_project(
    snapshot: Snapshot, folder: str, selection: Selection, named_at: Origin
) -> PackageList:
    installed = PackageList()
    project = project_in(snapshot, folder)
    pipfile = posixpath.join(folder, "Pipfile")
    if selection.manager == "pipenv" and snapshot.has(pipfile):
        project = read_project_file(snapshot, pipfile)
    if project is None:
        installed.add_doubt(named_at, "no pyproject.toml lists the packages of this project")
        return installed
    chosen = [(project, selection)]
    if selection.manager == "uv":
        chosen = _members(snapshot, project, selection)
        folder = workspace_of(snapshot, project).root.folder
    lock = posixpath.join(folder, _LOCKS.get(selection.manager, ""))
    frozen: Graph = {}
    if snapshot.has(lock):
        installed.locked |= read_lock_file(snapshot, lock).packages
        installed.lock_files.add(lock)
        if selection.frozen:
            frozen = read_graph(snapshot, lock)
    _add_projects(snapshot, installed, chosen, frozen)
    if not chosen:
        installed.add_doubt(named_at, "the workspace has no such member")
    return installed


def _members(
    snapshot: Snapshot, project: ProjectFile, selection: Selection
) -> list[tuple[ProjectFile, Selection]]:
    """The members of its workspace that uv installs."""
    workspace = workspace_of(snapshot, project)
    names = selection.members
    if ALL in names or not (names or project.name):
        names = list(workspace.members)
    members = [workspace.members[name] for name in names if name in workspace.members]
    if not names:
        members = [project]
    if selection.default_groups and len(members) > 1:
        groups = [*selection.groups, *project.default_groups("uv")]
        selection = selection._replace(groups=groups, default_groups=False)
    return [(member, selection) for member in members]


def _add_projects(
    snapshot: Snapshot,
    installed: PackageList,
    pending: list[tuple[ProjectFile, Selection]],
    frozen: Graph,
) -> None:
    done: dict[str, set[str]] = {}  # by folder: the sections that are installed
    projects = {}
    for project, selection in pending:
        projects[project.folder] = project
        sections = project.sections(selection) - done.setdefault(project.folder, set())
        done[project.folder] |= sections
        for requirement in _requirements(project, sections, frozen, installed):
            local = _local_project(snapshot, project, requirement.name, selection.manager)
            if local is None:
                installed.requirements.append(requirement._replace(optional=False))
            else:
                installed.requirements.append(requirement._replace(optional=False, is_alone=True))
                pending.append((local, Selection(selection.manager, requirement.extras)))
    for folder, project in projects.items():
        listed = project.packages
        left_out = [each for each in listed.requirements if each.group not in done[folder]]
        installed.extend(
            PackageList([], listed.constraints, {}, left_out, listed.files, doubt=listed.doubt)
        )


def _requirements(
    project: ProjectFile, sections: set[str], frozen: Graph, installed: PackageList
) -> list[Requirement]:
    """Those of some sections. With `--frozen`, uv takes them from the lock file as it is."""
    listed = [each for each in project.packages.requirements if each.group in sections]
    if project.name not in frozen:
        return listed
    keys: set[str] = set()
    for section in sections:
        keys.update(frozen.get(project.name + section, ()))
        keys.update(frozen.get(f"{project.name}:{section}", ()))
    locked = []
    for requirement in listed:
        if keys.issuperset(requirement.keys):
            locked.append(requirement)
        else:
            installed.left_out.append(requirement._replace(group=NOT_LOCKED))
    origins = {requirement.name: requirement.origin for requirement in listed}
    for key in sorted(keys.difference(*(requirement.keys for requirement in locked))):
        name = key.partition("[")[0]
        locked.append(Requirement(name, key, origins.get(name, project.root.origin)))
    return locked


def _local_project(
    snapshot: Snapshot, project: ProjectFile, package: str, manager: str
) -> ProjectFile | None:
    folder = project.paths.get(package)
    if manager.startswith("uv") and folder is None:
        folder = uv_sources(snapshot, project).get(package)
    if folder is None:
        return None
    return project_in(snapshot, folder)
