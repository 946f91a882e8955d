"""Values that remember where they were written."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]
Span = tuple[int, int]  # the offsets at which a piece of text starts and ends


class Unseen(Enum):
    """A value that exists, but whose content cannot be known and is never judged."""

    DECLARED = "<declared>"
    COMPUTED = "<computed>"
    UNSET = "<unset>"  # it needs a variable that nothing sets or declares


class Source:
    """The text of one file, with `\\n` line ends."""

    is_generated = False  # whether its values may be in no file at all

    def __init__(self, path: str, text: str, confidential: bool = False) -> None:
        self.path = path
        self.text = text
        self.confidential = confidential

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def in_file(self, origin: "Origin") -> "Origin":
        """Where an origin lies in a real file. Text that is inside another file overrides this."""
        return origin

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, min(offset, len(self.text)))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column of an offset, both counted from 1."""
        line = self.line_of(offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_span(self, line: int) -> Span:
        return self.line_starts[line - 1], self.line_starts[line] - 1


class Origin(NamedTuple):
    """Where a value was written: character offsets of the value and of its key.

    A default has no source. A variable that is `from_shell` has no line of its own, so it carries
    the position of a line that it affects.
    """

    source: Source | None = None
    key: KeyPath = ()
    start: int = 0
    end: int = 0
    name_start: int = 0
    name_end: int = 0
    variable: str | None = None
    from_shell: bool = False
    is_declaration: bool = False  # an entry of `provides`, which only describes production

    @property
    def path(self) -> str:
        """The file that holds it. It is empty for a default."""
        source = self.in_file().source
        if source is None:
            return ""
        return source.path

    @property
    def line(self) -> int:
        origin = self.in_file()
        if origin.source is None:
            return 1
        return origin.source.line_of(origin.span[0])

    @property
    def is_default(self) -> bool:
        return self.source is None and self.variable is None

    @property
    def is_editable(self) -> bool:
        """Whether a fix here would reach production. One in a declaration would hide the fault."""
        return self.source is not None and not self.from_shell and not self.is_declaration

    @property
    def of_name(self) -> "Origin":
        """The same place, pointing at the key instead of the value."""
        if not self.name_end:
            return self
        return self._replace(start=self.name_start, end=self.name_end)

    @property
    def written(self) -> str:
        """The characters at this place. A variable of the shell has none."""
        if self.source is None or self.from_shell:
            return ""
        return self.source.text[self.start : self.end]

    def of_word(self, word: str) -> "Origin":
        """The same place, pointing at the last use of a word if it has one."""
        uses = list(re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self.written))
        if not uses:
            return self
        start = self.start + uses[-1].start()
        return self._replace(start=start, end=start + len(word), name_start=0, name_end=0)

    @property
    def span(self) -> Span:
        """What to point at: the value, unless it is empty or starts below its key."""
        if self.name_end and self.start == self.end:
            return self.name_start, self.name_end
        if self.name_end and self.source and "\n" in self.source.text[self.name_end : self.start]:
            return self.name_start, self.name_end
        return self.start, self.end

    def in_file(self) -> "Origin":
        """The same place in a real file, if its text is inside one, like a here-document."""
        if self.source is None:
            return self
        return self.source.in_file(self)

    def child(self, key: str | int) -> "Origin":
        """The place of a part that has no position of its own, such as an absent key."""
        return Origin(self.source, (*self.key, key), *self[2:])

    def describe(self) -> str:
        if self.from_shell:
            return f"${self.variable}"
        if self.source is None:
            return "default"
        return f"{self.path}:{self.line}"


