"""Resolves a pipeline's own settings, and finds its destination's type, section and values."""

from collections.abc import Mapping
from typing import NamedTuple

from prodgate.model import (
    Computed,
    Connection,
    Mismatch,
    Node,
    Origin,
    Reference,
    Unseen,
    closest,
    did_you_mean,
    quoted,
)
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.arguments import Injection, inject
from prodgate.tools.dlt.credentials import Credentials, resolve_credentials
from prodgate.tools.dlt.lookup import Keys, Search, variable_name
from prodgate.tools.dlt.pipelines import Pipeline, Target
from prodgate.tools.dlt.resolver import Resolver, Want
from prodgate.tools.shared import options_of

_BUILT_IN_PREFIX = "dlt.destinations."


class _Use(NamedTuple):
    """How a pipeline uses a destination. `doubt` says why it may not use it at all."""

    prefixes: Keys = ()
    needed: bool = False
    dataset: tuple[object, ...] | None = ()
    doubt: str = ""


class Destinations:
    """`declared` has the `type` of each destination of a dlt.yml, and `folder` is where relative paths start.

    `types` collects the built-in type of each destination in use; it is empty for any other that is named.
    """

    def __init__(self, resolver: Resolver, declared: Mapping[str, Node], verifiable: bool, folder: str) -> None:
        self.resolver, self.declared, self.verifiable, self.folder = resolver, declared, verifiable, folder
        self.types = {name: "" for name, kind in declared.items() if kind.value}
        self._chosen_by: set[tuple[str, ...]] = set()

    def resolve_pipeline(self, pipeline: Pipeline) -> Pipeline:
        """Gives the pipeline under the name that it ends up with."""
        prefixes = (pipeline.name,) if pipeline.name else self.resolver.lookup.possible_pipelines()
        section = ("pipelines", pipeline.name) if pipeline.name and not pipeline.unnamed else ("pipelines",)
        search = Search.narrowing(section, pipeline.origin, () if pipeline.unnamed else prefixes)
        settings = self.resolver.table(fields.section("pipelines"), search, pipeline.given)
        if pipeline.unnamed and (name := settings.get("pipeline_name", Node(None)).text):
            pipeline, prefixes = pipeline._replace(name=name), (name,)
        self._receive_settings(pipeline, settings)
        doubt = "is needed only if this branch runs" if pipeline.alternative else ""
        use = _Use(prefixes, pipeline.runs, _dataset(pipeline, settings), doubt)
        if destination := _chosen(pipeline.destination, settings, "destination"):
            self._resolve_with_staging(destination, _chosen(pipeline.staging, settings, "staging"), use)
        elif pipeline.runs and not pipeline.open:
            what = f"the destination of pipeline `{pipeline.name or '*'}`"
            want = Want.one(what, pipeline.origin, search, "destination_type", None)
            self.resolver.wants.append(want._replace(through=pipeline.unset.get("destination")))
        return pipeline

    def resolve_without_pipelines(self, anchor: Origin) -> None:
        """With no pipeline in sight, judge each pipeline and destination that is configured, but demand nothing."""
        lookup = self.resolver.lookup
        names: list[str | None] = [*lookup.names_under("pipelines")]
        for pipeline in names or [None]:
            self.resolve_pipeline(Pipeline(pipeline, anchor))
        for name in () if any(self.types.values()) else lookup.names_under("destination"):
            origin = (lookup.table(("destination", name)) or Node(None, anchor)).origin
            is_typed = lookup.hits("destination_type", Search((("destination", name),), origin))
            if is_typed or name in fields.destinations() or self.declared.get(name, Node(None)).value:
                self._resolve(Target(Node(name, origin)), _Use())

    def _receive_settings(self, pipeline: Pipeline, settings: Mapping[str, Node]) -> None:
        path, rules = ("pipelines", pipeline.name or "*"), fields.section("pipelines")
        # The older `full_refresh`, on or off, replaces `dev_mode`.
        in_force = {key: node for key, node in settings.items() if key != "dev_mode" or "full_refresh" not in settings}
        self.resolver.use_table(path, in_force, rules)
        self.resolver.receive(path, {**fields.defaults(rules, path), **settings}, pipeline.origin)

    def _resolve_with_staging(self, destination: Target, staging: Target | None, use: _Use) -> None:
        if self._resolve(destination, use) in fields.STAGES_ALWAYS and not staging:
            staging = Target(destination.name._replace(value="filesystem"))
        if staging and self._resolve(staging, use._replace(dataset=None)) not in ("", *fields.CAN_STAGE):
            self.resolver.facts.append(Mismatch(staging.name.origin, "a `filesystem` destination"))

    def _resolve(self, target: Target, use: _Use) -> str:
        """Gives its type, if that is a built-in one."""
        if not target.name.text or (target.kind and target.kind.unseen):
            self._note_computed(target)
            return ""
        name = target.name.text.rpartition(".")[2]
        search = Search.narrowing(("destination", name), target.name.origin, use.prefixes)
        if target.parameters is not None:
            owner, path = f"destination `{name}`", search.best
            inject(self.resolver, Injection(owner, path, search, target.parameters, target.given, not use.needed))
            return ""
        self.types.setdefault(name, "")
        kind = self._kind(target, name)
        if kind is None or not self._is_built_in(kind, name):
            return ""
        self.types[name] = kind.text
        self._fill(target, kind, search, use)
        return kind.text

    def _note_computed(self, target: Target) -> None:
        """Destinations that the same variables choose are one doubt, however many pipelines share it."""
        what, fix = "this destination, which code chooses", "write it as plain text or a constant"
        if target.variables:
            what = f"the destination that {quoted(target.variables, 'or')} chooses"
            fix = "give production's value in a file that `env-files` lists, or pass that file with --env-file"
        if target.variables not in self._chosen_by:
            self.resolver.facts.append(Computed(what, target.name.origin, fix))
        self._chosen_by.update([target.variables] if target.variables else [])

    def _kind(self, target: Target, name: str) -> Node | None:
        search, written = Search((("destination", name),), target.name.origin), target.name
        stated = target.kind or self.declared.get(name)
        configured = self.resolver.find("destination_type", {}, search, stated)
        if configured and configured.value is not None:
            self.resolver.use((*search.best, "destination_type"), configured)
            kind = configured._replace(value=configured.text.removeprefix(_BUILT_IN_PREFIX) or configured.value)
            # dlt falls back on a name that is a type if the setting is none.
            if stated or kind.text in fields.destinations() or name not in fields.destinations():
                return kind
        if name in fields.destinations() and written.text in (name, _BUILT_IN_PREFIX + name):
            return written._replace(value=name)
        return written if name in fields.PLUGINS or "." in written.text else self._untyped(name, search)

    def _untyped(self, name: str, search: Search) -> Node | None:
        lookup, variable = self.resolver.lookup, variable_name((*search.best, "destination_type"))
        if lookup.environment.covers(variable):
            return Node(Unseen.DECLARED, search.affects)
        known = {*fields.destinations(), *self.declared, *lookup.names_under("destination")} - {name}
        if self.verifiable or self.declared or closest(name, known, cutoff=0.8):
            in_toml = f"set `destination_type` under `[{fields.toml_path(search.best)}]`, or `{variable}`"
            fix = "give it a `type` under `destinations`" if self.declared else f"give it a type: {in_toml}"
            self.resolver.facts.append(Reference("destination", name, search.affects, known, fix))
        else:
            what = f"the type of destination `{name}`"
            self.resolver.wants.append(Want.one(what, search.affects, search, "destination_type", None))
        return None

    def _is_built_in(self, kind: Node, name: str) -> bool:
        if kind.text in fields.destinations():
            return True
        if kind.unseen or kind.text in fields.PLUGINS or "." in kind.text:
            fix = "write its `destination_type` in .dlt/config.toml" if kind.unseen else "check them by a trial run"
            self.resolver.facts.append(Computed(f"the settings of destination `{name}`", kind.origin, fix))
            self.resolver.opaque.add(("destination", name))
        else:
            fix = did_you_mean(kind.text, fields.destinations().keys()) or "use a type such as `postgres` or `duckdb`"
            self.resolver.facts.append(Mismatch(kind.origin, "a type of destination that dlt has", fix))
        return False

    def _fill(self, target: Target, kind: Node, search: Search, use: _Use) -> None:
        resolver, path = self.resolver, search.best
        owner, rules = f"destination `{path[1]}`", fields.destinations()[kind.text]
        settings = resolver.table(rules, search, target.given)
        requires = fields.requires(kind.text, settings.get("bucket_url", Node(None)).text)
        resolver.use_table(path, settings, rules, requires.settings)
        for key in requires.settings if use.needed else ():
            origin = (resolver.lookup.table(path) or target.name).origin
            want = Want.one(f"`{key}` of {owner}", origin, search, key, settings.get(key))
            resolver.wants.append(want._replace(doubt=use.doubt, through=target.unset.get(key)))
        given, own = target.given.get("credentials"), rules["properties"]["credentials"]
        asked = Credentials(owner, (*path, "credentials"), own, requires, search, given, use.needed, use.doubt)
        settings["credentials"] = resolve_credentials(resolver, asked._replace(through=target.unset.get("credentials")))
        resolver.receive(path, fields.defaults(rules, path) | {"destination_type": kind} | settings, target.name.origin)
        resolver.facts.append(self._connection(owner, kind, settings, use))

    def _connection(self, owner: str, kind: Node, settings: dict[str, Node], use: _Use) -> Connection:
        """A default is nobody's choice, so only the port's is kept: it makes two spellings of one address equal."""
        found = options_of(Node(settings)).items()
        options = {key: node for key, node in found if node.origin.source or node.origin.variable or key == "port"}
        if kind.text == "duckdb" and settings["credentials"].text:
            options["database"] = settings["credentials"]
        place = options.get("database" if kind.text == "duckdb" else "bucket_url", Node("/")).text
        is_relative = not place.startswith(("/", "~")) and ":" not in place
        namespace = (*use.dataset, self.folder) if is_relative and use.dataset is not None else use.dataset
        return Connection(owner, kind, options, writes=not use.doubt, namespace=namespace)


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
        settings.get(key, Node(None)) for key in ("dataset_name", "dataset_name_layout", "dev_mode")
    )
    if name.unseen or layout.unseen or dev_mode.value:
        return None
    return (name.text or f"{pipeline.name}_dataset", layout.text)
