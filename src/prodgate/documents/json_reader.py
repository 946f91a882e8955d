"""JSON: the standard library checks the syntax, then a walk over the text finds positions."""

import json
import re

from prodgate.documents.document import NO_NAME, Document
from prodgate.documents.limits import MAX_LENGTH, Refused, ValueCounter, too_long
from prodgate.documents.syntax import common_syntax_error
from prodgate.model import KeyPath, Node, Span

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s,:{}\[\]]+')


def read_json(document: Document) -> None:
    text = document.source.text
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        refusal = common_syntax_error(text, error.pos, error.msg) or _syntax_error(text, error.pos)
        raise refusal from None
    except (RecursionError, ValueError):
        # Too deep, or too long a number. The walk stops at a lower limit, and knows where.
        pass
    walk = _JsonBuilder(document)
    document.root = walk.value(next(walk.tokens), (), NO_NAME)


def _syntax_error(text: str, offset: int) -> Refused:
    before, here = text[:offset].rstrip(), text[offset:].lstrip()
    if not (before or here):
        return Refused("it is empty", "write a JSON object, or delete the file")
    # Python points at the comma from 3.13, and at the bracket before.
    if re.match(r",\s*[}\]]", here) or (before.endswith(",") and here.startswith(("}", "]"))):
        comma = len(before) - 1
        if here.startswith(","):
            comma = offset
        return Refused("JSON allows no comma before a closing bracket", "delete the comma", comma)
    if here.startswith(("//", "/*", "#")):
        return Refused("JSON allows no comments", "delete the comment", offset)
    if here.startswith(("True", "False", "None")):
        return Refused(
            "JSON does not know Python's constants", "write `true`, `false` or `null`", offset
        )
    fix = "check for a missing comma or bracket, and that keys and text are in double quotes"
    return Refused("it is not valid JSON", fix, offset)


class _JsonBuilder:
    """Builds the nodes of valid JSON text."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = _TOKEN.finditer(document.source.text)
        self.counter = ValueCounter()

    def value(self, token: re.Match[str], path: KeyPath, name: Span) -> Node:
        start, end = token.span()
        self.counter.add(path, start)
        if token[0] not in ("{", "["):
            return self.document.add_scalar(_scalar(token), path, start, end, name)
        if token[0] == "[":
            return self._array(path, start, name)
        return self._object(path, start, name)

    def _array(self, path: KeyPath, start: int, name: Span) -> Node:
        items: list[Node] = []
        while (token := next(self.tokens))[0] != "]":
            items.append(self.value(token, (*path, len(items)), NO_NAME))
        return self.document.add_container(items, path, (start, token.end()), name)

    def _object(self, path: KeyPath, start: int, name: Span) -> Node:
        table: dict[str, Node] = {}
        while (token := next(self.tokens))[0] != "}":
            key = str(_scalar(token))
            self.document.put(table, key, self.value(next(self.tokens), (*path, key), token.span()))
        return self.document.add_container(table, path, (start, token.end()), name)


def _scalar(token: re.Match[str]) -> object:
    text = token[0]
    is_string = text[0] == '"'
    if is_string and "\\" not in text:
        return text[1:-1]
    if not is_string and len(text) > MAX_LENGTH:
        raise too_long(token.start())
    return json.loads(text)
