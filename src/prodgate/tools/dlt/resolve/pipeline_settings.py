"""Resolves a pipeline's own settings, which may give it its name and its destination."""

from collections.abc import Mapping

from prodgate import schema_validation
from prodgate.model import Node, Origin
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.pipelines import Pipeline, Target
from prodgate.tools.dlt.providers.lookup import Search
from prodgate.tools.dlt.resolve.destinations import Destinations, Use
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver

_NOTHING = Node(None)


def resolve_pipeline(
    resolver: Resolver, destinations: Destinations, pipeline: Pipeline
) -> Pipeline:
    """Gives the pipeline under the name that it ends up with."""
    prefixes = (pipeline.name,) if pipeline.name else resolver.lookup.possible_pipelines()
    section = (
        ("pipelines", pipeline.name) if pipeline.name and not pipeline.unnamed else ("pipelines",)
    )
    search = Search.narrowing(section, pipeline.origin, () if pipeline.unnamed else prefixes)
    settings = resolver.table(fields.section("pipelines"), search, pipeline.given)
    if pipeline.unnamed and (name := settings.get("pipeline_name", _NOTHING).text):
        pipeline, prefixes = pipeline._replace(name=name), (name,)
    _receive(resolver, pipeline, settings)
    doubt = "is needed only if this branch runs" if pipeline.alternative else ""
    use = Use(prefixes, pipeline.runs, _dataset(pipeline, settings), doubt)
    if destination := _chosen(pipeline.destination, settings, "destination"):
        destinations.resolve(destination, _chosen(pipeline.staging, settings, "staging"), use)
    elif pipeline.runs and not pipeline.open:
        what = f"the destination of pipeline `{pipeline.name or '*'}`"
        want = RequiredValue.one(what, pipeline.origin, search, "destination_type", None)
        resolver.wants.append(want._replace(through=pipeline.unset.get("destination")))
    return pipeline


def resolve_without_pipelines(
    resolver: Resolver, destinations: Destinations, anchor: Origin
) -> None:
    """With no pipeline in sight, judge each pipeline and destination that is configured, but demand nothing."""
    lookup, types = resolver.lookup, destinations.types
    pipelines = [Pipeline(name, anchor) for name in lookup.names_under("pipelines")]
    for pipeline in pipelines or [Pipeline(None, anchor)]:
        resolve_pipeline(resolver, destinations, pipeline)
    if not any(types.known.values()):
        for name in filter(types.has_one, lookup.names_under("destination")):
            table = lookup.table(("destination", name))
            destinations.resolve(Target(Node(name, table.origin if table else anchor)), None, Use())


def _receive(resolver: Resolver, pipeline: Pipeline, settings: Mapping[str, Node]) -> None:
    path, rules = ("pipelines", pipeline.name or "*"), fields.section("pipelines")
    # The older `full_refresh`, on or off, replaces `dev_mode`.
    in_force = {
        key: node
        for key, node in settings.items()
        if key != "dev_mode" or "full_refresh" not in settings
    }
    resolver.use_table(path, in_force, rules)
    resolver.receive(path, {**schema_validation.defaults(rules, path), **settings}, pipeline.origin)


def _chosen(in_code: Target | None, settings: Mapping[str, Node], role: str) -> Target | None:
    """The pipeline's settings name a destination where code does not, and rename one that code gives by its type."""
    kind, name = settings.get(f"{role}_type"), settings.get(f"{role}_name")
    if in_code is None:
        return Target(name, kind) if name else kind and Target(kind)
    if name and in_code.kind is None and in_code.name.text in fields.destinations():
        return in_code._replace(name=name._replace(origin=in_code.name.origin), kind=in_code.name)
    return in_code


def _dataset(pipeline: Pipeline, settings: Mapping[str, Node]) -> tuple[object, ...] | None:
    name, layout, dev_mode = (
        settings.get(key, _NOTHING) for key in ("dataset_name", "dataset_name_layout", "dev_mode")
    )
    if name.unseen or layout.unseen or dev_mode.value:
        return None
    return (name.text or f"{pipeline.name}_dataset", layout.text)
