"""Text with no grammar of ours, read line by line so that secrets in it are still found and masked."""

import re
from collections.abc import Iterator

from prodgate.documents.document import Document
from prodgate.model import Node, Origin, Source

_ENTRY = re.compile(
    r"""[\s#{,-]*(?:export\s+)?["']?([\w.-]+)["']?[ \t]*(?:=(?!=)|:(?!//))[ \t]*"""
    r"""(?:"([^"]*)"(?=[\s,}]|$)|'([^']*)'(?=[\s,}]|$)|(.*))"""
)
_BEFORE_COMMENT = re.compile(r"(?:^|\s)#")


def read_text(document: Document) -> None:
    source = document.source
    document.scalars = list(_lines(source, ""))
    for block in re.finditer(r"-----BEGIN [A-Z ]{1,50}-----\n[^-]{1,10000}", source.text):
        document.scalars.append(Node(block[0], Origin(source, (), *block.span())))


def read_lock(document: Document) -> None:
    """Lock files are long and written by machines: only a URL's user part holds a secret there."""
    document.scalars = list(_lines(document.source, "@"))


def _lines(source: Source, containing: str) -> Iterator[Node]:
    start = 0
    for line in source.text.split("\n"):
        if containing in line and not line.lstrip().startswith("#"):
            yield from entries(source, start, start + len(line))
        start += len(line) + 1


def entries(source: Source, start: int, end: int) -> Iterator[Node]:
    """The `key = value` that a line starts with, if any, and the rest of it as a value without a key."""
    entry = _ENTRY.match(source.text, start, end)
    if entry:
        group = entry.lastindex or 4
        start = entry.end() if group < 4 else _content_end(source.text, entry.start(4), end)
        value = entry[group] if group < 4 else source.text[entry.start(4) : start].strip("\"', \t")
        value_start = entry.start(group) - (group < 4)
        yield Node(value, Origin(source, (entry[1],), value_start, start, *entry.span(1)))
    if not entry and source.text.startswith("#", start):
        start += 1
    end = _content_end(source.text, start, end)
    if rest := source.text[start:end].strip(" \t,"):
        yield Node(rest, Origin(source, (), start, end))


def _content_end(text: str, start: int, end: int) -> int:
    comment = _BEFORE_COMMENT.search(text, start, end)
    return comment.start() if comment else end
