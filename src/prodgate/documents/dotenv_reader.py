"""Dotenv files, through python-dotenv's parser, without interpolation."""

from io import StringIO

from dotenv.parser import parse_stream

from prodgate.documents.document import Document, Refused
from prodgate.model import Node, Origin


def read_dotenv(document: Document) -> None:
    table: dict[str, Node] = {}
    end = 0
    for binding in parse_stream(StringIO(document.source.text)):
        written = binding.original.string
        start, end = end + len(written) - len(written.lstrip()), end + len(written)
        if binding.error:
            raise Refused("a line is not `NAME=value`", "close its quotes, or make it a comment", start)
        if binding.key is not None:
            origin = _origin(document, binding.key, binding.value or "", start, end)
            table[binding.key] = Node(binding.value or "", origin)
            document.scalars.append(table[binding.key])
    document.root = Node(table, document.origin)


def _origin(document: Document, name: str, value: str, start: int, end: int) -> Origin:
    text = document.source.text
    name_start = text.find(name, start, end)
    name_end = name_start + len(name)
    rest = text[name_end:end].rstrip()
    written = rest.lstrip("'= \t") if rest.startswith("'") else rest.lstrip("= \t")
    length = len(written)
    if written.startswith(value):
        length = len(value)
    elif written[1:].startswith(value):
        length = len(value) + 2
    value_start = name_end + len(rest) - len(written)
    return Origin(document.source, (name,), value_start, value_start + length, name_start, name_end, name)
