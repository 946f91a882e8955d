"""Dotenv files, through python-dotenv's parser, without interpolation."""

import re
from io import StringIO

from dotenv.parser import parse_stream

from prodgate.documents.document import Document
from prodgate.documents.limits import ValueCounter
from prodgate.documents.syntax import QUOTED, bad_env_line
from prodgate.model import Node, Origin, Source

_NAME = re.compile(r"(?:export[^\S\n]+)?('[^']+'|[^=#\s]+)[^\S\n]*(?:=[^\S\n]*)?")


def read_dotenv(document: Document) -> None:
    """A bad line is a fault, but the other lines still count, as they do for python-dotenv."""
    source = document.source
    counter = ValueCounter()
    table: dict[str, Node] = {}
    end = 0
    for binding in parse_stream(StringIO(source.text)):
        line = binding.original.string
        start = end + len(line) - len(line.lstrip())
        end += len(line)
        counter.add((binding.key or "",), start)
        if binding.error and document.parsed:
            fix = "close its quotes, or make it a comment"
            document.faults.append(bad_env_line(source.text, start, fix).fault(source))
            document.parsed = False
        elif binding.key is not None:
            node = Node(binding.value, _origin(source, binding.key, binding.value or "", start))
            table[binding.key] = node
            document.scalars.append(node)
    document.root = Node(table, document.origin)


def _origin(source: Source, variable: str, value: str, start: int) -> Origin:
    name = _NAME.match(source.text, start)
    assert name, "python-dotenv has just read a name here"
    end = name.end() + len(value)
    if quoted := QUOTED.match(source.text, name.end()):
        end = quoted.end()
    return Origin(source, (variable,), name.end(), end, *name.span(1), variable)
