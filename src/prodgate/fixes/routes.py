"""Finds a value in a tree of tables and lists."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.model import KeyPath, Node, Origin, Span


class Route(NamedTuple):
    """The nodes from a document's root toward a path. They stop short if a key is absent."""

    path: KeyPath
    nodes: tuple[Node, ...]

    @property
    def node(self) -> Node:
        """The value at the path, or else its nearest existing parent."""
        return self.nodes[-1]

    @property
    def absent_keys(self) -> KeyPath:
        return self.path[len(self.nodes) - 1 :]

    @property
    def parent(self) -> "Route":
        return Route(self.path[:-1], self.nodes[: len(self.path)])

    def toward(self, path: KeyPath) -> "Route":
        """The route to another path of the same root."""
        return follow(self.nodes[0], path)


def follow(root: Node, path: KeyPath) -> Route:
    nodes = [root]
    for key in path:
        node = nodes[-1]
        if isinstance(key, str) and key in node.table:
            nodes.append(node.table[key])
        elif isinstance(key, int) and 0 <= key < len(node.items):
            nodes.append(node.items[key])
        else:
            break
    return Route(path, tuple(nodes))


class RouteFinder:
    """Finds the route to an origin that was made by another parse of the same text."""

    def __init__(self, document: Document) -> None:
        self.roots: Sequence[Node] = document.roots
        if not document.roots and document.root is not None:
            self.roots = [document.root]

    def find(self, at: Origin) -> Route | None:
        """None if the origin is no node of the tree, such as a word inside a string."""
        route = self._by_span.get(_identifying_span(at))
        if route is None:
            if len(self.roots) == 1 and not at.end:
                # The origin of a whole file has no position.
                absent = follow(self.roots[0], at.key)
                if absent.node is self.roots[0]:
                    return absent
            return None
        by_key = route.toward(at.key)
        if _identifying_span(by_key.node.origin) == _identifying_span(at):
            return by_key
        # A tool may give a value a key of its own, such as the name of the variable that it is.
        if at.key[-1:] == route.path[-1:] or (at.variable,) == route.path[-1:]:
            return route
        return None

    @cached_property
    def _by_span(self) -> dict[Span, Route]:
        routes: dict[Span, Route] = {}
        for root in self.roots:
            for route in _routes_below(Route((), (root,))):
                routes.setdefault(_identifying_span(route.node.origin), route)
        return routes


def _identifying_span(origin: Origin) -> Span:
    if origin.name_end:
        return origin.name_start, origin.name_end
    return origin.start, origin.end


def _routes_below(route: Route) -> Iterator[Route]:
    yield route
    node = route.node
    children: list[tuple[str | int, Node]] = [*node.table.items(), *enumerate(node.items)]
    for key, child in children:
        yield from _routes_below(Route((*route.path, key), (*route.nodes, child)))
