"""The pipelines, sources and destinations that a dlt.yml declares."""

import posixpath
from collections.abc import Iterator, Sequence

from prodgate.analysis.python import Expr, Function, Import
from prodgate.model import Computed, Fact, Mismatch, Node, Reference, quoted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.pipelines import Pipeline, Target
from prodgate.tools.dlt.code.signatures import Parameter, signature
from prodgate.tools.dlt.code.sources import BUILT_IN, source_search
from prodgate.tools.dlt.resolve.arguments import Injection
from prodgate.tools.dlt.resolve.resolver import Resolver
from prodgate.workspace import ProjectFiles


def declared_types(root: Node) -> dict[str, Node]:
    """The `type` of each destination, which is null where the entry has none."""
    return {name: entry.at("type") for name, entry in root.at("destinations").table.items()}


def declared_pipelines(root: Node) -> Iterator[Pipeline]:
    for name, entry in root.at("pipelines").table.items():
        given = {key: node for key, node in entry.table.items() if node.value is not None}
        destination, staging = (
            Target(given[key]) if key in given else None for key in ("destination", "staging")
        )
        yield Pipeline(name, entry.origin, given, destination, staging, runs=True, open=True)


def declared_sources(
    root: Node, project_files: ProjectFiles, resolver: Resolver
) -> Iterator[Injection]:
    sources = root.at("sources").table
    for pipeline, entry in root.at("pipelines").table.items():
        resolver.facts += _restrictions(entry, root)
        name = entry.at("source").text
        if not name:
            continue
        origin = sources.get(name, entry.at("source")).origin
        kind = root.get("sources", name, "type") or Node(name, origin)
        if (parameters := _parameters(kind.text, project_files)) is None:
            resolver.opaque.add(("sources", name))
            resolver.facts.append(_not_found(name, kind, list(sources), project_files))
        else:
            own = [parameter._replace(origin=origin) for parameter in parameters]
            yield Injection(
                f"source `{name}`",
                ("sources", name),
                source_search(name, name, origin, (pipeline,)),
                own,
            )


def _restrictions(pipeline: Node, root: Node) -> Iterator[Fact]:
    destination = pipeline.at("destination")
    allowed = [
        item.text
        for item in root.at("datasets", pipeline.at("dataset_name").text, "destination").items
    ]
    if allowed and destination.text and destination.text not in allowed:
        expected = f"one that its dataset allows: {quoted(allowed, 'or')}"
        yield Mismatch(destination.origin, expected, "add it under `datasets`")
    for kind, built_in in (("source", BUILT_IN), ("destination", fields.destinations())):
        used = pipeline.at(kind)
        if root.at("project", "allow_undefined_entities").value is False and used.text in built_in:
            yield Reference(
                kind,
                used.text,
                used.origin,
                root.at(f"{kind}s").table,
                f"declare it under `{kind}s`",
            )


def _parameters(kind: str, project_files: ProjectFiles) -> Sequence[Parameter] | None:
    if (name := kind.rpartition(".")[2]) in BUILT_IN and (name == kind or kind.startswith("dlt.")):
        return BUILT_IN[name].parameters
    for importer in _importers(project_files):
        for dotted in (kind, f"sources.{kind}", f"sources.{kind}.{kind}", f"sources.{kind}.source"):
            function = project_files.code.imported(Import(dotted, 0, importer))
            if isinstance(function, Expr) and isinstance(function.node, Function):
                return signature(function, project_files.code)
    return None


def _not_found(name: str, kind: Node, declared: Sequence[str], project_files: ProjectFiles) -> Fact:
    """A function that a module of the project lacks is an error; a module out of sight may be installed."""
    module, _, function = kind.text.rpartition(".")
    places = [module, f"sources.{module}"] if module else [f"sources.{function}"]
    found = [
        project_files.code.module(Import(place, 0, importer))
        for importer in _importers(project_files)
        for place in places
    ]
    if module and not any(found):
        may_exist = not (module.startswith("sources.") and project_files.files_in("sources"))
    else:
        may_exist = kind.unseen or any(
            one and (not module or function in one.scope.bindings) for one in found
        )
    if may_exist:
        fix = "give it a `type` that is the path of a function inside the project"
        return Computed(f"the arguments of source `{name}`", kind.origin, fix)
    known = [other for other in (*declared, *BUILT_IN) if other != kind.text]
    fix = "declare it under `sources`, with a `type` that is built in or the path of a function"
    return Reference("source", kind.text, kind.origin, known, fix)


def _importers(project_files: ProjectFiles) -> list[str]:
    """Paths to import from: beside dlt.yml, and beside the `sources` of a project that is a package."""
    packages = (
        path.rpartition("/sources/")[0] for path in project_files.scripts if "/sources/" in path
    )
    return [
        posixpath.join(folder, "__init__.py")
        for folder in dict.fromkeys([project_files.root, *packages])
    ]
