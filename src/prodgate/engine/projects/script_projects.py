"""Finds a project for each pipeline script that has none of its tool's marker files above it.

A folder with a tool's marker files is a "marked" project. A script outside all of those may still
read the settings of one, which is then its owner. Any other such script makes a project of its
own, in the nearest folder that lists dependencies.
"""

import posixpath
import re

from prodgate.engine.projects.repository import Repository
from prodgate.tools.protocol import Tool
from prodgate.workspace import ProjectFiles, ancestors, is_script

_DEPENDENCY_FILES = ("pyproject.toml", "requirements.txt")


class UnmarkedScripts:
    """The outcome of one search, for one tool."""

    def __init__(self) -> None:
        self.roots: dict[str, None] = {}  # the projects that such scripts make, in order
        self.owners: dict[str, str] = {}  # by script: the marked project whose settings it reads
        self.by_owner: dict[str, list[str]] = {}

    def assign(self, script: str, owner: str) -> None:
        self.owners[script] = owner
        self.by_owner.setdefault(owner, []).append(script)


def find_unmarked(repository: Repository, tool: Tool, searched: str) -> UnmarkedScripts:
    key = ("unmarked scripts", tool.name, searched)
    return repository.snapshot.cached(key, lambda: _search(repository, tool, searched))


def has_dependency_file(repository: Repository, folder: str) -> bool:
    return not repository.snapshot.names(folder).isdisjoint(_DEPENDENCY_FILES)


def fallback_root(repository: Repository, folder: str, otherwise: str) -> str:
    """The root of a project without marker files: the nearest folder that lists dependencies."""
    for above in ancestors(folder):
        if has_dependency_file(repository, above):
            return above
    return otherwise


def defines_pipeline(repository: Repository, tool: Tool, path: str) -> bool:
    """Whether a file is Python that defines one of a tool's pipelines."""
    if not _may_define_pipeline(repository, tool, path) or tool.script_marker is None:
        return False
    files = ProjectFiles(
        repository.snapshot, posixpath.dirname(path), [path], path, libraries=[tool.name]
    )
    module = files.module(path)
    if module is None:
        imports_tool = rf"(?m)^[ \t]*+(?:from|import) (?:[\w.]++, ?)*{tool.name}\b"
        return bool(re.search(imports_tool, files.text(path)))
    return tool.script_marker.defines_pipeline(module, files.code)


def _may_define_pipeline(repository: Repository, tool: Tool, path: str) -> bool:
    if tool.script_marker is None or posixpath.splitext(path)[1] not in (".py", ""):
        return False
    text = repository.snapshot.peek(path) or ""
    return tool.name in text and bool(re.search(tool.script_marker.pattern, text))


def _search(repository: Repository, tool: Tool, searched: str) -> UnmarkedScripts:
    found = UnmarkedScripts()
    if tool.script_marker is None or repository.marked_root(tool, searched) is not None:
        return found
    for root, scripts in _scripts_by_root(repository, tool, searched).items():
        owners = _owners(repository, tool, root, scripts, searched)
        for script, owner in owners.items():
            if owner is None:
                found.roots[root] = None
            else:
                found.assign(script, owner)
        if owners and root not in found.roots:
            # No project is left here, so the other scripts go with the first pipeline.
            first_owner = found.owners[next(iter(owners))]
            for script in scripts:
                if script not in owners:
                    found.assign(script, first_owner)
    return found


def _scripts_by_root(repository: Repository, tool: Tool, searched: str) -> dict[str, list[str]]:
    """The scripts under no marker, by the project that they would make."""
    snapshot = repository.snapshot
    by_root: dict[str, list[str]] = {}

    def is_skipped(folder: str) -> bool:
        return tool in repository.tools_at(folder) or repository.is_copy_of_a_tool(folder)

    for path in snapshot.files_below(searched, is_skipped):
        if is_script(snapshot, path, searched):
            root = fallback_root(repository, posixpath.dirname(path), searched)
            if not repository.configs.of(root).excludes(path):
                by_root.setdefault(root, []).append(path)
    return by_root


def _owners(
    repository: Repository, tool: Tool, root: str, scripts: list[str], searched: str
) -> dict[str, str | None]:
    """For the pipeline scripts of one root: the marked project that each reads, or None."""
    owners: dict[str, str | None] = {}
    for script in scripts:
        if not defines_pipeline(repository, tool, script):
            continue
        owners[script] = _owner_of(repository, tool, script, root, searched)
        # Parsing is slow, and a script that stays here makes the project anyway.
        if owners[script] is None and not _has_marked_project(repository, tool):
            break
    return owners


def _has_marked_project(repository: Repository, tool: Tool) -> bool:
    def search() -> bool:
        return any(tool in repository.tools_at(folder) for folder in repository.snapshot.walk(""))

    return repository.snapshot.cached(("has marked project", tool.name), search)


def _owner_of(
    repository: Repository, tool: Tool, script: str, root: str, searched: str
) -> str | None:
    """The marked project that a script names itself, or that its runs start it in."""
    marker = tool.script_marker
    if marker is None or marker.settings_root is None or not _has_marked_project(repository, tool):
        return None
    snapshot = repository.snapshot
    module = ProjectFiles(snapshot, root, [script], script).module(script)
    if module is not None:
        folder = marker.settings_root(snapshot, module, repository.environments.undeclared)
        if folder is not None and tool in repository.tools_at(folder):
            return folder
    key = ("run owners", tool.name, searched)
    by_path = snapshot.cached(key, lambda: _owners_by_run(repository, tool, searched))
    if script in by_path:
        return by_path[script]
    return by_path.get(root)


def _owners_by_run(repository: Repository, tool: Tool, searched: str) -> dict[str, str | None]:
    """The marked project that runs start in: by their scripts, and by those scripts' roots."""
    by_path: dict[str, str | None] = {}
    for run in repository.deployments.runs:
        if run.script is None:
            continue
        folder = tool.run_folder(repository.snapshot, run)
        if folder is None or tool not in repository.tools_at(folder):
            by_path.setdefault(run.script, None)
            continue
        by_path[run.script] = folder
        script_folder = posixpath.dirname(run.script)
        if repository.marked_root(tool, script_folder) is None:
            by_path.setdefault(fallback_root(repository, script_folder, searched), folder)
    return by_path
