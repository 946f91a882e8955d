"""Finds, once for all targets and from their text alone, the files that may use a wrong name."""

from collections import Counter
from functools import cached_property

from prodgate.model import Node
from prodgate.tools.dbt.code.outline import Link, Outline
from prodgate.tools.dbt.library import built_in
from prodgate.tools.dbt.names.graph import Graph
from prodgate.tools.dbt.names.index import Names
from prodgate.tools.dbt.names.resources import Resource

_KEYWORDS = frozenset(
    {"if", "elif", "else", "in", "and", "or", "not", "is", "do", "set", "call", "caller", "loop"}
    | {"kwargs", "varargs", "for"}
)


class Suspects:
    """Evaluating a file is slow, so it is kept for those that are listed here."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.graph = Graph(names, names.project.written)
        self._absent_calls: dict[str, bool] = {}
        self._links: dict[Link, bool] = {}

    @cached_property
    def macros(self) -> set[str]:
        index = self.names.index
        outlines = index.macros.items()
        return index.callers({name for name, macro in outlines if self._is_odd(macro.outline)})

    @cached_property
    def resources(self) -> list[Resource]:
        """Those that call such a macro come last, as thousands may call the same one."""
        direct, indirect = [], []
        for resource in self.names.own.all:
            outline = resource.outline
            if outline is None:
                continue
            if self._is_odd(outline):
                direct.append(resource)
            elif not outline.calls.isdisjoint(self.macros):
                indirect.append(resource)
        direct.sort(key=self._links_only_to_known_names)
        return [*direct, *indirect]

    @cached_property
    def by_config(self) -> dict[tuple[str, str], list[tuple[Resource, Node]]]:
        """The models by each value of a config that must name something."""
        found: dict[tuple[str, str], list[tuple[Resource, Node]]] = {}
        for resource in self.names.own.all:
            if resource.kind != "model":
                continue
            values = {key: self.graph.config(resource, key) for key in ("materialized", "group")}
            if values["materialized"].value == "incremental":
                values["incremental_strategy"] = self.graph.config(resource, "incremental_strategy")
            for key, node in values.items():
                if node.text:
                    found.setdefault((key, node.text), []).append((resource, node))
        return found

    @cached_property
    def repeated_keywords(self) -> list[tuple[Resource, str]]:
        found = []
        for resource in self.names.own.all:
            outline = resource.outline
            if outline and outline.configs and len(dict(outline.configs)) < len(outline.configs):
                counts = Counter(keyword for keyword, _ in outline.configs)
                found += [(resource, keyword) for keyword in counts if counts[keyword] > 1]
        return found

    def may_be_wrong(self, outline: Outline) -> bool:
        return self._is_odd(outline) or not outline.calls.isdisjoint(self.macros)

    def _links_only_to_known_names(self, resource: Resource) -> bool:
        links = self.names.index.outlines[resource.file].links
        return not any(map(self.names.absent_link, links))

    def _is_odd(self, outline: Outline) -> bool:
        if any(map(self._is_odd_link, outline.links)):
            return True
        return self.has_odd_call(outline)

    def has_odd_call(self, outline: Outline) -> bool:
        return any(self._is_absent(call) and outline.is_free(call) for call in outline.dotted_calls)

    def _is_odd_link(self, link: Link) -> bool:
        if link not in self._links:
            found = self.names.find(link)
            if found:
                self._links[link] = not self.graph.any_enabled(found)
            else:
                self._links[link] = self.names.absent_link(link) is not None
        return self._links[link]

    def _is_absent(self, call: str) -> bool:
        if call not in self._absent_calls:
            first = call.partition(".")[0]
            is_syntax = not first.isidentifier() or first in _KEYWORDS
            if is_syntax or call in built_in("filters"):
                self._absent_calls[call] = False
            else:
                self._absent_calls[call] = self.names.absent_call(call) is not None
        return self._absent_calls[call]
