"""Tells from text alone which scripts may import which, so that the rest need no parsing."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from prodgate.workspace.project_files import ProjectFiles

_IMPORT = re.compile(r"^[ \t]*+(?:from [\w. ]+ import \([^)]*|from .*|import .*)", re.MULTILINE)
_WORD = re.compile(r"\w+")


class ScriptImporters:
    """Finds the scripts that import others, from their text alone, since parsing is slow."""

    def __init__(self, files: ProjectFiles, scripts: Sequence[str]) -> None:
        self._files = files
        self._scripts = scripts

    def around(self, scripts: Iterable[str]) -> list[str]:
        """Some scripts, and all that may import them, directly or through others."""
        found = list(scripts)
        seen, searched = set(found), set()
        for path in found:
            name = module_name(path)
            if len(seen) < len(self._scripts) and name not in searched:
                searched.add(name)
                new = [other for other in self._by_word.get(name, ()) if other not in seen]
                seen.update(new)
                found += new
        return sorted(found)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        """The scripts whose import statements hold each word."""
        by_word: dict[str, list[str]] = {}
        for path in self._scripts:
            imports = " ".join(_IMPORT.findall(self._files.text(path)))
            names = set(_WORD.findall(imports))
            if "from . " in imports:
                names.add(posixpath.basename(posixpath.dirname(path)))
            for name in names:
                by_word.setdefault(name, []).append(path)
        return by_word


def module_name(path: str) -> str:
    """The last part of the name that a file is imported under."""
    folder, name = posixpath.split(path.removesuffix(".py"))
    if name == "__init__":
        return posixpath.basename(folder)
    return name
