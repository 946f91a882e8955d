"""TOML 1.1: tomli judges the syntax and makes the values, then one walk over the text finds positions."""

import re
from datetime import date, time
from typing import Any

import tomli

from prodgate.documents.document import MAX_DEPTH, MAX_DIGITS, Document, Refused, too_deep, too_long
from prodgate.model import Duplicate, KeyPath, Node, Origin

_QUOTED = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^']*\'"""
_BLANK = re.compile(r"[\s,]*(?:#[^\n]*[\s,]*)*")
_KEY_PART = re.compile(rf"[ \t]*([\w-]+|{_QUOTED})[ \t]*([.=\]])")
_SCALAR = re.compile(
    rf'''"""(?:\\.|[^\\])*?"{{3,5}}|\'\'\'.*?'{{3,5}}|{_QUOTED}|[^\s,\]}}#]+(?: \d[^\s,\]}}#]*)?''', re.DOTALL
)
_REPEATED = ("Cannot overwrite", "Cannot declare", "Cannot redefine", "Cannot mutate", "Duplicate")
_Span = tuple[int, int]


def read_toml(document: Document) -> None:
    text = document.source.text
    try:
        data = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        if not error.msg.startswith(_REPEATED):
            fix = "check that text is in straight quotes, and that each line is `key = value` or `[table]`"
            raise Refused("it is not valid TOML", fix, error.pos) from None
        document.faults.append(_duplicate(document, error.pos))
        document.parsed = False
        return
    except (RecursionError, ValueError):
        data = {}  # Too deep, or too long a number: the walk stops at the same limit, and knows the place.
    document.root = _build(document, data, (), _Walk(text).run())


def _duplicate(document: Document, offset: int) -> Duplicate:
    """tomli stops at the end of the repeated entry, which is the last one in the text before it."""
    walk = _Walk(document.source.text[:offset] + "]")
    walk.run()
    name = str(walk.last_key[-1])
    return Duplicate(name, Origin(document.source, walk.last_key, *walk.spans[walk.last_key][1]))


class _Walk:
    """Finds the span of each value and of its key, in text that tomli has accepted."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.spans: dict[KeyPath, tuple[_Span, _Span]] = {(): ((0, 0), (0, 0))}
        self.array_lengths: dict[KeyPath, int] = {}
        self.last_key: KeyPath = ()

    def run(self) -> dict[KeyPath, tuple[_Span, _Span]]:
        table: KeyPath = ()
        while (first := self._next_character()) not in ("", "]"):
            if first == "[":
                table = self._header()
            else:
                self._value(self._key(table))
        return self.spans

    def _next_character(self) -> str:
        self.position = _match(_BLANK, self.text, self.position).end()
        return self.text[self.position : self.position + 1]

    def _header(self) -> KeyPath:
        is_array = self.text.startswith("[[", self.position)
        self.position += 1 + is_array
        path = self._key(())
        if not is_array:
            return path
        self.position += 1
        index = self.array_lengths.get(path, 0)
        self.array_lengths[path] = index + 1
        self.spans[(*path, index)] = self.spans[path]
        return (*path, index)

    def _key(self, path: KeyPath) -> KeyPath:
        start = self.position
        while True:
            part = _match(_KEY_PART, self.text, self.position)
            name = part[1] if part[1][0] not in "\"'" else tomli.loads(f"k={part[1]}")["k"]
            path, span, self.position = (*path, name), (start, part.end(1)), part.end()
            if len(path) > MAX_DEPTH:
                raise too_deep(start)
            if part[2] != ".":
                self.spans[path], self.last_key = (span, span), path
                return path
            self.spans.setdefault(path, (span, span))
            if path in self.array_lengths:
                path = (*path, self.array_lengths[path] - 1)

    def _value(self, path: KeyPath) -> None:
        first, start = self._next_character(), self.position
        name = self.spans[path][1] if path in self.spans else (0, 0)
        if first in "[{":
            self._container(path, first)
        else:
            self.position = _match(_SCALAR, self.text, start).end()
            if first not in "\"'" and self.position - start > MAX_DIGITS:
                raise too_long(start)
        self.spans[path] = ((start, self.position), name)

    def _container(self, path: KeyPath, bracket: str) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep(self.position)
        self.position += 1
        key, index = self.last_key, 0
        while (first := self._next_character()) not in "]}":
            self._value(self._key(path) if bracket == "{" else (*path, index))
            index += 1
        self.position += 1
        if first == {"[": "]", "{": "}"}[bracket] and self.position < len(self.text):
            self.last_key = key


def _match(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    match = pattern.match(text, position)
    if match is None:
        raise Refused("it is not valid TOML", "check this line", position)
    return match


def _build(document: Document, data: Any, path: KeyPath, spans: dict[KeyPath, tuple[_Span, _Span]]) -> Node:
    (start, end), name = spans[path]
    if isinstance(data, dict):
        table = {key: _build(document, value, (*path, key), spans) for key, value in data.items()}
        return Node(table, document.container_origin(path, start, name))
    if isinstance(data, list):
        items = [_build(document, value, (*path, index), spans) for index, value in enumerate(data)]
        return Node(items, document.container_origin(path, start, name))
    value = data.isoformat() if isinstance(data, date | time) else data
    return document.add_scalar(value, path, start, end, name)
