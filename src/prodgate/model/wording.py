"""Phrases that many messages share."""

import json
import re
from collections.abc import Collection, Iterable

from prodgate.model.values import KeyPath

# Comparing every unknown name with every known one is quadratic; past this, nothing is suggested.
MOST_CANDIDATES = 150
_MOST_LISTED = 5


def words(name: str) -> list[str]:
    """The lower-case words of a name in any spelling convention."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def closest(name: str, options: Collection[str], cutoff: float = 0.72) -> str | None:
    """The option that a name is most likely a misspelling of, if any."""
    if not options or len(options) > MOST_CANDIDATES or len(name) > 100:
        return None
    from difflib import get_close_matches

    by_lower_case = {option.lower(): option for option in sorted(options) if option != name}
    for match in get_close_matches(name.lower(), by_lower_case, n=1, cutoff=cutoff):
        return by_lower_case[match]
    return None


class NameIndex:
    """Narrows thousands of names down to those that are worth comparing with another."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._by_end: dict[tuple[str, str], list[str]] = {}
        if len(names) > MOST_CANDIDATES:
            for name in names:
                for end in _ends(name):
                    self._by_end.setdefault(end, []).append(name)

    def near(self, name: str) -> Collection[str]:
        """All the names if they are few, or else some that start or end as this one does."""
        if not self._by_end:
            return self._names
        found: set[str] = set()
        for end in _ends(name):
            group = self._by_end.get(end, ())
            if len(found) + len(group) <= MOST_CANDIDATES:
                found.update(group)
        return found


def _ends(name: str) -> list[tuple[str, str]]:
    """A slip leaves one half of a name whole, so the longest starts and ends come first."""
    ends = []
    for length in (24, 12, 6, 3):
        ends += [(name[:length].lower(), ""), ("", name[-length:].lower())]
    return ends


def did_you_mean(name: str, options: Collection[str], otherwise: str = "") -> str:
    """Help for a name that is not among the options."""
    match = closest(name, options)
    if match is None:
        return otherwise
    if otherwise:
        return f"did you mean `{match}`? If not, {otherwise}"
    return f"did you mean `{match}`?"


def joined(parts: Iterable[str], last: str = "and") -> str:
    """A list in words: `a, b and c`."""
    listed = list(parts)
    if len(listed) < 2:
        return "".join(listed)
    return f"{', '.join(listed[:-1])} {last} {listed[-1]}"


def quoted(names: Iterable[object], last: str = "and") -> str:
    """A list in words, with each name in backticks."""
    return joined((f"`{name}`" for name in names), last)


def some_of(names: Iterable[str], last: str = "and") -> str:
    """Like `quoted`, for a list that may be too long to read."""
    unique = list(dict.fromkeys(names))
    if len(unique) <= _MOST_LISTED + 1:
        return quoted(unique, last)
    parts = [f"`{name}`" for name in unique[:_MOST_LISTED]]
    parts.append(f"{len(unique) - _MOST_LISTED:,} more")
    return joined(parts, last)


def counted(number: int, noun: str, ending: str = "s") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}{ending}"


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it stays text when printed."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    return ascii(character)[1:-1]


def toml_key(name: str) -> str:
    """A key as TOML spells it: in quotes, unless it is a plain word."""
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return name
    return json.dumps(name)
