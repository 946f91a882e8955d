"""Graphs of names, each with the names that it depends on."""

from collections.abc import Collection, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

Graph = Mapping[str, Collection[str]]


def find_cycle(graph: Graph) -> list[str]:
    """One cycle, with its first name also at its end. It is empty if there is none."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def reachable(graph: Graph, starts: Iterable[str]) -> set[str]:
    """Some names, and everything that they depend on."""
    found = set(starts)
    pending = list(found)
    while pending:
        for name in graph.get(pending.pop(), ()):
            if name not in found:
                found.add(name)
                pending.append(name)
    return found


def reverse(graph: Graph) -> Graph:
    reversed_graph: dict[str, list[str]] = {}
    for name, parents in graph.items():
        for parent in parents:
            reversed_graph.setdefault(parent, []).append(name)
    return reversed_graph
