"""Resolves the arguments of each source and resource in use."""

from prodgate.tools.dlt.code.usage import FunctionKind, SourceCall
from prodgate.tools.dlt.facts import Keys, Owner, RefusedArgument, Uncertainty
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.arguments import ConfiguredCall, resolve_call
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import Records, SoughtKeys, SourceSection
from prodgate.tools.dlt.versions import Feature

_BUCKET_SOURCES = ("filesystem", "readers")


def resolve_source(context: ResolveContext, source: SourceCall) -> Records:
    search = _search_of(context, source)
    parameters = source.parameters
    path: Keys = ("sources", source.section)
    if source.kind is FunctionKind.WITH_CONFIG:
        path = source.sections
    doubt = None
    if source.handed_on:
        doubt = Uncertainty.CALLER_PASSES_IT
    elif source.alternative:
        doubt = Uncertainty.BRANCH

    owner = Owner(source.kind, source.function)
    call = ConfiguredCall(owner, path, search, parameters, source.given, not source.open, doubt)
    records = resolve_call(context, call)
    names = [parameter.name for parameter in parameters if parameter.injected]
    if source.kind is not FunctionKind.WITH_CONFIG:
        records += [SourceSection(source.section, names), SourceSection(source.name, names)]
    if source.built_in:
        known = [parameter.name for parameter in source.parameters]
        for name in sorted(source.given.keys() - known):
            origin = source.given[name].origin.of_name
            records.append(RefusedArgument(source.built_in, name, origin, known))
    if source.built_in in _BUCKET_SOURCES:
        bucket = context.release.destinations()["filesystem"]["properties"]
        records.append(
            SoughtKeys(search.inside("credentials"), bucket["credentials"]["properties"])
        )
    return records


def _search_of(context: ResolveContext, source: SourceCall) -> Search:
    names: list[str] = []
    for pipeline in source.pipelines:
        if pipeline is None:
            names += context.providers.possible_pipelines
        else:
            names.append(pipeline)
    pipelines = tuple(dict.fromkeys(names))
    if source.kind is FunctionKind.WITH_CONFIG:
        return Search.narrowing(source.sections, source.origin, pipelines)

    sections: list[Keys] = [("sources", source.section, source.name), ("sources", source.section)]
    if source.name != source.section and context.release.has(Feature.SHORT_SOURCE_SECTION):
        sections.append(("sources", source.name))
    return Search((*sections, ("sources",), ()), source.origin, pipelines, preferred=1)
