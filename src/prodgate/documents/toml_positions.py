"""Where each key and value of a TOML text is. tomli gives no positions, and sets no limits."""

import re
from contextlib import suppress
from typing import NamedTuple

import tomli

from prodgate.documents.limits import MAX_LENGTH, ValueCounter, too_long
from prodgate.model import KeyPath, Span

_QUOTED = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*\'"""
_MULTI_LINE = r'''""".*?(?<!\\)(?:\\\\)*"{3,5}|\'\'\'.*?'{3,5}'''
# A space may stand between a date and its time.
_BARE = r"[^\s,\]}#]+(?: \d[^\s,\]}#]*)?"
_SCALAR = re.compile(f"{_MULTI_LINE}|{_QUOTED}|{_BARE}", re.DOTALL)
_KEY_PART = re.compile(rf"[ \t]*([\w-]+|{_QUOTED})[ \t]*([.=\]])")
_BLANK = re.compile(r"[\s,]*(?:#[^\n]*[\s,]*)*")


class _InvalidToml(Exception):
    """The text is not TOML from here on. tomli will say so."""


class TomlEntry(NamedTuple):
    """A header or a `key = value`."""

    path: KeyPath
    name: Span
    whole: Span


class TomlPositions:
    """The positions in a TOML text, as far as it is valid. `entries` is in order of their ends."""

    def __init__(self, text: str) -> None:
        self.values: dict[KeyPath, Span] = {}
        self.names: dict[KeyPath, Span] = {}
        self.entries: list[TomlEntry] = []
        self._text, self._position = text, 0
        self._array_lengths: dict[KeyPath, int] = {}
        self._counter = ValueCounter()
        with suppress(_InvalidToml, tomli.TOMLDecodeError):
            self._document()

    def _document(self) -> None:
        table: KeyPath = ()
        while first := self._next_character():
            if first == "[":
                table = self._header()
            else:
                self._pair(table)

    def _header(self) -> KeyPath:
        start = self._position
        is_array = self._text.startswith("[[", start)
        self._position += 1 + is_array
        path, name = self._key(())
        self._position += is_array
        self.entries.append(TomlEntry(path, name, (start, self._position)))
        if is_array:
            index = self._array_lengths.get(path, 0)
            self._array_lengths[path] = index + 1
            self.names[path] = self.names.get((*path, 0), name)
            path = (*path, index)
            self.names[path] = name
        return path

    def _pair(self, table: KeyPath) -> None:
        path, name = self._key(table)
        self._value(path)
        self.entries.append(TomlEntry(path, name, (name[0], self._position)))

    def _key(self, path: KeyPath) -> tuple[KeyPath, Span]:
        """A part of a dotted key spans from the key's start."""
        self._next_character()
        start = self._position
        while True:
            part = self._take(_KEY_PART)
            path, name = (*path, _unquoted(part[1])), (start, part.end(1))
            self._counter.add(path, start)
            if part[2] != ".":
                self.names[path] = name
                return path, name
            self.names.setdefault(path, name)
            if path in self._array_lengths:
                path = (*path, self._array_lengths[path] - 1)

    def _value(self, path: KeyPath) -> None:
        first, start = self._next_character(), self._position
        if first in ("[", "{"):
            self._position += 1
            if first == "[":
                self._array(path)
            else:
                self._inline_table(path)
            self._position += 1
        elif len(self._take(_SCALAR)[0]) > MAX_LENGTH and first in "+-0123456789":
            raise too_long(start)
        self.values[path] = (start, self._position)

    def _array(self, path: KeyPath) -> None:
        index = 0
        while self._next_character() != "]":
            item = (*path, index)
            index += 1
            self._counter.add(item, self._position)
            self._value(item)

    def _inline_table(self, path: KeyPath) -> None:
        while self._next_character() != "}":
            self._pair(path)

    def _next_character(self) -> str:
        self._take(_BLANK)
        return self._text[self._position : self._position + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        match = pattern.match(self._text, self._position)
        if match is None:
            raise _InvalidToml
        self._position = match.end()
        return match


def _unquoted(key: str) -> str:
    if "\\" in key:
        return str(tomli.loads(f"key = {key}")["key"])
    if key[0] in "\"'":
        return key[1:-1]
    return key
