"""Values that remember where they were written."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]


class Unseen(Enum):
    """A value that exists, but whose content cannot be known and is never judged."""

    DECLARED = "<declared>"
    COMPUTED = "<computed>"


class Source:
    """The text of one file, with `\\n` line ends."""

    def __init__(self, path: str, text: str, confidential: bool = False) -> None:
        self.path = path
        self.text = text
        self.confidential = confidential

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def in_file(self, origin: "Origin") -> "Origin":
        """Where an origin of this text lies in a real file. Text inside another file overrides it."""
        return origin

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, min(offset, len(self.text)))

    def line_span(self, line: int) -> tuple[int, int]:
        return self.line_starts[line - 1], self.line_starts[line] - 1


class Origin(NamedTuple):
    """Where a value was written: character offsets of the value and of its key.

    A default has no source. A shell variable has no line of its own, so it is `from_shell`:
    it carries the position of a line that it affects.
    """

    source: Source | None = None
    key: KeyPath = ()
    start: int = 0
    end: int = 0
    name_start: int = 0
    name_end: int = 0
    variable: str | None = None
    from_shell: bool = False

    @property
    def of_name(self) -> "Origin":
        """The same place, pointing at the key instead of the value."""
        return self._replace(start=self.name_start, end=self.name_end) if self.name_end else self

    @property
    def span(self) -> tuple[int, int]:
        """What to point at: the value, unless it is empty or starts below its key."""
        text = self.source.text if self.source else ""
        if self.name_end and (self.start == self.end or "\n" in text[self.name_end : self.start]):
            return self.name_start, self.name_end
        return self.start, self.end

    def child(self, key: str | int) -> "Origin":
        """The place of a part that has no position of its own, such as an absent key."""
        return Origin(self.source, (*self.key, key), *self[2:])

    def describe(self) -> str:
        if self.from_shell:
            return f"${self.variable}"
        if self.source is None:
            return "default"
        return f"{self.source.path}:{self.source.line_of(self.span[0])}"


class Node(NamedTuple):
    """A scalar, an `Unseen`, a list of nodes or a dict of nodes, and the value that it overrode."""

    value: Any
    origin: Origin = Origin()
    overrode: "Node | None" = None

    @classmethod
    def from_data(cls, data: Any, origin: Origin) -> "Node":
        """Plain data as nodes that all come from one place."""
        if isinstance(data, dict):
            return cls(
                {str(k): cls.from_data(v, origin.child(str(k))) for k, v in data.items()}, origin
            )
        if isinstance(data, list | tuple):
            return cls(
                [cls.from_data(item, origin.child(i)) for i, item in enumerate(data)], origin
            )
        return cls(data, origin)

    @property
    def table(self) -> Mapping[str, "Node"]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list["Node"]:
        return self.value if isinstance(self.value, list) else []

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def unseen(self) -> bool:
        return isinstance(self.value, Unseen)

    @property
    def as_typed(self) -> str:
        """The text, or the `[word]` or `{word}` that YAML took for a collection."""
        if len(self.items) == 1 and self.items[0].text:
            return f"[{self.items[0].text}]"
        if len(self.table) == 1:
            ((key, only),) = self.table.items()
            return f"{{{key}}}" if only.value is None else ""
        return self.text

    def get(self, *keys: str) -> "Node | None":
        node = self
        for key in keys:
            if not isinstance(node.value, dict) or key not in node.value:
                return None
            node = node.value[key]
        return node

    def at(self, *keys: str) -> "Node":
        """Like `get`, but an absent key is a null at its nearest existing parent."""
        node = self
        for key in keys:
            value = node.value
            node = (
                value[key]
                if isinstance(value, dict) and key in value
                else Node(None, node.origin.child(key))
            )
        return node

    def child(self, key: str | int) -> "Node":
        """Like `at`, for one key of a table or one index of a list."""
        return (
            self.items[key] if isinstance(key, int) and key < len(self.items) else self.at(str(key))
        )

    def to_python(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.to_python() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.to_python() for child in self.value]
        return self.value

    def leaves(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Node"]]:
        """Everything below this node that is not a table with keys; a list is one leaf."""
        if not self.table:
            yield path, self
        for key, child in self.table.items():
            if isinstance(child.value, dict):
                yield from child.leaves((*path, key))
            else:
                yield (*path, key), child

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """The same tables and lists, with every scalar in them changed."""
        if isinstance(self.value, dict):
            return self._replace(
                value={key: child.mapped(change) for key, child in self.value.items()}
            )
        if isinstance(self.value, list):
            return self._replace(value=[item.mapped(change) for item in self.value])
        return change(self)

    def overriding(self, weaker: "Node | None") -> "Node":
        """This value, replacing another whole."""
        if weaker is None or weaker.origin == self.origin:
            return self
        return Node(
            self.value, self.origin, self.overrode.overriding(weaker) if self.overrode else weaker
        )

    def merged_over(self, weaker: "Node | None") -> "Node":
        """Tables merge key by key; anything else replaces."""
        if weaker is None or not (isinstance(self.value, dict) and isinstance(weaker.value, dict)):
            return self.overriding(weaker)
        merged = {
            key: child.merged_over(weaker.value.get(key)) for key, child in self.value.items()
        }
        return Node(weaker.value | merged, self.origin)
