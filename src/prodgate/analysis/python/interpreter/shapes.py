"""Tells when values are alike, although their objects are new or their places differ."""

from collections.abc import Iterable
from itertools import islice

from prodgate.analysis.python.interpreter.values import Choice, PythonObject, Reach, Table, Value
from prodgate.model import Unseen

# Values that hold more than this are like no others, and may hold a tool's object.
_MOST_PARTS = 1000
_SCALAR_TYPES = frozenset({str, int, float, bool, type(None)})


class Shape:
    """All that is known of some values, and of whatever they hold."""

    def __init__(self, values: Iterable[Value]) -> None:
        self.reach = Reach.NOTHING  # what code may reach by using them
        self.is_changeable = False
        self.has_text = False
        self._pending = list(values)
        self._seen: set[object] = set()
        parts: list[object] = []
        for value in islice(self._pending, _MOST_PARTS):
            parts.append(self._part(value))
        if len(self._pending) > _MOST_PARTS:
            self.reach = Reach.TOOL
            parts.append(object())
        self.key = tuple(parts)

    def _part(self, value: Value) -> object:
        """Describes the value itself. What it holds is described later."""
        data = value.data
        kind = type(data)
        if value.unset:
            self.reach = max(self.reach, Reach.INPUTS)
        if kind in _SCALAR_TYPES:
            self.has_text = self.has_text or kind is str
            return (data, value.unset)
        if kind is Choice:
            self._pending += data.options
            return (kind, len(data.options), value.inputs)
        if kind is not Table and not isinstance(data, PythonObject):
            self._pending += value.pieces
            return (id(data), len(value.pieces), value.inputs, value.unset)
        if data in self._seen:
            return None
        self._seen.add(data)
        if kind is Table:
            self.is_changeable = True
            self._pending += data.slots.values()
            return (kind, *data.slots)
        self.is_changeable = self.is_changeable or data.is_changeable
        self.reach = max(self.reach, data.reach)
        self._pending += data.contents()
        return data.likeness


def is_vague(result: Value) -> bool:
    """Whether a value may be anything, or may hold anything."""
    for option in result.options:
        data = option.data
        if data is Unseen.COMPUTED or (isinstance(data, PythonObject) and not data.is_never_none):
            return True
        if type(data) is Table and data.is_open and not Shape([option]).has_text:
            return True
    return False
