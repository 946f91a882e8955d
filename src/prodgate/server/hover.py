"""The text that is shown for a key: its resolved value, masked, and where that comes from."""

import re
from collections.abc import Sequence

from prodgate.model import Entry, Resolved, Unseen, printable
from prodgate.reports.profiles import value_text

_MOST_ENTRIES = 12
_WORD = re.compile(r"[\w-]*")


def word_at(line: str, index: int) -> str:
    for word in _WORD.finditer(line):
        if word.start() <= index <= word.end():
            return word[0]
    return ""


def hover_text(profiles: Sequence[tuple[str, Resolved]], origin: str, word: str) -> str:
    """`origin` is a `file:line`. The word picks one key out of several on that line."""
    # A value that a run's variable fills has its origin in that run's file.
    unset = set()
    for _, profile in profiles:
        for entry in profile.entries:
            if entry.value == Unseen.UNSET.value and _comes_from(entry, origin):
                unset.add((profile.profile, entry.key))
    with_run = {profile.profile for label, profile in profiles if label.startswith("run ")}

    labels_by_text: dict[str, dict[str, None]] = {}
    for label, profile in profiles:
        entries = [entry for entry in profile.entries if _comes_from(entry, origin)]
        if label.startswith("run "):
            entries += [entry for entry in profile.entries if (profile.profile, entry.key) in unset]
        elif profile.profile in with_run:
            entries = [entry for entry in entries if entry.value != Unseen.UNSET.value]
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
