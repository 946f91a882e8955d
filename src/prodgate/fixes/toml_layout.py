"""How a TOML text is divided into sections, and where each part of each key is."""

import re
from typing import NamedTuple

from prodgate.documents.toml_positions import TomlPositions
from prodgate.model import KeyPath, Span

_KEY_PART = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+""")


class Statement(NamedTuple):
    """A header, or a `key = value` that is not inside braces."""

    path: KeyPath
    parts: list[Span]  # the names between the dots of its key
    span: Span
    section: "Section"
    is_header: bool

    @property
    def names(self) -> KeyPath:
        return names_of(self.path)

    @property
    def outer_names(self) -> KeyPath:
        """The start of its path, which its section's header gives."""
        return self.names[: -len(self.parts)]


class Section:
    """A header and the pairs below it. The section at the top of the file has no header."""

    def __init__(self, path: KeyPath = ()) -> None:
        self.path = path
        self.header: Statement | None = None
        self.pairs: list[Statement] = []


class TomlLayout:
    """The statements of a valid TOML text."""

    def __init__(self, text: str) -> None:
        top = Section()
        # TOML lets only one section give keys to a table.
        self.section_of: dict[KeyPath, Section] = {(): top}
        self._statements_below: dict[KeyPath, list[Statement]] = {}
        self._array_lengths: dict[KeyPath, int] = {}
        section, end = top, 0
        for entry in sorted(TomlPositions(text).entries, key=lambda entry: entry.whole):
            if entry.whole[0] < end:
                continue
            start, end = entry.whole
            parts = [part.span() for part in _KEY_PART.finditer(text, *entry.name)]
            is_header = text[start] == "["
            if is_header:
                section = Section(self._table_path(entry.path, text.startswith("[[", start)))
            self._add(Statement(entry.path, parts, entry.whole, section, is_header))

    def statements_below(self, path: KeyPath) -> list[Statement]:
        """Those that define the value at a path, or anything in it."""
        return self._statements_below.get(path, [])

    def _table_path(self, path: KeyPath, is_array: bool) -> KeyPath:
        if not is_array:
            return path
        index = self._array_lengths.get(path, 0)
        self._array_lengths[path] = index + 1
        return (*path, index)

    def _add(self, statement: Statement) -> None:
        section, path = statement.section, statement.path
        if statement.is_header:
            section.header = statement
            self.section_of[section.path] = section
            path = section.path
        else:
            section.pairs.append(statement)
            for depth in range(len(section.path) + 1, len(path)):
                self.section_of[path[:depth]] = section
        for depth in range(1, len(path) + 1):
            self._statements_below.setdefault(path[:depth], []).append(statement)


def names_of(path: KeyPath) -> KeyPath:
    """A path as a header writes it: without the indexes of lists."""
    return tuple(key for key in path if isinstance(key, str))
