"""How a rule describes a repair. It names values; `prodgate.fixes` works out the text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from prodgate.model.values import KeyPath, Origin


class RenameKey(NamedTuple):
    """Gives another name to the key or variable of the value at an origin."""

    at: Origin
    name: str


class MoveKey(NamedTuple):
    """Moves the value or table at an origin to another path in the same file."""

    at: Origin
    path: KeyPath


class SetValue(NamedTuple):
    """Replaces the value at an origin with plain data, or adds its key if that is absent."""

    at: Origin
    value: Any


class DeleteKey(NamedTuple):
    """Deletes the key, table or list entry at an origin."""

    at: Origin


class ReplaceText(NamedTuple):
    """Replaces exactly the span of an origin, such as a comment or one word of a value."""

    at: Origin
    text: str


class AppendLine(NamedTuple):
    """Adds a line at the end of a file, which is created if it is absent."""

    path: str
    line: str


Change = RenameKey | MoveKey | SetValue | DeleteKey | ReplaceText | AppendLine


class Fix(NamedTuple):
    """A repair. It is `safe` unless it guesses at intent, or changes what production does."""

    title: str
    changes: Sequence[Change]
    safe: bool = False
