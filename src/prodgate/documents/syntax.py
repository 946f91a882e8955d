"""Names the slip behind a syntax error, where it is one that people make in any format."""

import re

from prodgate.documents.limits import Refused

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_SLIPS = {
    "[\u2018\u2019\u201c-\u201e]": ("a quotation mark is curly", 'type a straight " instead'),
    "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]": ("a space is non-breaking or invisible", "retype it as a plain space"),
}


def known_slip(text: str, offset: int, complaint: str = "") -> Refused | None:
    """For a parser that stopped at `offset`. Its `complaint` is never passed on."""
    if conflict := _CONFLICT.search(text):
        return unmerged(conflict.start())
    if re.search("escape|hex", complaint, re.IGNORECASE):
        backslash = text.rfind("\\", 0, offset + 1)
        return Refused("a backslash starts no valid escape", "write `\\\\` for a backslash, or use `/`", backslash)
    here = text[offset : offset + 1]
    return next((Refused(*cause, offset) for characters, cause in _SLIPS.items() if re.match(characters, here)), None)


def unmerged(offset: int = 0) -> Refused:
    return Refused("it has an unresolved merge conflict", "resolve the conflict, then `git add` the file", offset)
