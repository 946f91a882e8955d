"""Checks the names in property files, and finds the tests that dbt would silently drop."""

import re
from collections.abc import Iterator

from prodgate.model import Fault, Node, closest
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.functions import TEST_PREFIX
from prodgate.tools.dbt.names.generic_tests import TESTS_KEYS, GenericTest
from prodgate.tools.dbt.names.graph import Graph
from prodgate.tools.dbt.names.index import Names
from prodgate.tools.dbt.names.references import References
from prodgate.tools.dbt.names.resources import Resource, name_of

_NEEDED_ARGUMENTS = {"accepted_values": ("values",), "relationships": ("to", "field")}
_DOC = re.compile(r"""\{\{-?\s*doc\(\s*["'](\w+)["']\s*\)""")


def property_faults(graph: Graph, references: References) -> Iterator[Fault]:
    names = graph.names
    undescribed = [name for name, found in names.refable.items() if not found[0].entry]
    for kind, entry in names.own.undescribed:
        name = name_of(entry)
        if name and name not in names.refable and "{" not in name:
            absence = names.absence(kind, name, undescribed, names.doubt)
            for fault in references.absent(absence, entry.at("name").origin):
                yield fault._replace(kind=Flaw.UNUSED_PROPERTIES)
    for entry, first in names.own.redescribed:
        origin, related = entry.at("name").origin, first.at("name").origin
        if all(map(graph.is_enabled, names.refable.get(name_of(entry), ()))):
            yield Fault(Flaw.REPEATED_NAME, origin, [name_of(entry), "entries"], related=related)
    yield from _repeated_resources(graph)
    for resource in names.own.all:
        if resource.test is not None:
            yield from _test_faults(names, resource, resource.test, references)
        elif resource.entry is not None:
            yield from _misspelt_keys(resource.entry)
            for fault in _entry_faults(names, resource, resource.entry, references):
                yield from references.when_parsed(resource, fault)


def _repeated_resources(graph: Graph) -> Iterator[Fault]:
    first: dict[tuple[str, ...], Resource] = {}
    for resource in graph.names.own.all:
        key: tuple[str, ...] = (resource.name, resource.version)
        if resource.kind == "source":
            key = ("source", *resource.fqn[-2:])
        elif resource not in graph.names.refable.get(resource.name, ()):
            continue
        other = first.setdefault(key, resource)
        if other is resource or not graph.is_enabled(resource):
            continue
        if graph.is_enabled(other) and not _overrides(resource) and not _overrides(other):
            origin, related = resource.origin, other.origin
            yield Fault(Flaw.REPEATED_NAME, origin, [resource.name, "definitions"], related=related)
        first[key] = resource


def _overrides(resource: Resource) -> bool:
    """A source that overrides one of a package defines nothing itself."""
    source = resource.origin.source
    return resource.kind == "source" and source is not None and "overrides" in source.text


def _entry_faults(
    names: Names, resource: Resource, entry: Node, references: References
) -> Iterator[Fault]:
    for link in resource.links or ():
        for fault in references.link_faults(link):
            if resource.kind != "unit_test" or fault.kind is not Flaw.DISABLED_NAME:
                yield fault
    for holder in (entry, *entry.at("columns").items):
        description = holder.at("description")
        for name in _DOC.findall(description.text):
            absence = names.absence("docs block", name, names.docs, names.doubt)
            yield from references.absent(absence, description.origin)


def _misspelt_keys(entry: Node) -> Iterator[Fault]:
    """A list under a key that dbt does not know, such as `test` or `column`."""
    for holder in (entry, *entry.at("columns").items):
        known = [*TESTS_KEYS, "columns"]
        for key, node in holder.table.items():
            if node.items and key not in known and closest(key, known):
                yield Fault(
                    Flaw.MISSPELT_TESTS_KEY, node.origin.of_name, [key], meant=closest(key, known)
                )


def _test_faults(
    names: Names, resource: Resource, test: GenericTest, references: References
) -> Iterator[Fault]:
    if not test.name:
        yield Fault(Flaw.MALFORMED_TEST, test.origin)
        return
    for link in (resource.links or [])[1:]:
        for fault in references.absent(names.absent_link(link), link.origin):
            yield from references.when_parsed(resource, fault._replace(kind=Flaw.DROPPED_TEST))
    absence = names.absent_macro("generic test", test.name, TEST_PREFIX)
    for fault in references.absent(absence, test.origin):
        yield from references.when_run(resource, fault)
    if not names.index.has_macro(test.macro):
        for argument in _NEEDED_ARGUMENTS.get(test.name, ()):
            if argument not in test.arguments:
                fault = Fault(Flaw.MISSING_TEST_ARGUMENT, test.origin, [argument, test.name])
                yield from references.when_run(resource, fault)
