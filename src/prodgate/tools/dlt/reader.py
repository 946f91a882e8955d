"""Resolves one profile of a dlt project: its providers, then everything that its pipelines ask of them."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from prodgate.documents import Document, Format
from prodgate.documents.python import Evaluator, Module
from prodgate.files import ConfigFile, Environment, Site, packages, variables_in
from prodgate.model import Computed, Fact, Mismatch, Misplaced, Need, Node, Origin, Release, Spelling, State, UnknownKey
from prodgate.tools.dlt import accessors, fields, needs, unread
from prodgate.tools.dlt.arguments import Injection, inject
from prodgate.tools.dlt.destinations import Destinations
from prodgate.tools.dlt.flow import Flow
from prodgate.tools.dlt.layout import Layout
from prodgate.tools.dlt.lookup import Keys, Layer, Lookup, Search
from prodgate.tools.dlt.pipelines import Pipeline, python_pipelines
from prodgate.tools.dlt.project_file import Merged, declared_pipelines, declared_sources
from prodgate.tools.dlt.resolver import Resolver
from prodgate.tools.dlt.sources import Sources
from prodgate.tools.protocol import Catalogue, Resolution
from prodgate.tools.shared import version_of

_STEPS = ("extract", "normalize", "load")
_SHORT_SOURCE_SECTIONS = (1, 23)
_IGNORES_PROJECT_FILE = (0, 31)


def _exported(module: Module) -> Iterable[str]:
    return (name for name in module.scope.bindings if name in module.defined_names and name != "main")


def _merged(documents: Sequence[Document]) -> Node:
    roots = [document.root for document in documents if document.root]
    return reduce(lambda weaker, root: root.merged_over(weaker), roots) if roots else Node({})


def _stops(fact: Fact) -> bool:
    return (isinstance(fact, UnknownKey) and fact.refused) or (isinstance(fact, Mismatch) and fact.stops)


class DltReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.layout = Layout(site)
        self.flow = Flow(site.modules_using("dlt", _exported), site.code)
        self.versions = packages(site.repository, site.root, "dlt").versions

    def config_files(self) -> Iterable[ConfigFile]:
        return self.layout.config_files()

    def catalogue(self, environment: Environment) -> Catalogue:
        return self.layout.catalogue(environment)

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution:
        secrets, config = self.layout.documents("secrets", name), self.layout.documents("config", name)
        project, origin = self.layout.project, self.layout.marker
        facts: list[Fact] = [fault for document in (*secrets, *config) for fault in document.faults]
        if facts or (project and not project.is_readable):
            return Resolution(origin, [*facts, *(project.faults if project else ())])
        merged = project.merged(name, environment, self._plus_version()) if project else Merged(Node({}))
        facts += [*merged.facts, *(project.faults if project else ())]
        if any(map(_stops, facts)):
            return Resolution(origin, facts)
        supplied = accessors.supplied(self.flow, Evaluator(self.site.code, environment.for_code))
        dotenv = self._dotenv() if supplied.loads_dotenv else {}
        in_sight = bool(secrets or dotenv) or unread.has_dlt_variable(environment)
        environment = environment.with_variables(supplied.variables, dotenv)
        layers = [Layer(_merged(secrets), True), Layer(_merged(config), False), Layer(merged.settings, True)]
        run = _Run(self, name, Resolver(Lookup(layers, environment), merged.pending), in_sight or environment.complete)
        facts += [*run.facts(merged.root, supplied), *self.layout.unread_files(name), *self._remarks()]
        return Resolution(origin, facts, run.values(), secrets_in_sight=in_sight)

    def _plus_version(self) -> tuple[int, int] | None:
        return version_of(self.versions.get("dlt-plus") or self.versions.get("dlthub"))

    def _dotenv(self) -> dict[str, Node]:
        path = self.site.path(".env")
        document = self.site.read(ConfigFile(path, Format.DOTENV)) if self.site.has(".env") else None
        return variables_in(document, declares=False) if document else {}

    def _remarks(self) -> Iterator[Fact]:
        yield from self.site.unread_scripts("dlt")
        if self.layout.project and (version_of(self.versions.get("dlthub")) or (0, 0)) >= _IGNORES_PROJECT_FILE:
            release, fix = (
                Release("dlthub 0.31 and later", True),
                "move the project to a workspace, or pin dlthub 0.27",
            )
            yield Spelling("dlt.yml", self.layout.project.root.origin, release, "ignored", fix, refused=True)


class _Run:
    """What one profile's pipelines would look up, in the order in which they would."""

    def __init__(self, reader: DltReader, profile: str, resolver: Resolver, verifiable: bool) -> None:
        self.reader, self.profile, self.resolver, self.verifiable = reader, profile, resolver, verifiable
        self.lookup, self.anchor = resolver.lookup, reader.layout.marker
        self.evaluate = Evaluator(reader.site.code, self.lookup.environment.for_code)

    def facts(self, project: Node, supplied: accessors.Supplied) -> list[Fact]:
        pipelines = [*declared_pipelines(project), *python_pipelines(self.reader.flow, self.evaluate)]
        destinations = Destinations(self.resolver, Merged(project).destination_types, self.verifiable)
        for pipeline in pipelines or self._assumed_pipelines():
            destinations.resolve_pipeline(pipeline)
        if not pipelines and not destinations.types:
            destinations.resolve_assumed()
        sources = self._sources(project, pipelines)
        accessors.read_by_key(self.resolver, self.reader.flow, self.evaluate)
        names = tuple(dict.fromkeys(pipeline.name for pipeline in pipelines if pipeline.name))
        self._sections(names, pipelines[0].origin if pipelines else self.anchor)
        strays = unread.strays(self.lookup, pipelines[0].origin if pipelines else self.anchor)
        judge = unread.Judge(self.lookup, names, destinations.types, sources, self._in_code)
        wanted = list(self._needs(strays, supplied))
        unread_facts = [*self._unread(judge, strays), *unread.outranked(self.lookup, self._is_profiles_own)]
        return [*self._certain(wanted), *wanted, *unread_facts]

    def _assumed_pipelines(self) -> list[Pipeline]:
        names: list[str | None] = [*self.lookup.names_under("pipelines")]
        return [Pipeline(name, self.anchor, {}, None, None, runs=False, open=True) for name in names or [None]]

    def _sources(self, project: Node, pipelines: Sequence[Pipeline]) -> dict[str, set[str]]:
        """Inject every source in use. Gives the arguments known under each section and name."""
        by_name = (version_of(self.reader.versions.get("dlt")) or _SHORT_SOURCE_SECTIONS) >= _SHORT_SOURCE_SECTIONS
        any_name = self.lookup.possible_pipelines() if not all(pipeline.name for pipeline in pipelines) else ()
        in_code = Sources(self.reader.flow, self.evaluate, pipelines, any_name, by_name).injections()
        arguments: dict[str, set[str]] = {}
        for found in [*declared_sources(project, self.reader.site), *in_code]:
            if not isinstance(found, Injection):
                self.resolver.facts.append(found)
                continue
            inject(self.resolver, found)
            for name in found.search.sections[0][1:]:
                arguments.setdefault(name, set()).update(p.name for p in found.parameters if p.injected)
        return arguments

    def _sections(self, pipelines: Keys, affects: Origin) -> None:
        resolver = self.resolver
        in_workspace = [("workspace", "runtime")] if self.reader.layout.is_workspace else []
        resolver.section("runtime", Search((*in_workspace, ("runtime",)), affects))
        prefixed = [(name,) for name in pipelines if name in self.lookup.last_keys or len(pipelines) == 1]
        for step in _STEPS:
            for prefix in prefixed if len(prefixed) == len(pipelines) > 0 else [(), *prefixed]:
                resolver.section(step, Search.narrowing((step,), affects, prefix))
        for name in ("schema", "providers", "data_writer"):
            if name in self.lookup.last_keys or unread.variables_in_dlt_style(self.lookup.environment):
                resolver.section(name, Search(((name,),), affects))
        for step in ("sources", "extract", "normalize") if "data_writer" in self.lookup.last_keys else ():
            resolver.table(fields.section("data_writer"), Search(((step, "data_writer"),), affects), {})

    def _needs(self, strays: Sequence[unread.Stray], supplied: accessors.Supplied) -> Iterator[Need | Computed]:
        vaults = self.resolver.received.get(("providers",), Node({}))
        switched = {key: node.value for key, node in vaults.table.items() if node.origin.source or node.origin.variable}
        has_vault = any(value is True for value in switched.values()) or (
            supplied.has_vault and switched.get("enable_airflow_secrets") is not False
        )
        elsewhere = "a vault" if has_vault else "code" if supplied.open and self.verifiable else ""
        for want in self.resolver.wants:
            yield from needs.needs(want, self.lookup, strays, self.reader.layout.secrets_file(self.profile), elsewhere)

    def _certain(self, wanted: Sequence[Need | Computed]) -> Iterator[Fact]:
        """A secrets file out of sight may have the same table, and so make one in config.toml acceptable."""
        unseen = not self.verifiable and any(isinstance(n, Need) and n.state is State.MISSING for n in wanted)
        return (f for f in self.resolver.facts if not (unseen and isinstance(f, Misplaced) and f.is_table))

    def _unread(self, judge: unread.Judge, strays: Sequence[unread.Stray]) -> Iterator[Fact]:
        meant = {s.node.origin: want for want in self.resolver.wants for s in needs.near_misses(want, strays)}
        for stray in strays:
            if verdict := judge.verdict(stray):
                yield verdict
            elif want := meant.get(stray.node.origin):
                yield unread.probably_meant(stray, want.what)

    def _in_code(self, text: str) -> bool:
        return any(text in module.source.text for module in self.reader.flow.modules)

    def _is_profiles_own(self, origin: Origin) -> bool:
        in_own_file = origin.source and posixpath.basename(origin.source.path).startswith(f"{self.profile}.")
        return bool(in_own_file) or origin.key[:2] == ("profiles", self.profile)

    def values(self) -> Node:
        """Everything that the files say, under what each pipeline, destination and source really receives."""
        values = reduce(lambda weaker, layer: layer.root.merged_over(weaker), reversed(self.lookup.layers), Node({}))
        table = dict(values.table)
        for path, node in self.resolver.received.items():
            holder = table
            if len(path) > 1:
                holder = dict(table[path[0]].table) if path[0] in table else {}
                table[path[0]] = Node(holder, table.get(path[0], node).origin)
            written = holder.get(path[-1], node)
            holder[path[-1]] = Node({**written.table, **node.table}, written.origin)
        return Node(table, self.anchor)
