"""Resolves the settings and the login of each destination in use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import Computed, Connection, Mismatch, Node, Reference, quoted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.pipelines import Target
from prodgate.tools.dlt.providers.lookup import Keys, Search
from prodgate.tools.dlt.resolve.arguments import Injection, inject
from prodgate.tools.dlt.resolve.credentials import Credentials, resolve_credentials
from prodgate.tools.dlt.resolve.destination_types import DestinationTypes
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver
from prodgate.tools.shared import options_of


class Use(NamedTuple):
    """How a pipeline uses a destination. `doubt` says why it may not use it at all."""

    prefixes: Keys = ()
    needed: bool = False
    dataset: tuple[object, ...] | None = ()
    doubt: str = ""


class Destinations:
    """`folder` tells apart the profiles whose relative paths start in different places."""

    def __init__(self, resolver: Resolver, types: DestinationTypes, folder: str) -> None:
        self.resolver, self.types, self.folder = resolver, types, folder
        self._chosen_by: set[tuple[str, ...]] = set()

    def resolve(self, destination: Target, staging: Target | None, use: Use) -> None:
        if self._resolve(destination, use) in fields.STAGES_ALWAYS and not staging:
            staging = Target(destination.name._replace(value="filesystem"))
        if staging and self._resolve(staging, use._replace(dataset=None)) not in (
            "",
            *fields.CAN_STAGE,
        ):
            self.resolver.facts.append(Mismatch(staging.name.origin, "a `filesystem` destination"))

    def _resolve(self, target: Target, use: Use) -> str:
        """Gives its type, if that is a built-in one."""
        if not target.name.text or (target.kind and target.kind.unseen):
            self._note_computed(target)
            return ""
        name = target.name.text.rpartition(".")[2]
        search = Search.narrowing(("destination", name), target.name.origin, use.prefixes)
        if target.parameters is not None:
            owner, path = f"destination `{name}`", search.best
            inject(
                self.resolver,
                Injection(owner, path, search, target.parameters, target.given, not use.needed),
            )
            return ""
        if (kind := self.types.built_in(target, name)) is None:
            return ""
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

    def _fill(self, target: Target, kind: Node, search: Search, use: Use) -> None:
        resolver, path = self.resolver, search.best
        owner, rules = f"destination `{path[1]}`", fields.destinations()[kind.text]
        settings = resolver.table(rules, search, target.given)
        requires = fields.requires(kind.text, settings.get("bucket_url", Node(None)).text)
        resolver.use_table(path, settings, rules, requires.settings)
        for key in requires.settings if use.needed else ():
            origin = (resolver.lookup.table(path) or target.name).origin
            want = RequiredValue.one(f"`{key}` of {owner}", origin, search, key, settings.get(key))
            resolver.wants.append(want._replace(doubt=use.doubt, through=target.unset.get(key)))
        given, own = target.given.get("credentials"), rules["properties"]["credentials"]
        asked = Credentials(
            owner, (*path, "credentials"), own, requires, search, given, use.needed, use.doubt
        )
        settings["credentials"] = resolve_credentials(
            resolver, asked._replace(through=target.unset.get("credentials"))
        )
        resolver.receive(
            path,
            schema_validation.defaults(rules, path) | {"destination_type": kind} | settings,
            target.name.origin,
        )
        resolver.facts.append(self._connection(owner, kind, settings, use))
        if kind.text == "filesystem":
            resolver.facts += _placeholders(settings, target)

    def _connection(
        self, owner: str, kind: Node, settings: dict[str, Node], use: Use
    ) -> Connection:
        """A default is nobody's choice, so only the port's is kept: it makes two spellings of one address equal."""
        found = options_of(Node(settings)).items()
        options = {
            key: node
            for key, node in found
            if node.origin.source or node.origin.variable or key == "port"
        }
        if kind.text == "duckdb" and settings["credentials"].text:
            options["database"] = settings["credentials"]
        place = options.get("database" if kind.text == "duckdb" else "bucket_url", Node("/")).text
        is_relative = not place.startswith(("/", "~")) and ":" not in place
        namespace = (
            (*use.dataset, self.folder) if is_relative and use.dataset is not None else use.dataset
        )
        return Connection(owner, kind, options, writes=not use.doubt, namespace=namespace)


def _placeholders(settings: dict[str, Node], target: Target) -> Iterator[Reference]:
    """The names in a bucket's `layout`. Arguments that code computes may add any to `extra_placeholders`."""
    layout, extra = (settings.get(key, Node(None)) for key in ("layout", "extra_placeholders"))
    if extra.unseen or any(node.unseen for node in target.given.values()):
        return
    known = [
        *fields.destinations()["filesystem"]["properties"]["layout"]["x-placeholders"],
        *extra.table,
    ]
    for name in re.findall(r"(?<![${])\{(\w+)\}", layout.text):
        yield Reference("variable", name, layout.origin, known, "add it to `extra_placeholders`")
