"""Resolves each pipeline's own settings, and the destinations that it loads into."""

from collections.abc import Mapping, Sequence

from prodgate import schema_validation
from prodgate.model import Computed, Facts, Fault, Node, Origin, Unseen
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import DestinationChoice, Pipeline
from prodgate.tools.dlt.facts import (
    DltFault,
    Gap,
    Keys,
    LoadRoute,
    NeededValue,
    Owner,
    Purpose,
    RefusedArgument,
    Uncertainty,
)
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.destination_types import has_type, with_configured_name
from prodgate.tools.dlt.resolve.destinations import (
    DestinationUse,
    resolve_destination,
    resolve_stated_destinations,
)
from prodgate.tools.dlt.resolve.records import (
    DestinationName,
    ReceivedValues,
    Records,
    RequiredKeys,
    Sharing,
)
from prodgate.tools.dlt.versions import Feature

_UNSET = Node(None)
_STAGING_TYPES = ("filesystem", "dummy")
_DEVELOPMENT_MODES = ("dev_mode", "full_refresh", "refresh")


def resolve_pipelines(
    context: ResolveContext, pipelines: Sequence[Pipeline]
) -> tuple[list[Pipeline], Records]:
    """Gives the pipelines under the names that they end up with."""
    # A pipeline remembers its destination, so a later call needs only its name, or no name.
    with_destination = {pipeline.name for pipeline in pipelines if pipeline.destination}
    named = []
    records: Records = []
    for pipeline in pipelines:
        if pipeline.open and not pipeline.destination:
            has_any_name = pipeline.unnamed or pipeline.name is None
            if (has_any_name and with_destination) or pipeline.name in with_destination:
                pipeline = pipeline._replace(runs=False)
        if pipeline.refused:
            # Python stops at this call, which is the one finding.
            pipeline = pipeline._replace(runs=False)
        pipeline, more = _resolve_pipeline(context, pipeline)
        named.append(pipeline)
        records += more
    return named, records


def resolve_without_pipelines(context: ResolveContext, origin: Origin) -> Records:
    """Judge each pipeline and destination that is configured, though no code uses it."""
    providers = context.providers
    pipelines = [Pipeline(name, origin) for name in providers.names_under("pipelines")]
    pipelines = pipelines or [Pipeline(None, origin)]
    _, records = resolve_pipelines(context, pipelines)
    if context.stated_destinations:
        use = DestinationUse(prefixes=providers.possible_pipelines, needed=True, dataset=None)
        return records + resolve_stated_destinations(context, use)
    if any(destination.kind for destination in Facts(records)(DestinationName)):
        return records

    for name in providers.names_under("destination"):
        if has_type(context, name):
            table = providers.table(("destination", name)) or Node(None, origin)
            choice = DestinationChoice(Node(name, table.origin))
            records += resolve_destination(context, choice, DestinationUse())[1]
    return records


def _resolve_pipeline(context: ResolveContext, pipeline: Pipeline) -> tuple[Pipeline, Records]:
    prefixes = context.providers.possible_pipelines
    if pipeline.name:
        prefixes = (pipeline.name,)
    search = _settings_search(context, pipeline, prefixes)
    schema = context.release.section("pipelines")
    settings, records = values.find_table(context.providers, schema, search, pipeline.given)
    configured_name = settings.get("pipeline_name", _UNSET).text
    if pipeline.unnamed and configured_name:
        pipeline = pipeline._replace(name=configured_name)
        prefixes = (configured_name,)
    records += _use_settings(context, pipeline, settings)
    for origin in pipeline.refused:
        records.append(RefusedArgument("dlt.pipeline", str(origin.key[-1]), origin))

    use = DestinationUse(pipeline.name, prefixes, pipeline.runs, _dataset(pipeline, settings))
    if pipeline.alternative:
        use = use._replace(doubt=Uncertainty.BRANCH)
    destination = _choose(context, pipeline.destination, settings, "destination")
    if destination:
        staging = _choose(context, pipeline.staging, settings, "staging")
        records += _resolve_route(context, pipeline, destination, staging, use)
    elif pipeline.runs and not pipeline.open:
        records.append(_require_destination(pipeline, search))
    elif pipeline.runs:
        # An earlier run on the same machine may have given this pipeline its destination.
        use = use._replace(needed=not context.leaves_out_pipelines)
        unknown = DestinationChoice(Node(Unseen.COMPUTED, pipeline.origin))
        records += resolve_destination(context, unknown, use)[1]
    return pipeline, records


