"""Finds projects: by their marker files, or by the pipelines in scripts under no marker."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.engine.projects.repository import Repository
from prodgate.engine.projects.script_projects import (
    UnmarkedScripts,
    defines_pipeline,
    fallback_root,
    find_unmarked,
    has_dependency_file,
)
from prodgate.tools.protocol import Tool
from prodgate.tools.registry import TOOLS
from prodgate.workspace import ancestors


class ProjectRoot(NamedTuple):
    """Where a project is, and which part of it was asked for."""

    tool: Tool
    folder: str
    named: str | None = None  # a file that the user named
    targets: tuple[str, ...] = ()  # the pipelines that the user named
    alone: bool = False  # whether the named file is the whole project
    unmarked: UnmarkedScripts | None = None  # what the same search found under no marker
    function: str | None = None  # what a named console script calls in the named file


def projects_in(repository: Repository, folder: str) -> list[ProjectRoot]:
    """The projects below a folder. If there are none, the nearest ones above it."""
    unmarked = {tool.name: find_unmarked(repository, tool, folder) for tool in TOOLS}
    found = []
    for below in repository.snapshot.walk(folder):
        for tool in repository.tools_at(below):
            if not _is_fixture(repository, tool, below, folder):
                found.append(ProjectRoot(tool, below, unmarked=unmarked[tool.name]))
    for tool in TOOLS:
        for root in unmarked[tool.name].roots:
            found.append(ProjectRoot(tool, root, unmarked=unmarked[tool.name]))
    if not found:
        return _projects_above(repository, folder)
    return [
        root
        for root in found
        if not repository.configs.of(root.folder).excludes_folder(root.folder)
    ]


def projects_of_file(
    repository: Repository, path: str, as_profile: bool = False
) -> list[ProjectRoot]:
    """The projects that own a file. With none around it, the file is a project by itself."""
    text = repository.snapshot.peek(path) or ""
    recognising = [tool for tool in TOOLS if tool.recognises(path, text, as_profile)]
    owners = []
    for tool in recognising or TOOLS:
        if owner := _owner(repository, tool, path):
            owners.append(owner)
    if owners:
        deepest = max(len(owner.folder) for owner in owners)
        nearest = [owner for owner in owners if len(owner.folder) == deepest]
        if recognising:
            return nearest[:1]
        return nearest
    if recognising:
        return [ProjectRoot(recognising[0], posixpath.dirname(path), path, alone=True)]
    return []


def files_of(repository: Repository, root: ProjectRoot) -> Iterator[str]:
    """The files of a project: those below its root that no nearer project of its tool owns."""
    if root.alone and root.named:
        yield root.named
        return
    unmarked = root.unmarked or UnmarkedScripts()
    config = repository.configs.of(root.folder)

    vendored = {posixpath.join(root.folder, name) for name in root.tool.vendored_folders}

    def is_foreign(folder: str) -> bool:
        if folder in vendored or repository.is_copy_of_a_tool(folder):
            return True
        return root.tool in repository.tools_at(folder) or folder in unmarked.roots

    for path in repository.snapshot.files_below(root.folder, is_foreign):
        if path == root.named or not (config.excludes(path) or path in unmarked.owners):
            yield path


def _is_fixture(repository: Repository, tool: Tool, root: str, searched: str) -> bool:
    """Whether a project is only there for tests, and neither the user nor production names it."""
    if tool.is_fixture is None or not tool.is_fixture(root) or tool.is_fixture(searched):
        return False
    for run in repository.deployments.runs:
        is_its_run = run.production and run.program in tool.programs
        if is_its_run and tool.run_folder(repository.snapshot, run) == root:
            return False
    return True


def _projects_above(repository: Repository, folder: str) -> list[ProjectRoot]:
    for above in ancestors(folder):
        found = [ProjectRoot(tool, above) for tool in repository.tools_at(above)]
        if not found and above != folder and has_dependency_file(repository, above):
            for tool in TOOLS:
                unmarked = find_unmarked(repository, tool, above)
                if above in unmarked.roots:
                    found.append(ProjectRoot(tool, above, unmarked=unmarked))
        if found:
            return found
    return []


def _owner(repository: Repository, tool: Tool, path: str) -> ProjectRoot | None:
    folder = posixpath.dirname(path)
    marked = repository.marked_root(tool, folder)
    if marked is not None:
        return ProjectRoot(tool, marked, path)
    root = fallback_root(repository, folder, folder)
    unmarked = find_unmarked(repository, tool, root)
    if path in unmarked.owners:
        return ProjectRoot(tool, unmarked.owners[path], path, unmarked=unmarked)
    if root in unmarked.roots or defines_pipeline(repository, tool, path):
        return ProjectRoot(tool, root, path, unmarked=unmarked)
    return None
