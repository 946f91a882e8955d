"""The text that is shown for a key: its resolved value, masked, and where that comes from."""

import re
from collections.abc import Iterable

from prodgate.model import Entry, Resolved, printable
from prodgate.reports.profiles import value_text

_MOST_ENTRIES = 12
_WORD = re.compile(r"[\w-]*")


def word_at(line: str, index: int) -> str:
    for word in _WORD.finditer(line):
        if word.start() <= index <= word.end():
            return word[0]
    return ""


def hover_text(profiles: Iterable[tuple[str, Resolved]], origin: str, word: str) -> str:
    """`origin` is a `file:line`. The word picks one key out of several on that line."""
    labels_by_text: dict[str, dict[str, None]] = {}
    for label, profile in profiles:
        entries = [entry for entry in profile.entries if _comes_from(entry, origin)]
        named = [entry for entry in entries if word.lower() in entry.key.lower().split(".")]
        for entry in named or entries:
            labels_by_text.setdefault(_entry_text(entry), {})[printable(label)] = None

    paragraphs = []
    for text, labels in list(labels_by_text.items())[:_MOST_ENTRIES]:
        paragraphs.append(f"{text}\n  in {', '.join(labels)}")
    return "\n\n".join(paragraphs)


def _comes_from(entry: Entry, origin: str) -> bool:
    return entry.origin == origin or any(origin == weaker for _, weaker in entry.overrode)


def _entry_text(entry: Entry) -> str:
    lines = [f"{entry.key} = {value_text(entry.value)}", f"  from {entry.origin}"]
    for value, origin in entry.overrode:
        lines.append(f"  overrides {value_text(value)} from {origin}")
    return "\n".join(map(printable, lines))
