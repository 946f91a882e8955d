"""Text that remembers where each part was written, and which parts are out of sight."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from prodgate.model import Node, Origin, Source, Unseen

# The character that stands for a part which is out of sight.
HOLE = "\ufffc"
# Variables that each repeat the one before could otherwise double in length without end.
MAX_LENGTH = 200_000

_TOKEN = re.compile(r"\w+|\W")
_MAX_GAP = 200
_IS_DEFAULT = attrgetter("is_default")


class Piece(NamedTuple):
    """A part of a text, and its span in a file."""

    text: str
    source: Source | None = None
    start: int = 0
    end: int = 0
    unseen: Unseen | None = None
    secret: str | None = None  # the name of the secret that fills it
    is_default: bool = False  # the person who starts the job may choose something else

    def part(self, start: int, end: int) -> "Piece":
        text, source, first, last, unseen, secret, is_default = self
        if last - first == len(text):
            first, last = first + start, first + end
        return Piece(text[start:end], source, first, last, unseen, secret, is_default)

    def placed_at(self, origin: Origin) -> "Piece":
        text, _, _, _, unseen, secret, is_default = self
        return Piece(text, origin.source, origin.start, origin.end, unseen, secret, is_default)


class Text:
    """A sequence of pieces. `value` has a `HOLE` for each one that is out of sight."""

    __slots__ = ("_starts", "pieces", "value")

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = tuple(pieces)
        if len(self.pieces) == 1:
            self.value = self.pieces[0].text
        else:
            self.value = "".join([piece.text for piece in self.pieces])
        self._starts: list[int] = []

    @classmethod
    def plain(cls, text: str) -> "Text":
        return cls([Piece(text)])

    @classmethod
    def known(cls, text: str | None) -> "Text":
        """Plain text, or else text that is out of sight."""
        if text is None:
            return COMPUTED
        return cls.plain(text)

    @classmethod
    def declared(cls, secret: str | None = None) -> "Text":
        return cls([Piece(HOLE, unseen=Unseen.DECLARED, secret=secret)])

    @classmethod
    def of_source(cls, source: Source) -> "Text":
        return cls([Piece(source.text, source, 0, len(source.text))])

    @classmethod
    def of_node(cls, node: Node) -> "Text":
        """A scalar as a platform passes it on: always as text."""
        if node.value is Unseen.DECLARED:
            return cls.declared().placed_at(node.origin)
        if node.unseen or isinstance(node.value, dict | list):
            return COMPUTED.placed_at(node.origin)
        if isinstance(node.value, str):
            return cls(_aligned(node.value, node.origin))
        if node.value is None:
            return cls.plain("").placed_at(node.origin)
        return cls.plain(str(node.value).lower()).placed_at(node.origin)

    @classmethod
    def join(cls, parts: Iterable["Text"], separator: str = "") -> "Text":
        pieces: list[Piece] = []
        length = 0
        for index, part in enumerate(parts):
            if separator and index:
                pieces.append(Piece(separator))
            pieces += part.pieces
            length += len(part.value)
            if length > MAX_LENGTH or len(pieces) > MAX_LENGTH:
                return COMPUTED
        return cls(pieces)

    @property
    def is_known(self) -> bool:
        return HOLE not in self.value

    @property
    def is_certain(self) -> bool:
        """Whether it is known, and the same each time that the job runs."""
        return HOLE not in self.value and not any(map(_IS_DEFAULT, self.pieces))

    @property
    def is_optional_input(self) -> bool:
        """Whether it is empty unless the person who starts the job fills it in."""
        return self.value == HOLE and all(piece.is_default for piece in self.pieces)

    @property
    def content(self) -> str | Unseen:
        """What a `Node` holds for this text."""
        if self.is_known:
            return self.value
        if any(piece.unseen is Unseen.COMPUTED for piece in self.pieces):
            return Unseen.COMPUTED
        return Unseen.DECLARED

    @property
    def secret(self) -> str | None:
        """The secret that is the whole of this text."""
        if self.value != HOLE:
            return None
        return next(piece.secret for piece in self.pieces if piece.text)

    @property
    def origin(self) -> Origin:
        placed = [piece for piece in self.pieces if piece.source]
        if not placed:
            return Origin()
        first, last = placed[0], placed[-1]
        if last.source is not first.source or last.end < first.start:
            last = first
        return Origin(first.source, (), first.start, last.end)

    def to_node(self) -> Node:
        return Node(self.content, self.origin)

    def placed_at(self, origin: Origin) -> "Text":
        """The same text, located where it is used instead of where it was written."""
        if self.is_certain:
            return Text([Piece(self.value, origin.source, origin.start, origin.end)])
        return Text([piece.placed_at(origin) for piece in self.pieces])

    def as_default(self) -> "Text":
        return Text([piece._replace(is_default=True) for piece in self.pieces])

    def slice(self, start: int, end: int | None = None) -> "Text":
        if end is None or end > len(self.value):
            end = len(self.value)
        if start >= end:
            return EMPTY
        if end - start == len(self.value):
            return self
        if len(self.pieces) == 1:
            return Text([self.pieces[0].part(start, end)])
        if not self._starts:
            self._starts = [0, *accumulate(len(piece.text) for piece in self.pieces)]
        pieces = []
        index = bisect_right(self._starts, start) - 1
        offset = self._starts[index]
        if end <= self._starts[index + 1]:
            return Text([self.pieces[index].part(start - offset, end - offset)])
        while self._starts[index] < end:
            piece, offset = self.pieces[index], self._starts[index]
            pieces.append(piece.part(max(start - offset, 0), min(end - offset, len(piece.text))))
            index += 1
        return Text(pieces)

    def split(self, item: str = r"\S+") -> list["Text"]:
        """The parts that match a pattern: by default, the words."""
        return [self.slice(*match.span()) for match in re.finditer(item, self.value)]

    def strip(self) -> "Text":
        start = len(self.value) - len(self.value.lstrip())
        return self.slice(start, len(self.value.rstrip()))

    def partition(self, separator: str) -> tuple["Text", "Text | None"]:
        """What precedes a separator, and what follows it. The latter is None if it is absent."""
        index = self.value.find(separator)
        if index < 0:
            return self, None
        return self.slice(0, index), self.slice(index + len(separator))

    def substitute(self, pattern: str, replace: Callable[[re.Match[str]], "Text"]) -> "Text":
        """Like `re.sub`. Each replacement is located at what it replaces."""
        parts = []
        position = 0
        for match in re.finditer(pattern, self.value):
            parts.append(self.slice(position, match.start()))
            parts.append(replace(match).placed_at(self.slice(*match.span()).origin))
            position = match.end()
        if not parts:
            return self
        return Text.join([*parts, self.slice(position)])

    def without(self, pattern: str) -> "Text":
        return self.substitute(pattern, lambda _: EMPTY)


EMPTY = Text()
COMPUTED = Text([Piece(HOLE, unseen=Unseen.COMPUTED)])


def first_or(words: Sequence[Text], default: Text) -> Text:
    if not words:
        return default
    return words[0]


def _aligned(value: str, origin: Origin) -> list[Piece]:
    """Finds a parsed value in its file, where it may be indented, quoted, escaped or folded."""
    source = origin.source
    if source is None or not value or source.text.startswith("*", origin.start):
        return [Piece(value, source, origin.start, origin.end)]
    pieces = []
    position = origin.start
    for line in value.splitlines(keepends=True):
        parts = [line]
        if source.text.find(line, position, min(origin.end, position + len(line) + _MAX_GAP)) < 0:
            parts = _TOKEN.findall(line)
        for part in parts:
            limit = min(origin.end, position + len(part) + _MAX_GAP)
            found = source.text.find(part, position, limit)
            # A line end or a space may be written as an escape, or come from folding.
            if found < 0 or (part.isspace() and len(parts) > 1 and found != position):
                pieces.append(Piece(part, source, position, position))
            else:
                position = found + len(part)
                pieces.append(Piece(part, source, found, position))
    return pieces
