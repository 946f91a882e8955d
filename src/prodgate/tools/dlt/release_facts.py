"""The facts that follow from which release of dlt, and which other packages, a project has."""

from collections.abc import Iterator, Sequence

from prodgate import schema_validation
from prodgate.analysis.python.facts import PackageImport
from prodgate.model import Doubt, Fact, Facts, Node, Unknown, Unseen
from prodgate.model.packages import PackageNeed
from prodgate.tools.dlt import package_needs
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.facts import DestinationInUse, LoadRoute, SourceInUse
from prodgate.tools.dlt.table_hints import merges_into_files, table_hint_faults
from prodgate.tools.dlt.versions import DltRelease
from prodgate.tools.protocol import ProfileRequest
from prodgate.workspace.dependencies import ToolPackage, import_needs, missing_packages

# The functions that add a `type` to a part of the `rest_api` configuration, by that part's key.
_REGISTERED_BY = {"paginator": "register_paginator", "auth": "register_auth"}


def release_facts(
    request: ProfileRequest, root: str, release: DltRelease, usage: CodeUsage, facts: Sequence[Fact]
) -> list[Fact]:
    """`facts` are those of the resolved profile."""
    if release.uncovered:
        return [release.uncovered]
    return [
        *_rest_api_faults(release, usage),
        *table_hint_faults(release, usage.table_hints),
        *merges_into_files(usage, Facts(facts)(LoadRoute)),
        *_missing_packages(request, root, release, usage, facts),
    ]


def _rest_api_faults(release: DltRelease, usage: CodeUsage) -> Iterator[Fact]:
    functions = {name.rpartition(".")[2] for name, _ in usage.library_names}
    extended = {key for key, function in _REGISTERED_BY.items() if function in functions}
    for rest_api in usage.rest_apis:
        config = _checkable(rest_api, extended)
        yield from schema_validation.check(config, release.rest_api_schema())


def _checkable(node: Node, extended_keys: set[str]) -> Node:
    """The configuration, with the parts that dlt's own types cannot judge marked as unseen.

    A None may stand for an unset variable, which has its own finding.
    """
    if node.value is None:
        return Node(Unseen.COMPUTED, node.origin)
    if node.items:
        return Node([_checkable(item, extended_keys) for item in node.items], node.origin)
    if not node.table:
        return node
    table = {}
    for key, child in node.table.items():
        if key in extended_keys:
            table[key] = Node(Unseen.COMPUTED, child.origin)
        else:
            table[key] = _checkable(child, extended_keys)
    return Node(table, node.origin)


def _missing_packages(
    request: ProfileRequest, root: str, release: DltRelease, usage: CodeUsage, facts: Sequence[Fact]
) -> Sequence[Fact]:
    snapshot = request.files.snapshot
    by_type = Facts(facts)
    needs = [package_needs.with_extra(need, release) for need in _needs_of_dlt(usage, by_type)]
    tool = ToolPackage("dlt", release.dependencies())
    if request.run and request.run.installs:
        imports = [(fact.module, fact.origin) for fact in by_type(PackageImport)]
        needs += import_needs(snapshot, imports)
        return missing_packages(snapshot, root, request.run, tool, needs)
    if request.live or not request.production or not needs:
        return []
    missing = []
    for fact in missing_packages(snapshot, root, None, tool, needs):
        doubt = Doubt(Unknown.PACKAGES, fact.tool_line, "production may install more than this")
        missing.append(fact._replace(origin=fact.tool_line, doubt=doubt))
    return missing


def _needs_of_dlt(usage: CodeUsage, facts: Facts) -> Iterator[PackageNeed]:
    for destination in facts(DestinationInUse):
        if destination.needed:
            yield from package_needs.destination_needs(destination)
    built_in = {}
    for group in usage.groups:
        for call in group.sources:
            if call.built_in and not call.alternative:
                built_in[call.origin] = call.built_in
    for source in facts(SourceInUse):
        if source.origin in built_in:
            name = built_in[source.origin]
            yield from package_needs.source_needs(name, source.origin, source.arguments)
    for route in facts(LoadRoute):
        if route.file_format:
            yield from package_needs.file_format_needs(route.file_format)
    yield from package_needs.function_needs(usage.library_names)
