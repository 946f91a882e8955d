"""TOML: tomli checks the syntax and makes the values, which are then given their positions."""

import re
from datetime import date, time
from typing import Any

import tomli

from prodgate.documents.document import NO_NAME, Document
from prodgate.documents.limits import Refused
from prodgate.documents.syntax import common_syntax_error
from prodgate.documents.toml_positions import TomlPositions
from prodgate.model import Duplicate, KeyPath, Node, Origin

_REPEATED = ("Cannot overwrite", "Cannot declare", "Cannot redefine", "Cannot mutate", "Duplicate")


def read_toml_1_1(document: Document) -> None:
    text = document.source.text
    positions = TomlPositions(text)
    try:
        document.root = _node(document, tomli.loads(text), (), positions)
    except tomli.TOMLDecodeError as error:
        if not error.msg.startswith(_REPEATED):
            fix = "check that text is in quotes, and that each line is `key = value` or `[table]`"
            refusal = common_syntax_error(text, error.pos, error.msg)
            raise refusal or Refused("it is not valid TOML", fix, error.pos) from None
        # tomli stops at the end of the repeated entry.
        entry = next(entry for entry in positions.entries if entry.whole[1] >= error.pos)
        origin = Origin(document.source, entry.path, *entry.name)
        document.faults.append(Duplicate(str(entry.path[-1]), origin))
        document.parsed = False


def read_toml_1_0(document: Document) -> None:
    """For a tool that reads with the standard library."""
    import tomllib

    read_toml_1_1(document)
    if not document.parsed:
        return
    try:
        tomllib.loads(document.source.text)
    except tomllib.TOMLDecodeError as error:
        offset = len(document.source.text)
        if line := re.search(r"at line (\d+)", str(error)):
            offset = document.source.line_starts[int(line[1]) - 1]
        fix = "keep each `{ ... }` on one line with no trailing comma, or write it as a `[table]`"
        raise Refused("it uses TOML 1.1, which the tool refuses", fix, offset) from None


def _node(document: Document, data: Any, path: KeyPath, positions: TomlPositions) -> Node:
    name = positions.names.get(path, NO_NAME)
    span = positions.values.get(path, name)
    if isinstance(data, dict):
        table: dict[str, Node] = {}
        for key, value in data.items():
            document.put(table, key, _node(document, value, (*path, key), positions))
        return document.add_container(table, path, span, name)
    if isinstance(data, list):
        items = []
        for index, value in enumerate(data):
            items.append(_node(document, value, (*path, index), positions))
        return document.add_container(items, path, span, name)
    if isinstance(data, date | time):
        data = data.isoformat()
    return document.add_scalar(data, path, *span, name)
