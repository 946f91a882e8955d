"""Text with no grammar of ours, read line by line so that its secrets are still found."""

import re
from collections.abc import Iterator

from prodgate.documents.document import Document
from prodgate.model import Node, Origin, Source

_KEY = re.compile(
    r"""[\s#{,-]*+(?:export\s+)?["']?([\w.-]++)["']?[ \t]*+(?:=(?!=)|:(?!//))[ \t]*"""
)
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')(?=[\s,}]|$)""")
_COMMENT = re.compile(r"\s#")
_PEM_BLOCK = re.compile(r"-----BEGIN [A-Z ]{1,50}-----\n[^-]{1,10000}")


def read_text(document: Document) -> None:
    source = document.source
    document.scalars = list(_lines(source, containing=""))
    for block in _PEM_BLOCK.finditer(source.text):
        document.scalars.append(Node(block[0], Origin(source, (), *block.span())))


def read_lock(document: Document) -> None:
    """Lock files are long and written by machines: only a URL's user part holds a secret there."""
    document.scalars = list(_lines(document.source, containing="@"))


def entries(source: Source, start: int, end: int) -> Iterator[Node]:
    """The values in a line or a comment: any `key = value` at its start, and then the rest."""
    text = source.text
    if key := _KEY.match(text, start, end):
        if quoted := _QUOTED.match(text, key.end(), end):
            start = quoted.end()
            value = quoted[0][1:-1]
        else:
            start = _content_end(text, key.end(), end)
            value = text[key.end() : start].removesuffix(" \\").strip("\"', \t")
        yield Node(value, Origin(source, (key[1],), key.end(), start, *key.span(1)))
    elif text.startswith("#", start):
        start += 1
    end = _content_end(text, start, end)
    if rest := text[start:end].strip(" \t,"):
        yield Node(rest, Origin(source, (), start, end))


def _lines(source: Source, containing: str) -> Iterator[Node]:
    start = 0
    for line in source.text.split("\n"):
        if line and containing in line and not line.lstrip().startswith("#"):
            yield from entries(source, start, start + len(line))
        start += len(line) + 1


def _content_end(text: str, start: int, end: int) -> int:
    if comment := _COMMENT.search(text, start, end):
        return comment.start()
    return end