def _settings_search(context: ResolveContext, pipeline: Pipeline, prefixes: Keys) -> Search:
    section: Keys = ("pipelines",)
    if pipeline.unnamed:
        prefixes = ()
    elif pipeline.name:
        section = ("pipelines", pipeline.name)
    if not context.release.has(Feature.PIPELINES_SECTION):
        section = ()
    return Search.narrowing(section, pipeline.origin, prefixes)


def _use_settings(
    context: ResolveContext, pipeline: Pipeline, settings: Mapping[str, Node]
) -> Records:
    path = ("pipelines", pipeline.name or "*")
    schema = context.release.section("pipelines")
    in_force = dict(settings)
    if "full_refresh" in settings:
        # This older key replaces `dev_mode`, whether it is on or off.
        in_force.pop("dev_mode", None)
    records = values.settings_of_table(path, in_force, schema)
    for key in _DEVELOPMENT_MODES:
        node = in_force.get(key, _UNSET)
        if node.value is Unseen.COMPUTED and pipeline.runs:
            records.append(Computed(key, node.origin, detail=Gap.COMPUTED_MODE))
    shown = {**schema_validation.defaults(schema, path), **settings}
    records.append(ReceivedValues(path, shown, pipeline.origin, Sharing.NUMBER))
    return records


def _choose(
    context: ResolveContext,
    in_code: DestinationChoice | None,
    settings: Mapping[str, Node],
    role: str,
) -> DestinationChoice | None:
    """The destination or the staging destination, from the code or else from the settings."""
    kind = settings.get(f"{role}_type")
    name = settings.get(f"{role}_name")
    if in_code is None:
        if name:
            return DestinationChoice(name, kind)
        if kind:
            return DestinationChoice(kind)
        return None
    in_code = with_configured_name(context, in_code)
    # The settings also rename a destination that code gives by its type.
    if name and in_code.kind is None and in_code.name.text in context.release.destinations():
        return in_code._replace(name=name._replace(origin=in_code.name.origin), kind=in_code.name)
    return in_code


def _resolve_route(
    context: ResolveContext,
    pipeline: Pipeline,
    destination: DestinationChoice,
    staging: DestinationChoice | None,
    use: DestinationUse,
) -> Records:
    kind, records = resolve_destination(context, destination, use)
    if kind in fields.STAGES_ALWAYS and not staging:
        staging = DestinationChoice(destination.name._replace(value="filesystem"))
    staging_origin, staging_kind = None, ""
    if staging:
        staging_origin = staging.name.origin
        staging_use = use._replace(dataset=None, is_staging=True)
        staging_kind, more = resolve_destination(context, staging, staging_use)
        records += more

    direct_formats = staging_formats = None
    capabilities = context.release.capabilities(kind)
    if kind and capabilities and pipeline.runs:
        direct_formats = capabilities.file_formats
        staging_formats = capabilities.staging_file_formats
    file_format = pipeline.given.get("loader_file_format")
    records.append(LoadRoute(kind, staging_origin, file_format, direct_formats, staging_formats))
    if staging_origin and staging_kind not in ("", *_STAGING_TYPES):
        records.append(Fault(DltFault.STAGING_NOT_FILESYSTEM, staging_origin))
    elif staging_origin and staging_formats is not None and not staging_formats:
        records.append(Fault(DltFault.STAGING_NOT_SUPPORTED, staging_origin, [kind]))
    return records


def _require_destination(pipeline: Pipeline, search: Search) -> RequiredKeys:
    owner = Owner("pipeline", pipeline.name or "*")
    value = NeededValue(Purpose.DESTINATION, owner, search.best, ["destination_type"])
    return RequiredKeys(value, pipeline.origin, search, through=pipeline.unset.get("destination"))


def _dataset(pipeline: Pipeline, settings: Mapping[str, Node]) -> tuple[object, ...] | None:
    """What names the dataset that a pipeline writes. None if that cannot be known."""
    name = settings.get("dataset_name", _UNSET)
    layout = settings.get("dataset_name_layout", _UNSET)
    if name.unseen or layout.unseen or settings.get("dev_mode", _UNSET).value:
        return None
    return (name.text or f"{pipeline.name}_dataset", layout.text)
