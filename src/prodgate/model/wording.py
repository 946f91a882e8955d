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
    from difflib import get_close_matches

    if not options or len(options) > MOST_CANDIDATES or len(name) > 100:
        return None
    by_folded = {option.lower(): option for option in sorted(options) if option != name}
    matches = get_close_matches(name.lower(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(name: str, options: Collection[str], otherwise: str = "") -> str:
    match = closest(name, options)
    if match is None:
        return otherwise
    return f"did you mean `{match}`?" + (f" If not, {otherwise}" if otherwise else "")


def joined(parts: Iterable[str], last: str = "and") -> str:
    *first, final = list(parts) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def quoted(names: Iterable[object], last: str = "and") -> str:
    return joined((f"`{name}`" for name in names), last)


def some_of(names: Iterable[str], last: str = "and") -> str:
    """Like `quoted`, for a list that may be too long to read."""
    unique = list(dict.fromkeys(names))
    if len(unique) <= _MOST_LISTED + 1:
        return quoted(unique, last)
    return joined(
        [*(f"`{name}`" for name in unique[:_MOST_LISTED]), f"{len(unique) - _MOST_LISTED:,} more"],
        last,
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it stays text wherever it is printed."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name)
