"""Text for a terminal or a CI log: colour, wrapping, and nothing that either would take for a command."""

import json
import re
from typing import Any, NamedTuple

_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "good": "1;32",
    "frame": "1;34",
    "strong": "1",
    "faint": "2",
}
# A short span in backticks is kept on one line, so that it can be copied.
_WORD = re.compile(r"(?:`[^`]{0,64}`|\S)+")
_COMMAND = re.compile(r"(?m)^(\s*:)(?=:)|(#)(?=#(?:vso)?\[)")


class Style(NamedTuple):
    colour: bool = False
    width: int = 80

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour else text

    def wrap(self, text: str, taken: int, indent: int) -> str:
        """Wrap text whose first line has `taken` columns before it, and whose others have `indent`."""
        if taken + len(text) <= self.width:
            return text
        pieces, column = list[str](), taken - 1
        for word in _WORD.findall(text):
            breaks = column + 1 + len(word) > self.width and column > indent
            pieces.append(("\n" + " " * indent if breaks else " " if pieces else "") + word)
            column = (indent if breaks else column + 1) + len(word)
        return "".join(pieces)


def escape_ci_commands(text: str) -> str:
    """Break up what GitHub Actions and Azure Pipelines would run if they met it in a log."""
    return _COMMAND.sub(r"\1\2 ", text) if "::" in text or "##" in text else text


def ci_safe_json(data: object, **options: Any) -> str:
    """JSON that is as safe in a log, and still means the same."""
    return json.dumps(data, **options).replace("##", r"#\u0023") + "\n"
