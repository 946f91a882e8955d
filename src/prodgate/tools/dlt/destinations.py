"""Resolves a pipeline's own settings, and finds its destination's type, section and values."""

from collections.abc import Mapping
from typing import NamedTuple

from prodgate.model import Computed, Connection, Mismatch, Node, Reference, Unseen, closest, did_you_mean
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.arguments import Injection, inject, signature
from prodgate.tools.dlt.credentials import Credentials, resolve_credentials
from prodgate.tools.dlt.fields import Requires
from prodgate.tools.dlt.lookup import Keys, Search, variable_name
from prodgate.tools.dlt.pipelines import Pipeline, Target
from prodgate.tools.dlt.resolver import Resolver, Want
from prodgate.tools.shared import options_of

_DECLARE = "write it as plain text or a constant, or list the variable that holds it in `env-files`"


class _Use(NamedTuple):
    """How a pipeline uses a destination."""

    pipelines: Keys
    needed: bool
    dataset: tuple[object, ...] | None


class Destinations:
    """`declared` gives the `type` of each destination of a dlt.yml. `types` collects the type of each one in use."""

    def __init__(self, resolver: Resolver, declared: Mapping[str, Node], verifiable: bool) -> None:
        self.resolver, self.declared, self.verifiable = resolver, declared, verifiable
        self.types: dict[str, str] = {}

    def resolve_pipeline(self, pipeline: Pipeline) -> None:
        resolver, rules = self.resolver, fields.section("pipelines")
        prefixes = (pipeline.name,) if pipeline.name else resolver.lookup.possible_pipelines()
        section = ("pipelines", pipeline.name) if pipeline.name else ("pipelines",)
        settings = resolver.table(rules, search := Search.narrowing(section, pipeline.origin, prefixes), pipeline.given)
        path = ("pipelines", pipeline.name or "*")
        resolver.use_table(path, settings, rules)
        resolver.receive(path, fields.defaults(rules) | settings, pipeline.origin)
        use = _Use(prefixes, pipeline.runs, _dataset(pipeline, settings))
        destination = _chosen(pipeline.destination, settings, "destination")
        staging = _chosen(pipeline.staging, settings, "staging")
        if destination is None and pipeline.runs and not pipeline.open:
            what = f"the destination of pipeline `{path[1]}`"
            resolver.wants.append(Want(what, pipeline.origin, search, ["destination_type"], (), secret=False))
        if destination and self.resolve(destination, use) in fields.STAGES_ALWAYS and not staging:
            staging = Target(destination.name._replace(value="filesystem"))
        if staging:
            self.resolve(staging, use._replace(dataset=None))

    def resolve_assumed(self) -> None:
        """With no pipeline in sight, judge each destination that is configured, but demand none."""
        lookup = self.resolver.lookup
        for name in lookup.names_under("destination"):
            table = lookup.table(("destination", name))
            if table and (name in fields.destinations() or name in self.declared or "destination_type" in table.table):
                self.resolve(Target(Node(name, table.origin)), _Use((), needed=False, dataset=()))

    def resolve(self, target: Target, use: _Use) -> str | None:
        if target.name.unseen or (target.kind and target.kind.unseen):
            self.resolver.facts.append(Computed("this destination, which code chooses", target.name.origin, _DECLARE))
            return None
        name = str(target.name.value)
        search = Search.narrowing(("destination", name), target.name.origin, use.pipelines)
        if target.function:
            parameters = signature(target.function)[2:]
            injection = Injection(f"destination `{name}`", ("destination", name), search, parameters, target.given)
            inject(self.resolver, injection._replace(open=not use.needed))
            return None
        kind = self._kind(target, name)
        if kind and self._is_built_in(kind, name):
            self.types[name] = kind.text
            self._fill(target, kind, search, use)
        return kind.text if kind else None

    def _kind(self, target: Target, name: str) -> Node | None:
        origin = target.name.origin
        search = Search((("destination", name),), origin)
        configured = self.resolver.find("destination_type", {}, search, target.kind or self.declared.get(name))
        short = name.removeprefix("dlt.destinations.")
        if short in fields.destinations() and not (configured and configured.value in tuple(fields.destinations())):
            return target.name._replace(value=short)
        if configured or name in fields.PLUGINS or "." in name:
            kind = configured or target.name
            return kind._replace(value=kind.text.removeprefix("dlt.destinations.")) if kind.text else kind
        variable = variable_name(("destination", name, "destination_type"))
        known = [*fields.destinations(), *self.declared, *self.resolver.lookup.names_under("destination")]
        if self.resolver.lookup.environment.covers(variable):
            return Node(Unseen.DECLARED, origin)
        if self.verifiable or self.declared or closest(name, known, cutoff=0.8):
            fix = f'give it a type: set `destination_type = "postgres"` under `[destination.{name}]`, or `{variable}`'
            defined = [other for other in known if other != name]
            self.resolver.facts.append(Reference("destination", name, origin, defined, fix))
        else:
            what = f"the type of destination `{name}`"
            self.resolver.wants.append(Want(what, origin, search, ["destination_type"], (), secret=False))
        return None

    def _is_built_in(self, kind: Node, name: str) -> bool:
        if kind.text in fields.destinations():
            return True
        if kind.unseen or kind.text in fields.PLUGINS or "." in kind.text:
            fix = (
                "write a built-in `destination_type` in .dlt/config.toml"
                if kind.unseen
                else "check them by a trial run"
            )
            self.resolver.facts.append(Computed(f"the settings of destination `{name}`", kind.origin, fix))
        else:
            fix = did_you_mean(kind.text, fields.destinations().keys()) or "use a type such as `postgres` or `duckdb`"
            self.resolver.facts.append(Mismatch(kind.origin, "a type of destination that dlt has", fix))
        return False

    def _fill(self, target: Target, kind: Node, search: Search, use: _Use) -> None:
        resolver, path = self.resolver, search.sections[0]
        owner, rules = f"destination `{path[1]}`", fields.destinations()[kind.text]
        requires = fields.REQUIRES.get(kind.text, Requires())
        settings = resolver.table(rules, search, target.given)
        resolver.use_table(path, settings, rules, requires.settings)
        for key in requires.settings if use.needed else ():
            origin = (resolver.lookup.table(path) or target.name).origin
            found = [settings[key]] if key in settings else []
            resolver.wants.append(Want(f"`{key}` of {owner}", origin, search, [] if found else [key], found, False))
        if "bucket_url" in settings and settings["bucket_url"].text.startswith(fields.AZURE_SCHEMES):
            requires = requires._replace(credentials=("azure_storage_account_name",))
        given, own = target.given.get("credentials"), rules["properties"]["credentials"]
        asked = Credentials(owner, (*path, "credentials"), own, requires, search, given, use.needed)
        settings["credentials"] = credentials = resolve_credentials(resolver, asked)
        resolver.receive(path, fields.defaults(rules) | {"destination_type": kind} | settings, target.name.origin)
        options = options_of(Node(settings))
        if requires.string == "path" and credentials.text:
            options["database"] = credentials
        resolver.facts.append(Connection(owner, kind, options, True, use.dataset))


def _chosen(in_code: Target | None, settings: Mapping[str, Node], role: str) -> Target | None:
    """The pipeline's settings name a destination where code does not, and rename one that code gives by its type."""
    kind, name = settings.get(f"{role}_type"), settings.get(f"{role}_name")
    if in_code is None:
        return Target(name, kind) if name else kind and Target(kind)
    if name and in_code.kind is None and in_code.name.text in fields.destinations():
        return in_code._replace(name=name._replace(origin=in_code.name.origin), kind=in_code.name)
    return in_code


def _dataset(pipeline: Pipeline, settings: Mapping[str, Node]) -> tuple[object, ...] | None:
    parts = [settings.get(key, Node(None)) for key in ("dataset_name", "dataset_name_layout", "dev_mode")]
    if any(part.unseen for part in parts) or parts[2].value:
        return None
    return (parts[0].text or f"{pipeline.name}_dataset", parts[1].text)
