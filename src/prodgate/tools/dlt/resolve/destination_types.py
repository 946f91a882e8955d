"""Finds the type behind a destination's name."""

from collections.abc import Mapping

from prodgate.model import (
    Computed,
    Mismatch,
    Node,
    Origin,
    Reference,
    Unseen,
    closest,
    did_you_mean,
)
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.pipelines import Target
from prodgate.tools.dlt.providers.lookup import Search, variable_name
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver

_BUILT_IN_PREFIX = "dlt.destinations."


class DestinationTypes:
    """`declared` has the `type` of each destination of a dlt.yml.

    `known` collects the built-in type of each destination in use; it is empty for any other that is named.
    """

    def __init__(self, resolver: Resolver, declared: Mapping[str, Node], verifiable: bool) -> None:
        self.resolver, self.declared, self.verifiable = resolver, declared, verifiable
        self.known = {name: "" for name, kind in declared.items() if kind.value}

    def built_in(self, target: Target, name: str) -> Node | None:
        """The type, if it is one whose fields are known; otherwise a fact says why not."""
        kind = self._kind(target, name)
        if kind and self._is_built_in(kind, name):
            self.known[name] = kind.text
            return kind
        self.known.setdefault(name, "")
        return None

    def has_one(self, name: str) -> bool:
        is_set = self.resolver.lookup.hits(
            "destination_type", Search((("destination", name),), Origin())
        )
        return bool(is_set) or name in self.known or name in fields.destinations()

    def _kind(self, target: Target, name: str) -> Node | None:
        search, written = Search((("destination", name),), target.name.origin), target.name
        stated = target.kind or self.declared.get(name)
        configured = self.resolver.find("destination_type", {}, search, stated)
        if configured and configured.value is not None:
            self.resolver.use((*search.best, "destination_type"), configured)
            kind = configured._replace(
                value=configured.text.removeprefix(_BUILT_IN_PREFIX) or configured.value
            )
            # dlt falls back on a name that is a type if the setting is none.
            if stated or kind.text in fields.destinations() or name not in fields.destinations():
                return kind
        if name in fields.destinations() and written.text in (name, _BUILT_IN_PREFIX + name):
            return written._replace(value=name)
        return (
            written
            if name in fields.PLUGINS or "." in written.text
            else self._untyped(name, search)
        )

    def _untyped(self, name: str, search: Search) -> Node | None:
        lookup, variable = self.resolver.lookup, variable_name((*search.best, "destination_type"))
        if lookup.environment.covers(variable):
            return Node(Unseen.DECLARED, search.affects)
        known = {*fields.destinations(), *self.declared, *lookup.names_under("destination")} - {
            name
        }
        if self.verifiable or self.declared or closest(name, known, cutoff=0.8):
            in_toml = (
                f"set `destination_type` under `[{fields.toml_path(search.best)}]`, or `{variable}`"
            )
            fix = (
                "give it a `type` under `destinations`"
                if self.declared
                else f"give it a type: {in_toml}"
            )
            self.resolver.facts.append(Reference("destination", name, search.affects, known, fix))
        else:
            what = f"the type of destination `{name}`"
            self.resolver.wants.append(
                RequiredValue.one(what, search.affects, search, "destination_type", None)
            )
        return None

    def _is_built_in(self, kind: Node, name: str) -> bool:
        if kind.text in fields.destinations():
            return True
        if kind.unseen or kind.text in fields.PLUGINS or "." in kind.text:
            fix = (
                "write its `destination_type` in .dlt/config.toml"
                if kind.unseen
                else "check them by a trial run"
            )
            self.resolver.facts.append(
                Computed(f"the settings of destination `{name}`", kind.origin, fix)
            )
            self.resolver.opaque.add(("destination", name))
        else:
            fix = (
                did_you_mean(kind.text, fields.destinations().keys())
                or "use a type such as `postgres` or `duckdb`"
            )
            self.resolver.facts.append(
                Mismatch(kind.origin, "a type of destination that dlt has", fix)
            )
        return False
