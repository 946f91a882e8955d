"""The facts that follow from which release of dlt, and which other packages, a project has."""

from collections.abc import Iterator, Sequence

from prodgate import schema_validation
from prodgate.analysis.python.facts import PackageImport
from prodgate.model import Doubt, Fact, Facts, Node, Unknown, Unseen
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.package_needs import package_needs, with_extra
from prodgate.tools.dlt.project.inputs import ProfileInputs
from prodgate.tools.dlt.resolve.records import LoadRoute
from prodgate.tools.dlt.table_hints import merges_into_files, table_hint_faults
from prodgate.tools.dlt.versions import DltRelease
from prodgate.workspace.dependencies import ToolPackage, import_needs, missing_packages

# The functions that add a `type` to a part of the `rest_api` configuration, by that part's key.
_REGISTERED_BY = {"paginator": "register_paginator", "auth": "register_auth"}


def release_facts(inputs: ProfileInputs, usage: CodeUsage, facts: Facts) -> list[Fact]:
    """`facts` are those of the resolved profile."""
    release = inputs.release
    if release.uncovered:
        return [release.uncovered]
    return [
        *_rest_api_faults(release, usage),
        *table_hint_faults(release, usage.table_hints),
        *merges_into_files(usage, facts(LoadRoute)),
        *_missing_packages(inputs, usage, facts),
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


def _missing_packages(inputs: ProfileInputs, usage: CodeUsage, facts: Facts) -> Sequence[Fact]:
    request, release = inputs.request, inputs.release
    snapshot, root = request.files.snapshot, inputs.layout.files.root
    needs = [with_extra(need, release) for need in package_needs(facts, usage.library_names)]
    tool = ToolPackage("dlt", release.dependencies())
    if request.run and request.run.installs:
        imports = [(fact.module, fact.origin) for fact in facts(PackageImport)]
        needs += import_needs(snapshot, imports)
        return missing_packages(snapshot, root, request.run, tool, needs)
    if request.live or not request.production or not needs:
        return []
    missing = []
    for fact in missing_packages(snapshot, root, None, tool, needs):
        doubt = Doubt(Unknown.PACKAGES, fact.tool_line, "production may install more than this")
        missing.append(fact._replace(origin=fact.tool_line, doubt=doubt))
    return missing
