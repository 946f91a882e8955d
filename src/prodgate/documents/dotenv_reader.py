"""Dotenv files, through python-dotenv's parser, without interpolation."""

import re
from io import StringIO

from dotenv.parser import parse_stream

from prodgate.documents.document import Document
from prodgate.documents.limits import Refused, ValueCounter
from prodgate.documents.syntax import common_syntax_error
from prodgate.model import Node, Origin, Source

_NAME = re.compile(r"(?:export[^\S\n]+)?('[^']+'|[^=#\s]+)[^\S\n]*(?:=[^\S\n]*)?")
_QUOTED = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'""", re.DOTALL)


def read_dotenv(document: Document) -> None:
    """A bad line is a fault, but the others still count, as they do for the programs that load such a file."""
    source, counter = document.source, ValueCounter()
    table: dict[str, Node] = {}
    end = 0
    for binding in parse_stream(StringIO(source.text)):
        written = binding.original.string
        start, end = end + len(written) - len(written.lstrip()), end + len(written)
        counter.add((binding.key or "",), start)
        if binding.error and document.parsed:
            refusal = Refused(
                "a line is not `NAME=value`", "close its quotes, or make it a comment", start
            )
            document.faults.append(
                (common_syntax_error(source.text, start) or refusal).fault(source)
            )
            document.parsed = False
        elif binding.key is not None:
            table[binding.key] = Node(
                binding.value, _origin(source, binding.key, binding.value or "", start)
            )
            document.scalars.append(table[binding.key])
    document.root = Node(table, document.origin)


def _origin(source: Source, variable: str, value: str, start: int) -> Origin:
    name = _NAME.match(source.text, start)
    assert name, "python-dotenv has just read a name here"
    quoted = _QUOTED.match(source.text, name.end())
    end = quoted.end() if quoted else name.end() + len(value)
    return Origin(source, (variable,), name.end(), end, *name.span(1), variable)
