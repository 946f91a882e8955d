"""Lists the files in a project's configured paths."""

import posixpath
import re
import warnings
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from prodgate.analysis.jinja import has_jinja
from prodgate.model import Computed, Node
from prodgate.tools.dbt import detect
from prodgate.tools.dbt.facts import Unknown
from prodgate.tools.dbt.project import OLDER_KEYS, DbtProject
from prodgate.tools.dbt.repository import normal_folder

IGNORE_FILE = ".dbtignore"


class CodeKind(Enum):
    """What a file of code is to dbt."""

    MODEL = auto()
    PYTHON_MODEL = auto()
    SNAPSHOT = auto()
    TEST = auto()
    ANALYSIS = auto()
    MACROS = auto()
    PROPERTIES = auto()
    LINK = auto()  # a link among the models, to a folder whose files are not listed


class CodeFile(NamedTuple):
    """A model, snapshot, test, analysis or macro file."""

    path: str
    kind: CodeKind
    parts: tuple[str, ...]  # its folders below the configured path, and its name without suffix


# For each key of dbt_project.yml: its default folder, and what the SQL files there are.
_PATHS = {
    "model-paths": ("models", CodeKind.MODEL),
    "snapshot-paths": ("snapshots", CodeKind.SNAPSHOT),
    "test-paths": ("tests", CodeKind.TEST),
    "analysis-paths": ("analyses", CodeKind.ANALYSIS),
    "macro-paths": ("macros", CodeKind.MACROS),
    "seed-paths": ("seeds", None),
}


def list_files(project: DbtProject) -> list[CodeFile]:
    """The files that dbt parses, with the models first."""
    if not project.has_file:
        return []
    is_ignored = _ignore_matcher(project)
    files: dict[str, CodeFile] = {}
    for key, (default, sql_kind) in _PATHS.items():
        folders = [default]
        configured = _configured_paths(project, key)
        if isinstance(configured.value, list):
            folders = [item.text for item in configured.items]
        for folder in folders:
            top = normal_folder(project.files.path(folder))
            if not project.files.snapshot.has_folder(top):
                continue
            for file in _files_below(project, top, sql_kind):
                if not is_ignored(file.path):
                    files.setdefault(file.path, file)
    return list(files.values())


def _configured_paths(project: DbtProject, key: str) -> Node:
    return project.written.get(key) or project.written.at(OLDER_KEYS.get(key, key))


def computed_folders(project: DbtProject) -> Iterator[Computed]:
    """The configured paths that are templates. Their files are not listed."""
    for key in _PATHS:
        for item in _configured_paths(project, key).items:
            if has_jinja(item.text):
                yield Computed(key, item.origin, detail=Unknown.FOLDER)


def _files_below(project: DbtProject, top: str, sql_kind: CodeKind | None) -> Iterator[CodeFile]:
    snapshot = project.files.snapshot

    def is_other_project(folder: str) -> bool:
        parent, name = posixpath.split(folder)
        return parent == project.root and name in detect.VENDORED_FOLDERS

    for folder in snapshot.walk(top, is_other_project):
        parts = tuple(filter(None, folder[len(top) :].split("/")))
        if sql_kind is CodeKind.TEST and parts[:1] == ("fixtures",):
            continue
        folder_kind = sql_kind
        if sql_kind is CodeKind.TEST and parts[:1] == ("generic",):
            folder_kind = CodeKind.MACROS
        for name in sorted(snapshot.names(folder)):
            path = posixpath.join(folder, name)
            stem, suffix = posixpath.splitext(name)
            kind = _kind_of(suffix, folder_kind)
            if not suffix and sql_kind is CodeKind.MODEL and snapshot.is_link(path):
                kind = CodeKind.LINK
            if kind is not None and not name.startswith((".", "#", "~")):
                yield CodeFile(path, kind, (*parts, stem))


def _kind_of(suffix: str, sql_kind: CodeKind | None) -> CodeKind | None:
    if suffix == ".sql":
        return sql_kind
    if suffix in (".yml", ".yaml"):
        return CodeKind.PROPERTIES
    if suffix == ".py" and sql_kind is CodeKind.MODEL:
        return CodeKind.PYTHON_MODEL
    return None


def _ignore_matcher(project: DbtProject) -> Callable[[str], bool]:
    if not project.files.has(IGNORE_FILE):
        return lambda path: False
    from pathspec import GitIgnoreSpec

    lines = project.files.text(project.files.path(IGNORE_FILE)).splitlines()
    try:
        # `re` warns on the terminal about some odd patterns, such as `[[a]`.
        with warnings.catch_warnings(action="ignore"):
            patterns = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        return lambda path: False
    prefix = posixpath.join(project.root, "")
    return lambda path: patterns.match_file(path.removeprefix(prefix))
