"""The pipelines, sources and destinations that a dlt.yml declares."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model import Computed, Fact, Fault, Node, Reference, quoted
from prodgate.tools.dlt.code.declared_sources import parameters_of_type, type_may_exist
from prodgate.tools.dlt.code.usage import DestinationChoice, FunctionKind, Pipeline, SourceCall
from prodgate.tools.dlt.facts import DltFault, Gap, NameUse
from prodgate.tools.dlt.versions import NEWEST, DltRelease
from prodgate.workspace import ProjectFiles


class DeclaredEntities(NamedTuple):
    """What one profile of dlt.yml asks of dlt."""

    destination_types: dict[str, Node]  # a type is null where the entry has none
    pipelines: Sequence[Pipeline]
    sources: Sequence[SourceCall]
    unknown_sources: Sequence[str]  # those whose arguments are not known
    facts: Sequence[Fact]


def read_declarations(root: Node, files: ProjectFiles, release: DltRelease) -> DeclaredEntities:
    types = {name: entry.at("type") for name, entry in root.at("destinations").table.items()}
    pipelines, sources, unknown_sources = [], [], []
    facts: list[Fact] = []
    for name, entry in root.at("pipelines").table.items():
        pipelines.append(_pipeline(name, entry))
        facts += _restrictions(entry, root, release)
        source_name = entry.at("source")
        if not source_name.text:
            continue
        source = _source(source_name, name, root, files)
        if isinstance(source, SourceCall):
            sources.append(source)
        else:
            unknown_sources.append(source_name.text)
            facts.append(source)
    return DeclaredEntities(types, pipelines, sources, unknown_sources, facts)


def _pipeline(name: str, entry: Node) -> Pipeline:
    given = {key: node for key, node in entry.table.items() if node.value is not None}
    destination = staging = None
    if "destination" in given:
        destination = DestinationChoice(given["destination"])
    if "staging" in given:
        staging = DestinationChoice(given["staging"])
    return Pipeline(name, entry.origin, given, destination, staging, runs=True, open=True)


def _source(
    used: Node, pipeline: str, root: Node, files: ProjectFiles
) -> SourceCall | Computed | Reference:
    """The source that a pipeline uses, or the fact that its function was not found."""
    name = used.text
    declared = root.at("sources").table
    origin = declared.get(name, used).origin
    kind = root.get("sources", name, "type") or Node(name, origin)
    parameters = parameters_of_type(files, kind.text)
    if parameters is not None:
        parameters = [parameter._replace(origin=origin) for parameter in parameters]
        return SourceCall(
            FunctionKind.SOURCE, name, name, name, origin, parameters, pipelines=(pipeline,)
        )
    if kind.unseen or type_may_exist(files, kind.text):
        return Computed(name, kind.origin, detail=Gap.SOURCE_ARGUMENTS)
    known = {*declared, *NEWEST.built_in_sources()} - {kind.text}
    return Reference("source", kind.text, kind.origin, known, detail=NameUse.SOURCE_TYPE)


def _restrictions(pipeline: Node, root: Node, release: DltRelease) -> list[Fact]:
    """What the rest of the file allows a pipeline to use."""
    facts: list[Fact] = []
    dataset = root.at("datasets", pipeline.at("dataset_name").text)
    allowed = [item.text for item in dataset.at("destination").items]
    destination = pipeline.at("destination")
    if allowed and destination.text and destination.text not in allowed:
        fault = DltFault.DESTINATION_OUTSIDE_DATASET
        facts.append(Fault(fault, destination.origin, [quoted(allowed, "or")]))
    if root.at("project", "allow_undefined_entities").value is not False:
        return facts

    built_in = {"source": NEWEST.built_in_sources(), "destination": release.destinations()}
    for kind, names in built_in.items():
        used = pipeline.at(kind)
        if used.text in names:
            declared = root.at(f"{kind}s").table
            use = NameUse.UNDECLARED_BUILT_IN
            facts.append(Reference(kind, used.text, used.origin, declared, detail=use))
    return facts
