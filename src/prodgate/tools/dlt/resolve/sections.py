"""Resolves dlt's own sections: `runtime`, the three steps and the rest."""

from collections.abc import Sequence

from prodgate import schema_validation
from prodgate.model import Origin
from prodgate.tools.dlt.code.usage import Pipeline
from prodgate.tools.dlt.facts import Keys
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import ReceivedValues
from prodgate.tools.dlt.versions import Feature

_STEPS = ("extract", "normalize", "load")
# These have no bare keys, and their many defaults are not shown.
_OTHER_SECTIONS = (
    ("schema",),
    ("data_writer",),
    ("sources", "data_writer"),
    ("extract", "data_writer"),
    ("normalize", "data_writer"),
)


def resolve_sections(
    context: ResolveContext, pipelines: Sequence[Pipeline], affects: Origin
) -> None:
    searches = _first_searches(context, pipelines, "runtime", affects)
    if context.inputs.settings.is_workspace:
        searches = [Search((("workspace", "runtime"), ("runtime",)), affects)]
    for search in searches:
        _resolve_section(context, ("runtime",), search)
    for search in _first_searches(context, pipelines, "providers", affects):
        _resolve_section(context, ("providers",), search)
    for prefix in _prefixes(context, pipelines):
        for step in (*_STEPS, "iceberg_catalog"):
            search = Search.narrowing((step,), affects, prefix)
            _resolve_section(context, (step,), search)
        for path in _OTHER_SECTIONS:
            _resolve_section(context, path, Search((path,), affects, prefix))
        _find_wider_keys(context, affects, prefix)


def _find_wider_keys(context: ResolveContext, affects: Origin, prefix: Keys) -> None:
    """The few keys that dlt also finds in shorter sections than the rest of their table."""
    release = context.release
    schema = release.section("schema")["properties"]
    storage = {key: field for key, field in schema.items() if key.startswith("external_schema")}
    arrow = release.section("normalize")["properties"]["parquet_normalizer"]["properties"]
    for section, fields in [((), storage), (("normalize",), arrow)]:
        search = Search.narrowing(section, affects, prefix)
        context.find_table({"properties": fields}, search, {})


def _first_searches(
    context: ResolveContext, pipelines: Sequence[Pipeline], section: str, affects: Origin
) -> list[Search]:
    """For a section that dlt reads once. If `dlt.pipeline` is its first use, that name counts."""
    searches = []
    for pipeline in pipelines:
        if not pipeline.reads_runtime:
            continue
        names: Keys = ()
        if pipeline.name is None:
            names = context.providers.possible_pipelines
        elif not pipeline.unnamed:
            names = (pipeline.name,)
        sections: list[Keys] = []
        if context.release.has(Feature.PIPELINES_SECTION):
            sections = [("pipelines", name, section) for name in names]
            sections.append(("pipelines", section))
        searches.append(Search((*sections, (section,)), affects, names))
    return list(dict.fromkeys(searches)) or [Search(((section,),), affects)]


def _prefixes(context: ResolveContext, pipelines: Sequence[Pipeline]) -> list[Keys]:
    """Pipelines that have no settings under their own name all get the same values."""
    names = list(dict.fromkeys(pipeline.name for pipeline in pipelines if pipeline.name))
    if len(names) == 1:
        return [(names[0],)]
    prefixes: list[Keys] = [(name,) for name in names if context.providers.has_settings_of(name)]
    if names and len(prefixes) == len(names):
        return prefixes
    return [(), *prefixes]


def _resolve_section(context: ResolveContext, path: Keys, search: Search) -> None:
    schema = context.release.section(path[-1])
    table = context.find_table(schema, search, {})
    context.use_table(path, table, schema)
    if path[-1] in ("runtime", *_STEPS):
        table = {**schema_validation.defaults(schema, path), **table}
    if table:
        context.note(ReceivedValues(path, table, search.affects))
