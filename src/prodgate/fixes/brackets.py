"""Adds and removes the items between brackets, in any language that separates them by commas."""

import re

from prodgate.fixes.edits import (
    CannotFix,
    Replacement,
    indent_at,
    insertion,
    line_start,
    removal,
    skip_back,
    starts_line,
)
from prodgate.model import Span

_WHITESPACE = " \t\n"
_COMMA = re.compile(r"[ \t]*,[ \t]*")
_CLOSING = re.compile(r"\s*(?=[\])}])")


def remove_item(text: str, item: Span) -> Replacement:
    start, end = item
    comma = _COMMA.match(text, end)
    if comma:
        return removal(text, start, comma.end())

    closing = _CLOSING.match(text, end)
    before = _end_of_previous(text, start)
    if closing and text[before - 1] == ",":
        return Replacement(before - 1, end)
    if closing and text[before - 1] in "[({":
        return Replacement(before, closing.end())
    raise CannotFix


def add_item(text: str, container: Span, item: str) -> Replacement:
    """Adds a last item, on a line of its own if the closing bracket has one."""
    closing = container[1] - 1
    position = _end_of_previous(text, closing)
    if text[position - 1] in "[({":
        return insertion(position, item)
    separator = " "
    if starts_line(text, closing):
        separator = "\n" + indent_at(text, position)
    if text[position - 1] == ",":
        return insertion(position, f"{separator}{item},")
    return insertion(position, f",{separator}{item}")


def _end_of_previous(text: str, position: int) -> int:
    """Where the text before a position ends. On an earlier line, that text may be a comment."""
    end = skip_back(text, position, _WHITESPACE)
    if starts_line(text, position) and "#" in text[line_start(text, end) : end]:
        raise CannotFix
    return end
