"""YAML, built from PyYAML's events: no tag is ever constructed, and aliases are counted as they expand."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

from prodgate.documents.document import MAX_ALIASED_VALUES, MAX_DEPTH, MAX_DIGITS, Document, Refused, too_deep, too_long
from prodgate.documents.yaml_scalars import scalar_1_1, scalar_1_2
from prodgate.model import KeyPath, Node

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"
_Span = tuple[int, int]


class _Anchored(NamedTuple):
    node: Node
    size: int
    height: int


def read_yaml_1_1(document: Document) -> None:
    _read(document, scalar_1_1)


def read_yaml_1_2(document: Document) -> None:
    _read(document, scalar_1_2)


def _read(document: Document, scalar: Callable[[str], object]) -> None:
    text = document.source.text
    try:
        document.root = _Builder(document, scalar).build()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(document, error.problem_mark.index if error.problem_mark else 0) from None
    except (yaml.YAMLError, UnicodeError):
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", text)
        offset = control.start() if control else 0
        raise Refused("it holds a control character", "delete the character", offset) from None


def _syntax_error(document: Document, offset: int) -> Refused:
    start, end = document.source.line_span(document.source.line_of(offset))
    if re.match(r" *\t", document.source.text[start:end]):
        return Refused("YAML allows no tabs in indentation", "indent with spaces", offset)
    fix = "check the indentation, give each key its own line, and quote text that holds `: ` or starts with a symbol"
    return Refused("it is not valid YAML", fix, offset)


class _Builder:
    def __init__(self, document: Document, scalar: Callable[[str], object]) -> None:
        self.document = document
        self.scalar = scalar
        self.next_event: Callable[[], Any] = _Loader(document.source.text).get_event
        self.anchors: dict[str, _Anchored] = {}
        self.size = self.aliased = self.deepest = self.end = 0

    def build(self) -> Node:
        self.next_event()
        start = self.next_event()
        if isinstance(start, yaml.StreamEndEvent):
            return Node(None, self.document.origin)
        if start.version == (1, 1):
            self.scalar = scalar_1_1
        root = self._node(self.next_event(), (), (0, 0))
        self.next_event()
        after = self.next_event()
        if not isinstance(after, yaml.StreamEndEvent):
            raise Refused("it holds a second YAML document", "delete this `---`", after.start_mark.index)
        return root

    def _node(self, event: Any, path: KeyPath, name: _Span) -> Node:
        if event.__class__ is yaml.AliasEvent:
            return self._alias(event, path, name)
        size_before, deepest_before, self.deepest = self.size, self.deepest, len(path)
        self.size += 1
        if type(event) is yaml.ScalarEvent:
            node = self._scalar(event, path, name)
        else:
            origin = self.document.container_origin(path, event.start_mark.index, name)
            is_list = type(event) is yaml.SequenceStartEvent
            node = Node(self._sequence(path) if is_list else self._mapping(path), origin)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(node, self.size - size_before, self.deepest - len(path))
        self.deepest = max(self.deepest, deepest_before)
        return node

    def _alias(self, event: Any, path: KeyPath, name: _Span) -> Node:
        offset = event.start_mark.index
        if event.anchor not in self.anchors:
            fix = "define the anchor above this line, or quote the value if the `*` is text"
            raise Refused("an alias names no finished anchor", fix, offset)
        node, size, height = self.anchors[event.anchor]
        self.size, self.aliased = self.size + size, self.aliased + size
        self.deepest = max(self.deepest, len(path) + height)
        if self.aliased > MAX_ALIASED_VALUES:
            reason = f"its aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise Refused(reason, "use fewer nested aliases", offset)
        if self.deepest > MAX_DEPTH:
            raise too_deep(offset)
        if isinstance(node.value, dict | list):
            return Node(node.value, self.document.container_origin(path, offset, name))
        # Under its new key the anchored text may be a secret, so it is listed again.
        self.document.scalars.append(Node(node.value, node.origin._replace(key=path)))
        return Node(node.value, self.document.origin._replace(key=path, start=offset, end=offset + 1))

    def _scalar(self, event: Any, path: KeyPath, name: _Span) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style in ("|", ">"):
            start = self.document.source.text.find("\n", start, end) + 1 or end
        return self.document.add_scalar(self._value(event), path, start, end, name)

    def _value(self, event: Any) -> object:
        text, tag = event.value, event.tag or ""
        if tag and not tag.startswith(_STANDARD_TAG):
            return f"{tag} {text}".rstrip()
        if tag.endswith(":str") or (event.style and not tag):
            return text
        if len(text) > MAX_DIGITS and re.fullmatch(r"[-+.\d][\da-fA-Fxob_.:+-]*", text):
            raise too_long(event.start_mark.index)
        try:
            return self.scalar(text)
        except (ValueError, OverflowError):
            raise Refused("a number is malformed", "put the value in quotes", event.start_mark.index) from None

    def _sequence(self, path: KeyPath) -> list[Node]:
        items: list[Node] = []
        while type(event := self.next_event()) is not yaml.SequenceEndEvent:
            items.append(self._node(event, (*path, len(items)), (0, 0)))
        self.end = event.end_mark.index
        return items

    def _mapping(self, path: KeyPath) -> dict[str, Node]:
        table: dict[str, Node] = {}
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            key, name = self._key(event, path)
            node = self._node(self.next_event(), (*path, key), name)
            self.document.put(table, key, node, node.origin)
        self.end = event.end_mark.index
        return _inherited(table.pop("<<")) | table if "<<" in table else table

    def _key(self, event: Any, path: KeyPath) -> tuple[str, _Span]:
        """Keys are text: `on` and `1` stay as written, and so does the inner map of an unquoted `{{ x }}`."""
        start = event.start_mark.index
        if type(event) is yaml.ScalarEvent and not event.anchor:
            return event.value, (start, event.end_mark.index)
        node = self._node(event, (*path, "?"), (0, 0))
        if isinstance(node.value, dict | list) and type(event) is not yaml.AliasEvent:
            return self.document.source.text[start : self.end], (start, self.end)
        return node.text, (start, event.end_mark.index)


def _inherited(merge: Node) -> dict[str, Node]:
    parents = merge.value if isinstance(merge.value, list) else [merge]
    if not all(isinstance(parent.value, dict) for parent in parents):
        raise Refused("`<<` merges something that is not a map", "write `<<: *anchor`", merge.origin.start)
    return {key: node for parent in reversed(parents) for key, node in parent.table.items()}
