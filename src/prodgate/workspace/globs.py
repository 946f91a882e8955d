"""Globs, matched with pathspec. Only `**` crosses folders."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Generic, TypeVar

from prodgate.model import CannotCheck
from prodgate.workspace.tree import ancestors

# Each further `*` multiplies the time that a near match can take.
MOST_STARS = 8
_WILDCARD = re.compile(r"[*?[]")
# In git's syntax a pattern also covers all that lies below a match. This last name prevents that.
_END = "/\0"

_Value = TypeVar("_Value")


def is_too_complex(glob: str) -> bool:
    return len(re.findall(r"\*+", glob)) > MOST_STARS


def globbed(paths: Iterable[str], glob: str) -> list[str]:
    """The paths that match a glob."""
    return [path for path in paths if _matches(glob, path)]


class GlobTable(Generic[_Value]):
    """Values that are filed under globs. A glob that matches a folder covers all that is below it.

    A lookup tries only the globs that start in one of the path's own folders.
    """

    def __init__(self, entries: Iterable[tuple[str, _Value]]) -> None:
        self._by_start: dict[str, list[tuple[str, _Value]]] = {}
        for glob, value in entries:
            self._by_start.setdefault(_fixed_start(glob), []).append((glob, value))

    def values_for(self, path: str) -> Iterator[_Value]:
        if not self._by_start:
            return
        covering = list(ancestors(path))
        for start in covering:
            for glob, value in self._by_start.get(start, ()):
                if _covers(glob, covering):
                    yield value

    def covers(self, path: str) -> bool:
        return any(True for _ in self.values_for(path))


def _covers(glob: str, path_and_folders: list[str]) -> bool:
    if glob.endswith("/**"):
        return any(_matches(glob[:-3], folder) for folder in path_and_folders[1:])
    return any(_matches(glob, path) for path in path_and_folders)


def _fixed_start(glob: str) -> str:
    """The path that a glob starts with, before its first wildcard."""
    wildcard = _WILDCARD.search(glob)
    if wildcard is None:
        return glob
    return glob[: wildcard.start()].rpartition("/")[0]


def _matches(glob: str, path: str) -> bool:
    # A file may have brackets in its name, so a glob always matches its own spelling.
    if glob == path:
        return True
    if not _WILDCARD.search(glob):
        return False
    return _compiled(glob).match(path + _END) is not None


@lru_cache(maxsize=1024)
def _compiled(glob: str) -> re.Pattern[str]:
    from pathspec import GitIgnoreSpec

    if is_too_complex(glob):
        raise CannotCheck(f"a glob has more than {MOST_STARS} `*`\nhelp: split it into several")
    # To git, `**.py` is only `*.py`, and a backslash is an escape.
    in_git_syntax = re.sub(r"\*\*(?![*/])", "**/*", glob).replace("\\", "\\\\")
    with suppress(ValueError, re.error):
        (pattern,) = GitIgnoreSpec.from_lines([f"/{in_git_syntax}{_END}"]).patterns
        if pattern.regex is not None:
            return re.compile(pattern.regex.pattern, re.DOTALL)
    return re.compile(re.escape(glob + _END))
