"""TOML: tomli judges the syntax and makes the values, which are then joined to their positions."""

import re
from datetime import date, time
from typing import Any

import tomli

from prodgate.documents.document import Document
from prodgate.documents.limits import Refused
from prodgate.documents.syntax import common_syntax_error
from prodgate.documents.toml_positions import Positions
from prodgate.model import Duplicate, KeyPath, Node, Origin

_REPEATED = ("Cannot overwrite", "Cannot declare", "Cannot redefine", "Cannot mutate", "Duplicate")


def read_toml_1_1(document: Document) -> None:
    text = document.source.text
    positions = Positions(text)
    try:
        document.root = _node(document, tomli.loads(text), (), positions)
    except tomli.TOMLDecodeError as error:
        if not error.msg.startswith(_REPEATED):
            fix = "check that text is in quotes, and that each line is `key = value` or `[table]`"
            raise common_syntax_error(text, error.pos, error.msg) or Refused(
                "it is not valid TOML", fix, error.pos
            ) from None
        # tomli stops at the end of the repeated entry.
        path, name = next((path, name) for end, path, name in positions.entries if end >= error.pos)
        document.faults.append(Duplicate(str(path[-1]), Origin(document.source, path, *name)))
        document.parsed = False


def read_toml_1_0(document: Document) -> None:
    """For a tool that reads with the standard library."""
    import tomllib

    read_toml_1_1(document)
    try:
        tomllib.loads(document.source.text if document.parsed else "")
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        offset = document.source.line_starts[int(line[1]) - 1 if line else -1]
        fix = "keep each `{ ... }` on one line with no trailing comma, or write it as a `[table]`"
        raise Refused("it uses TOML 1.1, which the tool refuses", fix, offset) from None


def _node(document: Document, data: Any, path: KeyPath, positions: Positions) -> Node:
    (start, end), name = positions.of(path)
    if isinstance(data, dict):
        table: dict[str, Node] = {}
        for key, value in data.items():
            document.put(table, key, _node(document, value, (*path, key), positions))
        return Node(table, document.container_origin(path, start, name))
    if isinstance(data, list):
        items = [
            _node(document, value, (*path, index), positions) for index, value in enumerate(data)
        ]
        return Node(items, document.container_origin(path, start, name))
    return document.add_scalar(
        data.isoformat() if isinstance(data, date | time) else data, path, start, end, name
    )
