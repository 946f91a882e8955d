"""Tells generated text from words."""

import re

_RUN = re.compile(r"[A-Za-z0-9]{10,}")
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_UNPRONOUNCEABLE = re.compile(
    r"^[^aeiouy]*$|[^aeiouy]{5}|q(?![ul]|$)|[jvxz][^aeiouyctpzm]|[^aeiouybdnr][jxz]"
)


def looks_random(text: str) -> bool:
    """Sure enough to report."""
    return len(text) >= 10 and any(_is_random(run[:200]) for run in _RUN.findall(text))


def may_be_random(text: str) -> bool:
    """Sure enough to hide: generated text is now and then half pronounceable."""
    for run in _RUN.findall(text):
        if _is_random(run[:200]) or (len(run) >= 14 and _is_jumbled(run[:200])):
            return True
    return False


def _is_random(run: str) -> bool:
    if run.isdigit():
        return len(run) >= 20
    pieces = _PIECE.findall(run)
    if len(pieces) == 1:
        return len(run) >= 16 and len(_UNPRONOUNCEABLE.findall(run.lower())) >= 2
    if pieces[-1].isdigit():
        pieces.pop()
    odd = list(filter(_is_odd, pieces))
    if len(odd) < 3:
        return False
    return len(odd) >= 0.6 * len(pieces) or sum(map(len, odd)) >= 0.45 * len(run)


def _is_jumbled(run: str) -> bool:
    pieces = _PIECE.findall(run.rstrip("0123456789"))
    return len(pieces) >= 3 and sum(map(_is_odd, pieces)) >= 2


def _is_odd(piece: str) -> bool:
    return len(piece) < 3 or bool(_UNPRONOUNCEABLE.search(piece.lower()))
