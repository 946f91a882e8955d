"""The facts that follow from which release of dlt, and which other packages, a project has."""

from collections.abc import Sequence

from prodgate.analysis.python.facts import PackageImport
from prodgate.model import Doubt, Fact, Facts, Unknown
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.package_needs import package_needs, with_extra
from prodgate.tools.dlt.project.inputs import ProfileInputs
from prodgate.tools.dlt.resolve.records import LoadRoute
from prodgate.tools.dlt.rest_api import rest_api_faults
from prodgate.tools.dlt.table_hints import merges_into_files, table_hint_faults
from prodgate.workspace.dependencies import ToolPackage, import_needs, missing_packages


def release_facts(inputs: ProfileInputs, usage: CodeUsage, facts: Facts) -> list[Fact]:
    """`facts` are those of the resolved profile."""
    release = inputs.release
    if release.uncovered:
        return [release.uncovered]
    return [
        *rest_api_faults(release, usage),
        *table_hint_faults(release, usage.table_hints),
        *merges_into_files(usage, facts(LoadRoute)),
        *_missing_packages(inputs, usage, facts),
    ]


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
