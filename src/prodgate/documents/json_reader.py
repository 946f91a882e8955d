"""JSON: the standard library judges the syntax, then one walk over the valid text finds positions."""

import json
import re
from collections.abc import Iterator

from prodgate.documents.document import MAX_DIGITS, Document, Refused, too_long
from prodgate.model import KeyPath, Node

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]]+')
_Tokens = Iterator[re.Match[str]]


def read_json(document: Document) -> None:
    text = document.source.text
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise _syntax_error(text, error.pos) from None
    except (RecursionError, ValueError):
        pass  # Too deep, or too long a number: the walk stops at the same limit, and knows the place.
    tokens = _TOKEN.finditer(text)
    document.root = _value(document, tokens, next(tokens), (), (0, 0))


def _syntax_error(text: str, offset: int) -> Refused:
    before, here = text[:offset].rstrip(), text[offset:].lstrip()
    if not text.strip():
        return Refused("it is empty", "write a JSON object, or delete the file")
    # Python points at the comma from 3.13, and at the bracket before.
    if re.match(r",\s*[}\]]", here) or (before.endswith(",") and here.startswith(("}", "]"))):
        comma = offset if here.startswith(",") else len(before) - 1
        return Refused("JSON allows no comma before a closing bracket", "delete the comma", comma)
    if here.startswith(("//", "/*", "#")):
        return Refused("JSON allows no comments", "delete the comment", offset)
    fix = "check for a missing comma or bracket, and that keys and text are in straight double quotes"
    return Refused("it is not valid JSON", fix, offset)


def _value(document: Document, tokens: _Tokens, token: re.Match[str], path: KeyPath, name: tuple[int, int]) -> Node:
    if token[0] not in "{[":
        return document.add_scalar(_scalar(token), path, *token.span(), name)
    origin = document.container_origin(path, token.start(), name)
    if token[0] == "[":
        items: list[Node] = []
        while (token := next(tokens))[0] != "]":
            items.append(_value(document, tokens, token, (*path, len(items)), (0, 0)))
        return Node(items, origin)
    table: dict[str, Node] = {}
    while (token := next(tokens))[0] != "}":
        key = str(_scalar(token))
        node = _value(document, tokens, next(tokens), (*path, key), token.span())
        document.put(table, key, node, node.origin)
    return Node(table, origin)


def _scalar(token: re.Match[str]) -> object:
    text = token[0]
    if text[0] == '"':
        return json.loads(text) if "\\" in text else text[1:-1]
    if len(text) > MAX_DIGITS:
        raise too_long(token.start())
    return json.loads(text)
