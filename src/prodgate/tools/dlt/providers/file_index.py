"""An index of the keys in a provider's files. All the runs that read those files share one."""

from collections.abc import Iterator
from functools import cached_property

from prodgate.model import Node
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.facts import Keys
from prodgate.tools.dlt.providers.variable_index import SECTIONS_OF_A_PIPELINE

Leaf = tuple[Keys, Node]


class FileIndex:
    """The merged content of some files, by the parts that dlt's lookup needs."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.keys = set(_keys_below(root))  # at any depth

    @cached_property
    def leaves(self) -> list[Leaf]:
        return list(leaves_of(self.root))

    @cached_property
    def leaves_by_owner(self) -> dict[str, list[Leaf]]:
        """The values for each pipeline, source or destination. The rest are under empty text."""
        groups: dict[str, list[Leaf]] = {}
        for path, node in self.leaves:
            groups.setdefault(_owner_of(path), []).append((path, node))
        return groups

    @cached_property
    def pipelines(self) -> list[str]:
        """The names that stand in front of a section."""
        names = []
        for name, node in self.root.table.items():
            if any(section in node.table for section in SECTIONS_OF_A_PIPELINE):
                names.append(name)
        return names


def leaves_of(root: Node) -> Iterator[Leaf]:
    """Each value that is set, with its path."""
    for path, node in root.leaves():
        if path and node.value not in (None, {}):
            yield tuple(map(str, path)), node


def _owner_of(path: Keys) -> str:
    # This may be a dotted key that has landed in the table above it.
    if any(key in fields.TOP_LEVEL for key in path[2:-1]):
        return ""
    if len(path) > 1 and path[0] not in fields.TOP_LEVEL:
        return path[0].lower()
    if len(path) > 2 and path[0] in ("pipelines", *SECTIONS_OF_A_PIPELINE):
        return path[1].lower()
    return ""


def _keys_below(node: Node) -> Iterator[str]:
    for key, child in node.table.items():
        yield key
        yield from _keys_below(child)
