"""Works out the set of resources that a selection gives."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from prodgate.arguments import MANY
from prodgate.tools.dbt.names.graph import Graph
from prodgate.tools.dbt.names.methods import matches
from prodgate.tools.dbt.names.resources import Resource
from prodgate.tools.dbt.names.selectors import Criterion, Spec

TESTS = ("test", "unit_test")
_Edges = Mapping[Resource, Sequence[Resource]]


class _UndecidedError(Exception):
    """The selection depends on something that is not known."""


def select(graph: Graph, spec: Spec, *, with_tests: bool) -> set[Resource] | None:
    """None if it is not known. Without `with_tests`, the tests in it are not to be relied on."""
    if graph.names.doubt is not None:
        return None
    try:
        return _Selector(graph, with_tests).select(spec)
    except _UndecidedError:
        return None


class _Selector:
    """Follows dbt's own steps, with the tests of each selected resource added at once."""

    def __init__(self, graph: Graph, with_tests: bool) -> None:
        self._graph = graph
        self._with_tests = with_tests

    def select(self, spec: Spec) -> set[Resource]:
        if isinstance(spec, Criterion):
            return self._select_one(spec)
        first, *others = [self.select(part) for part in spec.parts] or [set()]
        if spec.operator == "union":
            return first.union(*others)
        if spec.operator == "intersection":
            return first.intersection(*others)
        return first.difference(*others)

    def _select_one(self, criterion: Criterion) -> set[Resource]:
        matched = set()
        for resource in self._graph.names.resources:
            answer = matches(self._graph, criterion, resource)
            if answer is not False and _known(self._graph.is_enabled(resource)) and _known(answer):
                matched.add(resource)
        selected = set(matched)
        if criterion.parents:
            selected |= _reached(matched, self._parents, criterion.parents)
        if criterion.children:
            selected |= _reached(matched, self._children, criterion.children)
        if criterion.parents_of_children:
            selected |= _reached(matched, self._children, MANY)
            selected |= _reached(selected, self._parents, MANY)
        if self._with_tests:
            if not criterion.is_eager:
                raise _UndecidedError
            selected |= {one for one in _reached(selected, self._children, 1) if one.kind in TESTS}
        return selected

    @cached_property
    def _parents(self) -> _Edges:
        graph = self._graph
        parents: dict[Resource, list[Resource]] = {}
        for resource in graph.names.resources:
            if not _known(graph.is_enabled(resource)):
                continue
            links = graph.links(resource)
            if links is None or resource.kind == "unread":
                raise _UndecidedError
            parents[resource] = []
            for link in links:
                found = [one for one in graph.names.find(link) if graph.is_enabled(one)]
                if len(found) != 1:
                    raise _UndecidedError
                parents[resource] += found
        return parents

    @cached_property
    def _children(self) -> _Edges:
        children: dict[Resource, list[Resource]] = {}
        for child, parents in self._parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(child)
        return children


def _known(answer: bool | None) -> bool:
    if answer is None:
        raise _UndecidedError
    return answer


def _reached(start: set[Resource], edges: _Edges, generations: int) -> set[Resource]:
    reached: set[Resource] = set()
    layer = start
    while layer and generations:
        layer = {other for one in layer for other in edges.get(one, ())} - reached
        reached |= layer
        generations -= 1
    return reached
