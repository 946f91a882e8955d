"""The data that a file should hold after a fix, worked out without looking at its text."""

from collections.abc import Sequence
from typing import Any

from prodgate.fixes.routes import Route
from prodgate.model import Change, DeleteKey, KeyPath, MoveKey, Node, RenameKey, SetValue


def expected_data(root: Node, changes: Sequence[tuple[Route, Change]]) -> Any:
    data = root.to_python()
    for route, change in changes:
        match change:
            case SetValue(_, value):
                _put(data, route.path, value)
            case DeleteKey():
                _put(data, route.path, None)
            case RenameKey(_, name):
                _move(data, route, (*route.path[:-1], name))
            case MoveKey(_, path):
                _move(data, route, tuple(path))
    return comparable(data)


def comparable(data: Any) -> Any:
    """The data without nulls and empty containers, which come and go with a table's last key."""
    if isinstance(data, dict):
        table = {}
        for key, value in data.items():
            if (kept := comparable(value)) is not None:
                table[key] = kept
        return table or None
    if isinstance(data, list | tuple):
        return [item for item in map(comparable, data) if item is not None] or None
    if data is None:
        return None
    # As text, `True` differs from 1 and NaN equals itself.
    return repr(data)


def _move(data: Any, route: Route, path: KeyPath) -> None:
    _put(data, route.path, None)
    for inner_path, leaf in route.node.leaves():
        _put(data, (*path, *inner_path), leaf.to_python())


def _put(data: Any, path: KeyPath, value: Any) -> None:
    for key in path[:-1]:
        if isinstance(data, dict) and data.get(key) is None:
            data[key] = {}
        data = data[key]
    data[path[-1]] = value
