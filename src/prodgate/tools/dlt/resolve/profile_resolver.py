"""Looks up everything that one profile's pipelines would, and accounts for what is left over."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count

from prodgate.model import Computed, Fact, Need, Node, Origin, SecretInConfig, State, Unseen
from prodgate.tools.dlt.code.accessors import read_by_key
from prodgate.tools.dlt.code.overrides import RuntimeOverrides
from prodgate.tools.dlt.code.pipelines import Pipeline, python_pipelines
from prodgate.tools.dlt.code.sources import Sources
from prodgate.tools.dlt.project.declarations import (
    declared_pipelines,
    declared_sources,
    declared_types,
)
from prodgate.tools.dlt.project.layout import Layout
from prodgate.tools.dlt.project.unopened import unopened_values
from prodgate.tools.dlt.providers.lookup import Keys, Search
from prodgate.tools.dlt.resolve import needs
from prodgate.tools.dlt.resolve.arguments import Injection, inject
from prodgate.tools.dlt.resolve.destination_types import DestinationTypes
from prodgate.tools.dlt.resolve.destinations import Destinations
from prodgate.tools.dlt.resolve.pipeline_settings import resolve_pipeline, resolve_without_pipelines
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver
from prodgate.tools.dlt.resolve.sections import resolve_sections
from prodgate.tools.dlt.unused.classify import InUse, verdict
from prodgate.tools.dlt.unused.near_misses import NearMiss, near_misses
from prodgate.tools.dlt.unused.unused_keys import UnusedKey, find_strays, outranked

# Each search for a near miss goes through every stray value.
_MOST_SEARCHES = 50


class ProfileResolver:
    """`verifiable` means that a source of secrets is in sight, so that what is absent is really missing."""

    def __init__(
        self,
        layout: Layout,
        profile: str,
        resolver: Resolver,
        overrides: RuntimeOverrides,
        verifiable: bool,
    ) -> None:
        self.layout, self.profile, self.resolver, self.overrides = (
            layout,
            profile,
            resolver,
            overrides,
        )
        self.verifiable = verifiable
        self.lookup, self.flow, self.evaluate = resolver.lookup, overrides.flow, overrides.evaluate
        self.misses: dict[Origin, NearMiss] = {}
        self._searches = count()

    def facts(self, project: Node) -> list[Fact]:
        """`project` is the merged dlt.yml, if there is one."""
        types = DestinationTypes(self.resolver, declared_types(project), self.verifiable)
        destinations = Destinations(
            self.resolver, types, folder=self.profile if self.layout.is_workspace else ""
        )
        found = [*declared_pipelines(project), *python_pipelines(self.flow, self.evaluate)]
        pipelines = [resolve_pipeline(self.resolver, destinations, pipeline) for pipeline in found]
        anchor = pipelines[0].origin if pipelines else self.layout.marker
        if not pipelines:
            resolve_without_pipelines(self.resolver, destinations, anchor)
        arguments = self._inject_sources(project, pipelines)
        read_by_key(self.resolver, self.flow, self.evaluate)
        names = tuple(dict.fromkeys(pipeline.name for pipeline in pipelines if pipeline.name))
        resolve_sections(self.resolver, names, anchor, self.layout.is_workspace)
        used = InUse(self.lookup, names, types, arguments, self.flow)
        return self._account(find_strays(self.lookup, anchor), used)

    def _inject_sources(self, project: Node, pipelines: Sequence[Pipeline]) -> dict[str, set[str]]:
        """Gives the arguments that are known under each section and name."""
        if not (pipelines or self.flow.modules):
            self.resolver.opaque.add(("sources",))
        any_name = (
            () if all(pipeline.name for pipeline in pipelines) else self.lookup.possible_pipelines()
        )
        in_code = Sources(
            self.flow, self.evaluate, pipelines, any_name, self.layout.has_short_sections
        ).injections()
        injections: list[Injection] = [
            *declared_sources(project, self.layout.project_files, self.resolver),
            *in_code,
        ]
        arguments: dict[str, set[str]] = {}
        for injection in injections:
            inject(self.resolver, injection)
            for name in injection.search.sections[0][1:]:
                arguments.setdefault(name, set()).update(
                    p.name for p in injection.parameters if p.injected
                )
        return arguments

    def _account(self, strays: Sequence[UnusedKey], used: InUse) -> list[Fact]:
        for stray in strays:
            self._use_if_opaque(stray.path, stray.node.origin)
        wanted = [fact for want in self.resolver.wants for fact in self._needs(want, strays)]
        if not self.overrides.open:
            wanted += needs.of_code(self.evaluate, self.lookup.environment)
        unread = [verdict(stray, used) or self._as_near_miss(stray) for stray in strays]
        unread += (miss.explained() for miss in self.misses.values() if miss.stray.unopened)
        learnt = self.resolver.facts if self.verifiable else self._without_secrets_file(wanted)
        return [
            *learnt,
            *wanted,
            *filter(None, unread),
            *outranked(self.lookup, self._is_profiles_own),
        ]

    def _without_secrets_file(self, wanted: Sequence[Fact]) -> Iterator[Fact]:
        """dlt accepts a credentials table in config.toml if a secrets file, here out of sight, has that table too."""
        refused = [fact for fact in self.resolver.facts if isinstance(fact, SecretInConfig)]
        lacks_values = any(
            isinstance(need, Need) and need.state is State.MISSING for need in wanted
        )
        for fact in self.resolver.facts:
            if not (isinstance(fact, SecretInConfig) and fact.is_table) or _holds_any(
                fact, refused
            ):
                yield fact
            elif not lacks_values:
                what = f"`{fact.name}`, which dlt refuses here unless a secrets file has that table too"
                yield Computed(what, fact.origin, fact.fix)

    def _use_if_opaque(self, path: Keys, origin: Origin) -> None:
        is_opaque = len(path) > 2 and not self.resolver.opaque.isdisjoint([path[:1], path[:2]])
        if is_opaque and (node := self.resolver.find(path[-1], {}, Search((path[:-1],), origin))):
            self.resolver.use(path, node)
            self.resolver.receive_more(path[:-1], {path[-1]: node}, origin)

    def _needs(self, want: RequiredValue, strays: Sequence[UnusedKey]) -> Iterator[Fact]:
        if not want.absent:
            yield from needs.met(want)
        elif needs.is_declared(want, self.lookup.environment):
            self.resolver.receive_unseen(want, Unseen.DECLARED)
            yield needs.declared(want)
        elif doubt := self._other_supplier or want.doubt:
            self.resolver.receive_unseen(want, Unseen.COMPUTED)
            yield needs.doubtful(want, doubt)
        else:
            misses = (
                list(near_misses(want, [*strays, *self._unopened]))
                if next(self._searches) < _MOST_SEARCHES
                else []
            )
            self.misses |= {miss.stray.node.origin: miss for miss in misses}
            yield needs.missing(
                want, self.layout.secrets_file(self.profile), misses[0] if misses else None
            )

    def _as_near_miss(self, stray: UnusedKey) -> Fact | None:
        miss = self.misses.get(stray.node.origin)
        return miss.explained() if miss else None

    @cached_property
    def _unopened(self) -> list[UnusedKey]:
        return list(unopened_values(self.layout, self.overrides.has_dotenv))

    @cached_property
    def _other_supplier(self) -> str:
        """Why an absent value may be there all the same."""
        vaults = self.resolver.received.get(("providers",), Node({}))
        has_airflow = (
            self.flow.imports("airflow") and vaults.at("enable_airflow_secrets").value is not False
        )
        if (
            has_airflow
            or self.overrides.registers_provider
            or any(n.value is True for n in vaults.table.values())
        ):
            return "only a vault could supply"
        if "DLT_PROJECT_DIR" in self.lookup.environment.variables and not self.layout.layers:
            return "only the folder in `DLT_PROJECT_DIR` could supply"
        return "only code could supply" if self.overrides.open and self.verifiable else ""

    def _is_profiles_own(self, origin: Origin) -> bool:
        in_own_file = origin.source and posixpath.basename(origin.source.path).startswith(
            f"{self.profile}."
        )
        return bool(in_own_file) or origin.key[:2] == ("profiles", self.profile)


def _holds_any(table: SecretInConfig, refused: Sequence[SecretInConfig]) -> bool:
    return any(other.name.startswith(f"{table.name}.") for other in refused)
