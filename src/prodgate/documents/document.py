"""A parsed file."""

from collections.abc import Callable, Iterable
from functools import cached_property

from prodgate.model import Duplicate, KeyPath, Node, Origin, Source, Span, Unreadable

# The span of the key of a value that has none, such as a list's item.
NO_NAME = (0, 0)
# The key of a Python string that is only documentation.
DOCSTRING = ("__doc__",)


class Document:
    """A file's values, with their positions.

    Positions count the characters of `source.text`, which has `\\n` line ends and no byte order
    mark.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self.root: Node | None = None  # None if it did not parse, or is not a tree
        self.roots: list[Node] = []  # each document of a YAML stream; `root` is the first
        self.find_scalars: Callable[[], Iterable[Node]] = list  # for a reader that can wait
        self.faults: list[Unreadable | Duplicate] = []
        self.syntax: object = None  # what the reader of a programming language built
        self.parsed = True
        self._keys_with_hash: list[Span] = []
        self._value_spans: dict[Origin, Span] = {}

    @property
    def origin(self) -> Origin:
        return Origin(self.source)

    @cached_property
    def scalars(self) -> list[Node]:
        """As they are written, even one that a duplicate key replaced."""
        return list(self.find_scalars())

    def add_scalar(self, value: object, key: KeyPath, start: int, end: int, name: Span) -> Node:
        node = Node(value, Origin(self.source, key, start, end, *name))
        self.scalars.append(node)
        return node

    def add_container(self, content: object, key: KeyPath, whole: Span, name: Span) -> Node:
        """Makes the node of a table or a list. Findings point at its key, not at all of it."""
        pointed_at = name
        if name == NO_NAME:
            pointed_at = (whole[0], whole[0] + 1)
        origin = Origin(self.source, key, *pointed_at, *name)
        self.set_value_span(origin, whole)
        return Node(content, origin)

    def put(self, table: dict[str, Node], key: str, node: Node) -> None:
        if key in table:
            self.faults.append(Duplicate(key, node.origin.of_name, table[key].origin))
        if "#" in key:
            self._keys_with_hash.append((node.origin.name_start, node.origin.name_end))
        table[key] = node

    def set_value_span(self, origin: Origin, span: Span) -> None:
        self._value_spans[origin] = span

    def value_span(self, origin: Origin) -> Span:
        """The whole text of the value of one of this document's nodes, without its key.

        A TOML table without braces has no such text, and gives its name instead.
        """
        return self._value_spans.get(origin, (origin.start, origin.end))

    def entry_span(self, origin: Origin) -> Span:
        """The text of a node's key and value together."""
        start, end = self.value_span(origin)
        if origin.name_end:
            start = origin.name_start
        return start, end

    @cached_property
    def comments(self) -> list[Span]:
        """The spans from each `#` outside a key or value to the end of its line."""
        text = self.source.text
        if "#" not in text:
            return []
        values = [(node.origin.start, node.origin.end) for node in self.scalars]
        comments = []
        position = 0
        for start, end in sorted([*values, *self._keys_with_hash, (len(text), len(text))]):
            while (found := text.find("#", position, start)) >= 0:
                position = self.source.line_span(self.source.line_of(found))[1]
                comments.append((found, position))
            position = max(position, end)
        return comments
