"""Replacements in a text, and ways to find the spans that they cover."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_SPACES = re.compile(r"[ \t]*")


class CannotFix(Exception):
    """A change cannot be made with certainty, so its finding gets no fix."""


class Replacement(NamedTuple):
    """New text for the characters from `start` up to `end`."""

    start: int
    end: int
    text: str = ""


def insertion(position: int, text: str) -> Replacement:
    return Replacement(position, position, text)


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """The text after replacements that do not overlap."""
    pieces = []
    position = 0
    for replacement in sorted(replacements, key=lambda item: (item.start, item.end)):
        pieces += [text[position : replacement.start], replacement.text]
        position = replacement.end
    pieces.append(text[position:])
    return "".join(pieces)


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    if end < 0:
        return len(text)
    return end


def skip_spaces(text: str, position: int) -> int:
    spaces = _SPACES.match(text, position)
    assert spaces, "the pattern also matches nothing"
    return spaces.end()


def skip_back(text: str, position: int, characters: str = " \t") -> int:
    while position > 0 and text[position - 1] in characters:
        position -= 1
    return position


def starts_line(text: str, position: int) -> bool:
    """Whether only spaces come before a position on its line."""
    position = skip_back(text, position)
    return position == 0 or text[position - 1] == "\n"


def indent_at(text: str, position: int) -> str:
    start = line_start(text, position)
    return text[start : skip_spaces(text, start)]


def removal(text: str, start: int, end: int) -> Replacement:
    """Removes a span with the spaces beside it, and its line if nothing else is on that."""
    after = skip_spaces(text, end)
    ends_line = text[after : after + 1] in ("", "\n")
    if starts_line(text, start):
        if ends_line:
            return Replacement(line_start(text, start), min(after + 1, len(text)))
        return Replacement(start, after)
    if ends_line:
        return Replacement(skip_back(text, start), after)
    return Replacement(start, end)


def lines_at_end(text: str, lines: str) -> Replacement:
    """Adds lines after the last one, which may lack its line end."""
    if text and not text.endswith("\n"):
        return insertion(len(text), f"\n{lines}\n")
    return insertion(len(text), f"{lines}\n")
