"""A parsed file, and the limits that every reader shares."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from prodgate.model import Duplicate, KeyPath, Node, Origin, Source, Unreadable

if TYPE_CHECKING:
    from prodgate.documents.python import Module

MAX_BYTES = 2_000_000
MAX_DEPTH = 100
MAX_DIGITS = 1_000
MAX_ALIASED_VALUES = 200_000

# The key of a Python string that is only documentation.
DOCSTRING = ("__doc__",)


class Refused(Exception):
    """Stops a reader. The reason is in our words, because a parser's own can quote a secret."""

    def __init__(self, reason: str, fix: str, offset: int = 0) -> None:
        self.reason, self.fix, self.offset = reason, fix, offset

    def fault(self, source: Source) -> Unreadable:
        offset = min(self.offset, len(source.text.rstrip()))
        return Unreadable(self.reason, Origin(source, (), offset, offset), self.fix)


def too_deep(offset: int) -> Refused:
    return Refused(f"it is nested more than {MAX_DEPTH} levels deep", "flatten this value", offset)


def too_long(offset: int) -> Refused:
    return Refused(f"a number has more than {MAX_DIGITS:,} digits", "put the value in quotes", offset)


class Document:
    """A file's values. `root` is None if it did not parse, or is not a tree.

    `scalars` holds every scalar as written, even one that a duplicate key replaced.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root: Node | None = None
        self.scalars: list[Node] = []
        self.faults: list[Unreadable | Duplicate] = []
        self.module: Module | None = None
        self.parsed = True

    @property
    def origin(self) -> Origin:
        return Origin(self.source)

    def add_scalar(self, value: object, key: KeyPath, start: int, end: int, name: tuple[int, int]) -> Node:
        node = Node(value, Origin(self.source, key, start, end, *name))
        self.scalars.append(node)
        return node

    def container_origin(self, key: KeyPath, start: int, name: tuple[int, int]) -> Origin:
        """A table or list is pointed at by its key."""
        if len(key) > MAX_DEPTH:
            raise too_deep(start)
        return Origin(self.source, key, *(name if name[1] else (start, start + 1)), *name)

    def put(self, table: dict[str, Node], key: str, node: Node, origin: Origin) -> None:
        if key in table:
            self.faults.append(Duplicate(key, origin.of_name, table[key].origin))
        table[key] = node

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        """The spans from each `#` outside a value to the end of its line."""
        return list(self._find_comments()) if "#" in self.source.text else []

    def _find_comments(self) -> Iterator[tuple[int, int]]:
        text = self.source.text
        spans = sorted((node.origin.start, node.origin.end) for node in self.scalars)
        starts = [start for start, _ in spans]
        position = 0
        while (found := text.find("#", position)) >= 0:
            index = bisect_right(starts, found) - 1
            if index >= 0 and found < spans[index][1]:
                position = spans[index][1]
                continue
            position = self.source.line_span(self.source.line_of(found))[1]
            yield found, position
