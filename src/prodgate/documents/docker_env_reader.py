"""The env files of Docker and of Compose, whose grammars differ from python-dotenv's."""

import re

from prodgate.documents.document import Document
from prodgate.documents.limits import ValueCounter
from prodgate.documents.syntax import QUOTED, bad_env_line
from prodgate.model import Node, Origin, Span

_DOCKER_LINE = re.compile(r"[ \t]*+(?:#.*|(?P<name>[^\s=]+)(?:=(?P<value>.*))?)?(?:\n|\Z)")
_COMPOSE_NAME = re.compile(r"(?:export[ \t]+)?(?P<name>[\w.\[\]-]+)[ \t]*(?P<sign>[=:][ \t]*)?")
_UNQUOTED = re.compile(r"(?:(?! #).)*")
_BLANK_OR_COMMENT = re.compile(r"(?:\s+|#.*)*+")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True)) | {"$": "$$"}


def read_docker_env(document: Document) -> None:
    """Docker takes the rest of the line as it stands, with its quotes and any `#`."""
    text = document.source.text
    counter = ValueCounter()
    table: dict[str, Node] = {}
    position = 0
    while position < len(text):
        line = _DOCKER_LINE.match(text, position)
        if line is None:
            fix = "write `NAME=value`, without `export` and without a space before the `=`"
            raise bad_env_line(text, position, fix)
        position = line.end()
        if not line["name"]:
            continue
        counter.add((line["name"],), line.start())
        span = line.span("value")
        if line["value"] is None:
            span = (line.end("name"), line.end("name"))
        table[line["name"]] = _add_variable(document, line, line["value"], span)
    document.root = Node(table, document.origin)


def read_compose_env(document: Document) -> None:
    """Variables are not yet expanded, and a `$` that starts none is written `$$`."""
    text = document.source.text
    counter = ValueCounter()
    table: dict[str, Node] = {}
    position = _skip_blanks(text, 0)
    while position < len(text):
        name = _COMPOSE_NAME.match(text, position)
        if name is None or not (name["sign"] or text[name.end() : name.end() + 1] in ("", "\n")):
            raise bad_env_line(text, position, "write `NAME=value`, or make the line a comment")
        counter.add((name["name"],), position)
        value, end = None, name.end()
        if name["sign"]:
            value, end = _compose_value(text, name.end())
        table[name["name"]] = _add_variable(document, name, value, (name.end(), end))
        position = _skip_blanks(text, end)
    document.root = Node(table, document.origin)


def _compose_value(text: str, start: int) -> tuple[str, int]:
    """The value that starts at a position, and where it ends."""
    if not text.startswith(("'", '"'), start):
        unquoted = _UNQUOTED.match(text, start)
        assert unquoted, "the pattern matches empty text too"
        value = unquoted[0].rstrip()
        return value, start + len(value)
    quoted = QUOTED.match(text, start)
    if quoted is None:
        raise bad_env_line(text, start, "close its quotes")
    inner = quoted[0][1:-1]
    if text[start] == "'":
        return inner.replace("\\'", "'").replace("$", "$$"), quoted.end()
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), inner), quoted.end()


def _skip_blanks(text: str, position: int) -> int:
    blanks = _BLANK_OR_COMMENT.match(text, position)
    assert blanks, "the pattern matches empty text too"
    return blanks.end()


def _add_variable(document: Document, match: re.Match[str], value: str | None, span: Span) -> Node:
    name = match["name"]
    node = Node(value, Origin(document.source, (name,), *span, *match.span("name"), name))
    document.scalars.append(node)
    return node
