"""The values of a profile as `show` prints them."""

from collections.abc import Iterable, Mapping

from prodgate.model import Node
from prodgate.tools.dlt.facts import Keys
from prodgate.tools.dlt.resolve.records import ReceivedValues, Sharing


def shown_values(written: Node, received: Iterable[ReceivedValues]) -> Node:
    """Everything that the files say, under what each pipeline, destination and source gets."""
    return _overlay(written, _tables_by_path(received))


def _tables_by_path(received: Iterable[ReceivedValues]) -> dict[Keys, Node]:
    tables: dict[Keys, Node] = {}
    variants: dict[Keys, set[str]] = {}
    for path, table, origin, sharing in received:
        if sharing is not Sharing.NUMBER:
            shared = tables.setdefault(path, Node({}, origin)).value
            for key, node in table.items():
                if key not in shared or sharing is Sharing.KEEP_LAST:
                    shared[key] = node
            continue
        own = Node(dict(table), origin)
        seen = variants.setdefault(path, set())
        content = repr(own.to_python())
        if content in seen:
            continue
        seen.add(content)
        if len(seen) > 1:
            path = (*path[:-1], f"{path[-1]}#{len(seen)}")
        tables[path] = own
    return tables


def _overlay(written: Node, tables: Mapping[Keys, Node]) -> Node:
    result = dict(written.table)
    by_first_key: dict[str, dict[Keys, Node]] = {}
    for path, table in tables.items():
        if path:
            by_first_key.setdefault(path[0], {})[path[1:]] = table
        else:
            result.update(table.table)
    for key, below in by_first_key.items():
        first_table = next(iter(below.values()))
        result[key] = _overlay(result.get(key, Node({}, first_table.origin)), below)
    return Node(result, written.origin)
