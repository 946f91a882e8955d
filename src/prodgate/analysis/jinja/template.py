"""The text of a template, and positions in it."""

import re
from typing import NamedTuple

from prodgate.model import Origin

_OPENING = re.compile(r"\{[{%#]")
_WORD_CHARACTER = re.compile(r"\w")


def has_jinja(text: str) -> bool:
    return _OPENING.search(text) is not None


class Template(NamedTuple):
    """Lines of a file, or one value of a configuration file."""

    text: str
    origin: Origin
    is_file: bool = False
    lines_before: int = 0  # for a part of a file


class Position(NamedTuple):
    """A line of a template. Jinja's parser keeps no columns."""

    template: Template
    line: int

    def origin_of(self, word: str) -> Origin:
        """Where a word is on this line. In a template that is no file, it is the whole value."""
        source = self.template.origin.source
        if not self.template.is_file or source is None:
            return self.template.origin
        line = self.template.lines_before + self.line
        start, end = source.line_span(min(line, len(source.line_starts) - 1))
        opening = max(source.text.find("{", start, end), start)
        found = _find_word(source.text, word, opening, end)
        if found is None:
            return Origin(source, (word,), opening, end)
        return Origin(source, (word,), found, found + len(word))


def _find_word(text: str, word: str, start: int, end: int) -> int | None:
    found = text.find(word, start, end)
    while word and found >= 0:
        continues_a_word = found > 0 and _WORD_CHARACTER.match(text, found - 1)
        if not continues_a_word and not _WORD_CHARACTER.match(text, found + len(word)):
            return found
        found = text.find(word, found + 1, end)
    return None
