"""uv's workspaces, and the packages that a project takes from folders of the repository."""

import posixpath
from typing import NamedTuple

from prodgate.workspace.dependencies.project_files import ProjectFile, read_project_file
from prodgate.workspace.dependencies.requirement import normalised
from prodgate.workspace.globs import globbed
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors, join_path


class Workspace(NamedTuple):
    """Projects that share one lock file and one environment. A lone project is one too."""

    root: ProjectFile
    members: dict[str, ProjectFile]  # by name


def project_in(snapshot: Snapshot, folder: str) -> ProjectFile | None:
    path = posixpath.join(folder, "pyproject.toml")
    if not snapshot.has(path):
        return None
    return read_project_file(snapshot, path)


def workspace_of(snapshot: Snapshot, project: ProjectFile) -> Workspace:
    """The nearest project above decides whether this one is a member of its workspace."""
    own = _workspace(snapshot, project)
    if project.root.get("tool", "uv", "workspace"):
        return own
    for folder in list(ancestors(project.folder))[1:]:
        above = project_in(snapshot, folder)
        if above is not None:
            outer = _workspace(snapshot, above)
            if outer.members.get(project.name) is project:
                return outer
            break
    return own


def uv_sources(snapshot: Snapshot, project: ProjectFile) -> dict[str, str | None]:
    """By package, the folder from which uv takes it for a project. None for an index."""

    def find() -> dict[str, str | None]:
        workspace = workspace_of(snapshot, project)
        folders: dict[str, str | None] = {}
        for owner in (workspace.root, project):
            for name, sources in owner.root.at("tool", "uv", "sources").table.items():
                package, source = normalised(name), (sources.items or [sources])[0]
                folders[package] = None
                if source.get("path"):
                    folders[package] = join_path(owner.folder, source.at("path").text)
                elif source.get("workspace") and package in workspace.members:
                    folders[package] = workspace.members[package].folder
        return folders

    return snapshot.cached(("uv sources", project.folder), find)


def local_packages(snapshot: Snapshot, folder: str) -> list[str]:
    """The folders of the repository's packages that are installed with the code in a folder."""
    for above in ancestors(folder):
        if project := project_in(snapshot, above):
            members = workspace_of(snapshot, project).members.values()
            folders = [*project.paths.values(), *uv_sources(snapshot, project).values()]
            folders += [member.folder for member in members]
            return [one for one in dict.fromkeys(folders) if one is not None]
    return []


def homes_of(snapshot: Snapshot, package: str) -> list[str]:
    """The folder that holds a package, if the repository's only project of that name has it."""
    homes = []
    for home in snapshot.cached(_packages, lambda: _packages(snapshot)).get(package, ()):
        project = project_in(snapshot, f"/{home}".removesuffix("/src")[1:])
        if project and project.name == normalised(package):
            homes.append(home)
    if len(homes) > 1:
        return []
    return homes


def _packages(snapshot: Snapshot) -> dict[str, list[str]]:
    """By the name of a package, the folders that have one."""
    homes: dict[str, list[str]] = {}
    for folder in snapshot.walk(""):
        if "__init__.py" in snapshot.names(folder):
            home, _, name = folder.rpartition("/")
            homes.setdefault(name, []).append(home)
    return homes


def _workspace(snapshot: Snapshot, root: ProjectFile) -> Workspace:
    return snapshot.cached(("workspace", root.folder), lambda: _read(snapshot, root))


def _read(snapshot: Snapshot, root: ProjectFile) -> Workspace:
    folders: dict[str, set[str]] = {"members": set(), "exclude": set()}
    for key, found in folders.items():
        for glob in root.root.at("tool", "uv", "workspace", key).items:
            found.update(globbed(snapshot.walk(root.folder), join_path(root.folder, glob.text)))
    members = {root.name: root}
    for folder in sorted(folders["members"] - folders["exclude"]):
        member = project_in(snapshot, folder)
        if member is not None:
            members[member.name] = member
    return Workspace(root, members)