class Node(NamedTuple):
    """A value with its origin: a scalar, an `Unseen`, a list of nodes or a dict of nodes."""

    value: Any
    origin: Origin = Origin()
    overrode: "Node | None" = None  # the weaker value that it replaced

    @classmethod
    def from_data(cls, data: Any, origin: Origin) -> "Node":
        """Plain data as nodes that all come from one place."""
        if isinstance(data, dict):
            table = {}
            for key, child in data.items():
                table[str(key)] = cls.from_data(child, origin.child(str(key)))
            return cls(table, origin)
        if isinstance(data, list | tuple):
            items = [cls.from_data(item, origin.child(index)) for index, item in enumerate(data)]
            return cls(items, origin)
        return cls(data, origin)

    @property
    def table(self) -> Mapping[str, "Node"]:
        """The entries of a table. Anything else has none."""
        if isinstance(self.value, dict):
            return self.value
        return {}

    @property
    def items(self) -> list["Node"]:
        """The entries of a list. Anything else has none."""
        if isinstance(self.value, list):
            return self.value
        return []

    @property
    def text(self) -> str:
        """The value if it is text. Otherwise it is empty."""
        if isinstance(self.value, str):
            return self.value
        return ""

    @property
    def unseen(self) -> bool:
        return isinstance(self.value, Unseen)

    @property
    def as_typed(self) -> str:
        """The text, or the `[word]` or `{word}` that YAML took for a collection."""
        if len(self.items) == 1 and self.items[0].text:
            return f"[{self.items[0].text}]"
        if len(self.table) == 1:
            ((key, child),) = self.table.items()
            if child.value is None:
                return "{" + key + "}"
        return self.text

    def get(self, *keys: str) -> "Node | None":
        """The node at a path of keys. None if it is absent."""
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
            if isinstance(node.value, dict) and key in node.value:
                node = node.value[key]
            else:
                node = Node(None, node.origin.child(key))
        return node

    def child(self, key: str | int) -> "Node":
        """Like `at`, for one key of a table or one index of a list."""
        if isinstance(key, int) and key < len(self.items):
            return self.items[key]
        return self.at(str(key))

    def descendant(self, path: Iterable[str | int]) -> "Node":
        """Like `at`, for a path of keys and indexes."""
        node = self
        for key in path:
            node = node.child(key)
        return node

    def to_python(self) -> Any:
        """Plain data, without origins."""
        if isinstance(self.value, dict):
            return {key: child.to_python() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.to_python() for child in self.value]
        return self.value

    def leaves(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Node"]]:
        """Everything below this node that is not a table with keys. A list is one leaf."""
        if not self.table:
            yield path, self
        for key, child in self.table.items():
            if isinstance(child.value, dict):
                yield from child.leaves((*path, key))
            else:
                yield (*path, key), child

    def scalars(self) -> list["Node"]:
        """Everything below this node that is no table and no list, in no particular order."""
        found = []
        pending = [self]
        while pending:
            node = pending.pop()
            if isinstance(node.value, dict):
                pending += node.value.values()
            elif isinstance(node.value, list):
                pending += node.value
            else:
                found.append(node)
        return found

    def mapped(self, change: Callable[["Node"], "Node"]) -> "Node":
        """The same tables and lists, with every scalar in them changed."""
        if isinstance(self.value, dict):
            table = {key: child.mapped(change) for key, child in self.value.items()}
            return Node(table, self.origin, self.overrode)
        if isinstance(self.value, list):
            return Node([item.mapped(change) for item in self.value], self.origin, self.overrode)
        return change(self)

    def overriding(self, weaker: "Node | None") -> "Node":
        """This value, replacing another whole."""
        if weaker is None or weaker.origin == self.origin:
            return self
        if self.overrode is not None:
            weaker = self.overrode.overriding(weaker)
        return Node(self.value, self.origin, weaker)

    def merged_over(self, weaker: "Node | None") -> "Node":
        """This value over another: tables merge key by key, and anything else replaces."""
        if weaker is None or not (isinstance(self.value, dict) and isinstance(weaker.value, dict)):
            return self.overriding(weaker)
        merged = dict(weaker.value)
        for key, child in self.value.items():
            merged[key] = child.merged_over(weaker.value.get(key))
        return Node(merged, self.origin)
