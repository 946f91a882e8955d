"""A parsed file."""

from collections.abc import Iterator
from functools import cached_property

from prodgate.model import Duplicate, KeyPath, Node, Origin, Source, Unreadable

Span = tuple[int, int]
# The span of the key of a value that has none, such as a list's item.
NO_NAME = (0, 0)
# The key of a Python string that is only documentation.
DOCSTRING = ("__doc__",)


class Document:
    """A file's values. `root` is None if it did not parse, or is not a tree.

    `scalars` holds every scalar as written, even one that a duplicate key replaced.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root: Node | None = None
        self.scalars: list[Node] = []
        self.faults: list[Unreadable | Duplicate] = []
        self.syntax: object = None  # what the reader of a programming language built
        self.parsed = True
        self._keys_with_hash: list[Span] = []

    @property
    def origin(self) -> Origin:
        return Origin(self.source)

    def add_scalar(self, value: object, key: KeyPath, start: int, end: int, name: Span) -> Node:
        node = Node(value, Origin(self.source, key, start, end, *name))
        self.scalars.append(node)
        return node

    def container_origin(self, key: KeyPath, start: int, name: Span) -> Origin:
        """A table or list is pointed at by its key."""
        return Origin(self.source, key, *((start, start + 1) if name == NO_NAME else name), *name)

    def put(self, table: dict[str, Node], key: str, node: Node) -> None:
        if key in table:
            self.faults.append(Duplicate(key, node.origin.of_name, table[key].origin))
        if "#" in key:
            self._keys_with_hash.append((node.origin.name_start, node.origin.name_end))
        table[key] = node

    @cached_property
    def comments(self) -> list[Span]:
        """The spans from each `#` outside a key or value to the end of its line."""
        return list(self._find_comments()) if "#" in self.source.text else []

    def _find_comments(self) -> Iterator[Span]:
        text = self.source.text
        values = ((node.origin.start, node.origin.end) for node in self.scalars)
        position = 0
        for start, end in sorted([*values, *self._keys_with_hash, (len(text), len(text))]):
            while (found := text.find("#", position, start)) >= 0:
                position = self.source.line_span(self.source.line_of(found))[1]
                yield found, position
            position = max(position, end)
