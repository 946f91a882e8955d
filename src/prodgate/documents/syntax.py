"""Names the slip behind a syntax error, where it is one that people make in any format."""

import re

from prodgate.documents.limits import Refused

QUOTED = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'""", re.DOTALL)

_ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]"
_UNMERGED = ("it has an unresolved merge conflict", "resolve the conflict, then `git add` the file")
_NOT_A_SPACE = ("a space is non-breaking or invisible", "retype it as a plain space")
# A parser may stop well after these.
_ANYWHERE = {
    "(?m)^<{7} ": _UNMERGED,
    r"\A```": ("it starts with a Markdown code fence", "delete the lines of backticks"),
    rf"(?m)^[ -]*+(?:[\w.-]++:)?{_ODD_SPACE}": _NOT_A_SPACE,
}
_WHERE_IT_STOPPED = {
    "[\u2018\u2019\u201c-\u201e]": ("a quotation mark is curly", 'type a straight " instead'),
    _ODD_SPACE: _NOT_A_SPACE,
}


def common_syntax_error(text: str, offset: int, complaint: str = "") -> Refused | None:
    """For a parser that stopped at `offset`. Its `complaint` is never passed on."""
    if re.search("escape|hex", complaint, re.IGNORECASE):
        backslash = text.rfind("\\", 0, offset + 1)
        return Refused(
            "a backslash starts no valid escape",
            "write `\\\\` for a backslash, or use `/`",
            backslash,
        )
    for pattern, cause in _WHERE_IT_STOPPED.items():
        if re.match(pattern, text[offset : offset + 1]):
            return Refused(*cause, offset)
    for pattern, cause in _ANYWHERE.items():
        if found := re.search(pattern, text):
            return Refused(*cause, found.start())
    return None


def bad_env_line(text: str, offset: int, fix: str) -> Refused:
    return common_syntax_error(text, offset) or Refused("a line is not `NAME=value`", fix, offset)


def unmerged() -> Refused:
    return Refused(*_UNMERGED)
