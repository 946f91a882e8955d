"""Checks the names in property files, and finds the tests that dbt would silently drop."""

import re
from collections.abc import Iterator
from functools import cache

from prodgate.model import Fault, Node, closest
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.functions import TEST_PREFIX
from prodgate.tools.dbt.names.generic_tests import TESTS_KEYS, GenericTest
from prodgate.tools.dbt.names.graph import Graph
from prodgate.tools.dbt.names.index import Names
from prodgate.tools.dbt.names.references import References
from prodgate.tools.dbt.names.resources import Resource, name_of

_NEEDED_ARGUMENTS = {
    "accepted_values": ("column_name", "values"),
    "not_null": ("column_name",),
    "relationships": ("column_name", "to", "field"),
    "unique": ("column_name",),
}
_SECTIONS = ("models", "seeds", "snapshots", "sources")
# With one of these, a model and a seed of one name may write to different tables.
_PLACING_CONFIGS = ("alias", "database", "dataset", "project", "schema", "target_schema")
_meant_key = cache(closest)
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
    yield from _repeated_resources(graph)
    yield from names.index.repeated_macros
    for file in names.index.property_files:
        root = names.index.properties(file)
        yield from _key_faults(root, tuple(key for key in _SECTIONS if key not in root.table), 0.8)
    for resource in names.own.all:
        if resource.test is not None:
            yield from _test_faults(names, resource, resource.test, references)
        elif resource.entry is not None:
            for holder in (resource.entry, *resource.entry.at("columns").items):
                yield from _key_faults(holder, (*TESTS_KEYS, "columns"), 0.72)
            for fault in _entry_faults(names, resource, resource.entry, references):
                yield from references.when_parsed(resource, fault)


def _repeated_resources(graph: Graph) -> Iterator[Fault]:
    names = graph.names
    for entry, earlier in names.own.redescribed:
        origin, related = entry.at("name").origin, earlier.at("name").origin
        if all(map(graph.is_enabled, names.refable.get(name_of(entry), ()))):
            yield Fault(Flaw.REPEATED_NAME, origin, [name_of(entry), "entries"], related=related)
    first: dict[tuple[str, ...], Resource] = {}
    for resource in names.own.all:
        key: tuple[str, ...] = (resource.name, resource.version)
        if resource.kind == "source":
            key = ("source", *resource.fqn[-2:])
        elif resource not in names.refable.get(resource.name, ()):
            continue
        other = first.setdefault(key, resource)
        if other is resource or not graph.is_enabled(resource):
            continue
        if graph.is_enabled(other) and _collide(graph, resource, other):
            origin, related = resource.origin, other.origin
            yield Fault(Flaw.REPEATED_NAME, origin, [resource.name, "definitions"], related=related)
        first[key] = resource


def _collide(graph: Graph, *pair: Resource) -> bool:
    """Whether dbt is sure to refuse two enabled resources of one name."""
    if pair[0].kind == "source":
        # A source that overrides one of a package defines nothing itself.
        files = graph.names.project.files
        return not any("overrides" in files.text(one.file.path) for one in pair)
    if pair[0].kind == pair[1].kind:
        return True
    is_placed = any(graph.configs(one, key) for one in pair for key in _PLACING_CONFIGS)
    return not is_placed and not graph.names.index.has_naming_macro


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


def _key_faults(table: Node, known: tuple[str, ...], cutoff: float) -> Iterator[Fault]:
    """A list under a key that dbt does not know, such as `test`, and tests that are no list."""
    for key, node in table.table.items():
        if key in known and key in TESTS_KEYS and (node.table or node.text.isidentifier()):
            yield Fault(Flaw.TESTS_NOT_LISTED, node.origin, [key])
        elif node.items and key not in known and (meant := _meant_key(key, known, cutoff)):
            yield Fault(Flaw.MISSPELT_TESTS_KEY, node.origin.of_name, [key], meant=meant)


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
    if absence is not None and re.fullmatch(r"\w+(?:[ -]\w+)+", test.origin.written):
        # dbt reads only the first word of `not null`, but all of it is to be corrected.
        absence = names.absent_macro("generic test", test.origin.written, TEST_PREFIX)
    for fault in references.absent(absence, test.origin):
        yield from references.when_run(resource, fault)
    if test.macro not in names.index.macros:
        for argument in _NEEDED_ARGUMENTS.get(test.name, ()):
            if argument not in test.arguments:
                fault = Fault(Flaw.MISSING_TEST_ARGUMENT, test.origin, [argument, test.name])
                yield from references.when_run(resource, fault)
