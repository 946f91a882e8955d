"""Repairs that several of dbt's checks offer."""

import re
from collections.abc import Collection

from prodgate.model import Fix, Origin, ReplaceText, SetValue, closest


def written_text(origin: Origin) -> str:
    """The characters at an origin. A variable of the shell has none."""
    if origin.source is None or origin.from_shell:
        return ""
    return origin.source.text[origin.start : origin.end]


def closest_value(origin: Origin, name: str, known: Collection[str]) -> Fix | None:
    """Sets a misspelt name to the most similar one, unless a template gives it."""
    match = closest(name, known)
    if match is None or written_text(origin).strip("\"'") != name:
        return None
    return Fix(f"write `{match}`", [SetValue(origin, match)])


def word_in(origin: Origin, word: str) -> Origin | None:
    """The last place at an origin that holds a whole word."""
    matches = list(re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", written_text(origin)))
    if not matches:
        return None
    start = origin.start + matches[-1].start()
    return origin._replace(start=start, end=start + len(word))


def replace_word(origin: Origin, old: str, new: str) -> Fix | None:
    span = word_in(origin, old)
    if span is None:
        return None
    return Fix(f"write `{new}`", [ReplaceText(span, new)])
