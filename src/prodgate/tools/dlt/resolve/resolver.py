"""Fills dlt's tables of settings from the lookup, and notes what each one receives, refuses or lacks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import Fact, Need, Node, Origin, SecretInConfig, Setting, State, Unseen, dotted
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.providers.lookup import Hit, Keys, Lookup, Search, variable_name


class RequiredValue(NamedTuple):
    """Keys that something cannot do without. Those in `absent` were not found; `whole` could replace them all.

    `doubt` says why they may not be needed after all. `through` is an unset variable by which code would pass them.
    """

    what: str
    origin: Origin
    search: Search
    absent: Sequence[str]
    found: Sequence[Node]
    secret: bool
    whole: tuple[Search, str] | None = None
    alternatives: Sequence[str] = ()
    doubt: str = ""
    through: str | None = None

    @classmethod
    def one(
        cls,
        what: str,
        origin: Origin,
        search: Search,
        key: str,
        node: Node | None,
        secret: bool = False,
    ) -> "RequiredValue":
        return cls(what, origin, search, () if node else (key,), (node,) if node else (), secret)


class Resolver:
    """`pending` holds facts about a value that matter only once something uses it.

    `opaque` holds the tables of things in use whose fields are not known, so that all their keys count as used.
    """

    def __init__(self, lookup: Lookup, pending: Mapping[Origin, Sequence[Fact]]) -> None:
        self.lookup, self.pending = lookup, pending
        self.facts: list[Fact] = []
        self.wants: list[RequiredValue] = []
        self.received: dict[Keys, Node] = {}
        self.opaque: set[Keys] = set()

    def find(
        self, key: str, rules: Schema, search: Search, given: Node | None = None
    ) -> Node | None:
        """One value, converted and checked as its field's schema says."""
        hits = self.lookup.hits(key, search)
        node = self.lookup.take(hits, given)
        if node is None or given:
            return node
        if rules.get("x-secret"):
            self.refuse_if_in_config(hits[0])
        if "type" in rules:
            node = coerced(node, rules["type"])
            self.facts += schema_validation.check(node, rules)
        return node

    def refuse_if_in_config(self, hit: Hit) -> None:
        if not hit.holds_secrets:
            is_table = isinstance(hit.node.value, dict)
            name = variable_name(hit.place.path) + ("__<FIELD>" if is_table else "")
            fix = f"move it to .dlt/secrets.toml, or delete it and set `{name}`"
            self.facts.append(
                SecretInConfig(dotted(hit.place.path), hit.node.origin, fix, is_table)
            )

    def passed_none(self, what: str, origin: Origin) -> None:
        """A None from code is not a gap that dlt fills."""
        variables = (origin.variable,) if origin.variable else ()
        fix = f"{f'set `{origin.variable}`' if variables else 'pass a value'}, or leave it out so that dlt looks it up"
        self.facts.append(
            Need(
                f"{what}, passed as None,",
                origin._replace(variable=None),
                variables,
                State.MISSING,
                fix,
            )
        )

    def table(self, rules: Schema, search: Search, given: Mapping[str, Node]) -> dict[str, Node]:
        """The fields of a table that are set anywhere, except its credentials."""
        known = rules["properties"]
        self.lookup.asked.append((search, known))
        keys = [
            key
            for key in known
            if key != "credentials" and (key in self.lookup.last_keys or key in given)
        ]
        found = ((key, self.find(key, known[key], search, given.get(key))) for key in keys)
        return {key: node for key, node in found if node}

    def use(self, path: Keys, node: Node, secret: bool = False, required: bool = False) -> None:
        required = required and not _is_literal(node)
        for below, leaf in node.leaves():
            self.facts += self.pending.get(leaf.origin, ())
            # Snowflake fills the braces of this one itself.
            if path[-1] != "query_tag":
                self.facts.append(
                    Setting((*path, *below), leaf, secret and not below, required and not below)
                )

    def use_table(
        self, path: Keys, table: Mapping[str, Node], rules: Schema, required: Sequence[str] = ()
    ) -> None:
        for key, node in table.items():
            self.use(
                (*path, key),
                node,
                rules["properties"].get(key, {}).get("x-secret", False),
                key in required,
            )

    def receive(self, path: Keys, table: Mapping[str, Node], origin: Origin) -> None:
        """Record what something receives. A second receiver of one name that gets other values is numbered."""
        node, number, numbered = Node(dict(table), origin), 1, path
        while numbered in self.received and self.received[numbered].to_python() != node.to_python():
            number += 1
            numbered = (*path[:-1], f"{path[-1]}#{number}")
        self.received[numbered] = node

    def receive_unseen(self, want: RequiredValue, value: Unseen) -> None:
        """Show what is absent as supplied out of sight."""
        search, keys = (
            (want.whole[0], [want.whole[1]]) if want.whole else (want.search, want.absent)
        )
        table = self.received.setdefault(search.best, Node({}, want.origin)).value
        table.update({key: Node(value, want.origin.child(key)) for key in keys})

    def receive_more(self, path: Keys, table: Mapping[str, Node], origin: Origin) -> None:
        """Sources of one section share a table, in which the first value of each key stands."""
        if table:
            shared = self.received.setdefault(path, Node({}, origin)).value
            shared.update({key: node for key, node in table.items() if key not in shared})


def _is_literal(node: Node) -> bool:
    """Empty text that code spells out is meant, as for an API that takes its key as the user name."""
    source = node.origin.source
    return source is not None and source.path.endswith(".py") and not node.origin.variable
