"""The commands that the repository's own packages install."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import PYTHON, find_module, import_folders, module_of
from prodgate.documents import Format
from prodgate.workspace.snapshot import Snapshot

_TABLES = (("project", "scripts"), ("tool", "poetry", "scripts"))
_ENTRY_POINT = r"([\w.]+) *: *([\w.]+)"
# In setuptools' own files, an entry is a line or a string: `load = shop.cli:main`.
_SETUPTOOLS_ENTRY = rf"""(?m)(?:^[ \t]*|["'])([\w.-]+) *= *{_ENTRY_POINT}["', \t]*(?:$|["'])"""
# With one of these, a module may have names that its text does not assign.
_MAKES_NAMES = r"\b(?:__getattr__|global|globals|locals|vars|exec|sys\.modules)\b"


class ConsoleScript(NamedTuple):
    """A command that calls a function."""

    name: str
    folder: str  # that of its package
    script: str | None  # None if the repository lacks its module
    function: str
    module: str


def console_scripts(snapshot: Snapshot, folder: str) -> Iterator[ConsoleScript]:
    """Those of the package in one folder."""
    for name, module, function in _entries(snapshot, folder):
        script = find_module(module, import_folders(folder), snapshot.has)
        yield ConsoleScript(name, folder, script, function, module)


def lacks_function(snapshot: Snapshot, entry: ConsoleScript) -> bool:
    """Whether the module of a command certainly does not define its function."""
    module = module_of(snapshot.document(entry.script, PYTHON)) if entry.script else None
    if module is None or module.star_imports or "." in entry.function:
        return False
    is_bound = entry.function in module.scope.bindings
    return not is_bound and not re.search(_MAKES_NAMES, module.source.text)


def _entries(snapshot: Snapshot, folder: str) -> Iterator[tuple[str, str, str]]:
    for name in sorted({"pyproject.toml", "setup.cfg", "setup.py"} & snapshot.names(folder)):
        path = posixpath.join(folder, name)
        text = snapshot.peek(path) or ""
        if "scripts" not in text:
            continue
        if name != "pyproject.toml":
            yield from re.findall(_SETUPTOOLS_ENTRY, text)
        elif root := snapshot.document(path, Format.TOML).root:
            for keys in _TABLES:
                for command, entry in root.at(*keys).table.items():
                    if match := re.match(_ENTRY_POINT, entry.text):
                        yield command, match[1], match[2]
