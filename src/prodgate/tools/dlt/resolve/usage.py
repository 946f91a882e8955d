"""Resolves one part of the code: its pipelines, sources and reads, and dlt's own sections."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model import Facts, Origin
from prodgate.tools.dlt.code.usage import ConfigUsage
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.key_reads import resolve_read
from prodgate.tools.dlt.resolve.pipelines import resolve_pipelines, resolve_without_pipelines
from prodgate.tools.dlt.resolve.records import (
    Contest,
    OpenTable,
    ReceivedValues,
    Records,
    Sharing,
)
from prodgate.tools.dlt.resolve.sections import resolve_sections
from prodgate.tools.dlt.resolve.sources import resolve_source
from prodgate.tools.dlt.unused.unused_keys import addresses_found, find_unused_keys


class ResolvedUsage(NamedTuple):
    """The result of every lookup that one `ConfigUsage` causes."""

    usage: ConfigUsage
    context: ResolveContext
    pipelines: Sequence[str]  # their names, where those are known
    origin: Origin  # where to report a shell variable that nothing reads
    records: Facts


def resolve_usage(
    context: ResolveContext,
    usage: ConfigUsage,
    project_origin: Origin,
    open_tables: Sequence[OpenTable],
    *,
    project_has_pipelines: bool,
    in_workspace: bool,
) -> ResolvedUsage:
    origin = project_origin
    if usage.pipelines:
        origin = usage.pipelines[0].origin
    pipelines, records = resolve_pipelines(context, usage.pipelines)
    if not project_has_pipelines:
        records += resolve_without_pipelines(context, origin)
    for source in usage.sources:
        records += resolve_source(context, source)
    for read in usage.reads:
        records += resolve_read(context, read)
    records += resolve_sections(context, pipelines, origin, in_workspace=in_workspace)
    records += open_tables
    records += _resolve_open_tables(context, Facts(records), origin)
    names = list(dict.fromkeys(pipeline.name for pipeline in pipelines if pipeline.name))
    return ResolvedUsage(usage, context, names, origin, Facts(records))


def _resolve_open_tables(context: ResolveContext, so_far: Facts, origin: Origin) -> Records:
    """Every key in the table of a plugin or of an unseen source counts as read."""
    tables = {table.path for table in so_far(OpenTable)}
    records: Records = []
    if not tables:
        return records
    found = addresses_found(so_far(Contest))
    for key in find_unused_keys(context.providers, so_far, found, origin):
        if len(key.path) < 3 or tables.isdisjoint([key.path[:1], key.path[:2]]):
            continue
        section, name, at = key.path[:-1], key.path[-1], key.node.origin
        node, more = values.find_value(context.providers, name, {}, Search((section,), at))
        records += more
        if node:
            records += values.settings_of(key.path, node)
            records.append(ReceivedValues(section, {name: node}, at, Sharing.KEEP_FIRST))
    return records
