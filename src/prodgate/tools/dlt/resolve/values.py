"""Finds one value, or one table of values, as dlt does."""

from collections.abc import Collection, Mapping, Sequence

from prodgate import schema_validation
from prodgate.model import Need, Node, Origin, Setting, State, Unseen
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.facts import Keys, NoneArgument, Owner, SecretInConfigFile
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.providers.lookup import Hit, Providers
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.records import Contest, Records, SoughtKeys


def choose(hits: Sequence[Hit], given: Node | None = None) -> tuple[Node | None, Records]:
    """The value that wins, with what it overrode. One that is `given` in code beats them all."""
    nodes = [hit.node for hit in hits]
    if given:
        nodes.insert(0, given)
    if not nodes:
        return None, []
    winner = nodes[0]
    for weaker in nodes[1:]:
        winner = winner.overriding(weaker)
    return winner, [Contest(hits, nodes[0])]


def find_value(
    providers: Providers, key: str, schema: Schema, search: Search, given: Node | None = None
) -> tuple[Node | None, Records]:
    """One value, converted and checked as the schema of its field says."""
    hits = providers.hits(key, search)
    node, records = choose(hits, given)
    if node is None or given:
        return node, records
    if schema.get("x-secret"):
        records += refuse_in_config(hits[0])
    if "type" in schema:
        node = coerced(node, schema["type"])
    if "type" in schema or "pattern" in schema:
        records += schema_validation.check(node, schema)
    return node, records


def find_table(
    providers: Providers, schema: Schema, search: Search, given: Mapping[str, Node]
) -> tuple[dict[str, Node], Records]:
    """The fields of a table that are set anywhere, except its credentials."""
    fields = schema["properties"]
    table: dict[str, Node] = {}
    records: Records = [SoughtKeys(search, fields, table)]
    for key in fields:
        if key == "credentials" or not (providers.may_have(key) or key in given):
            continue
        node, more = find_value(providers, key, fields[key], search, given.get(key))
        records += more
        if node:
            table[key] = node
    return table, records


def refuse_in_config(hit: Hit) -> Records:
    """dlt stops if the first value that it finds for a secret is in a config file."""
    if hit.holds_secrets:
        return []
    return [SecretInConfigFile(hit.address.path, hit.node.origin, hit.is_table)]


def none_argument(key: str, owner: Owner, origin: Origin) -> Need:
    """A None from code is not a gap that dlt fills."""
    variables: Keys = ()
    if origin.variable:
        variables = (origin.variable,)
    at = origin._replace(variable=None)
    return Need(key, at, variables, State.MISSING, detail=NoneArgument(key, owner))


def settings_of(path: Keys, node: Node, *, secret: bool = False, required: bool = False) -> Records:
    """A value in use as a `Setting`, or as one for each value below it."""
    if path[-1] == "query_tag":
        # Snowflake fills the braces of this one itself.
        return [Setting(path, Node(Unseen.COMPUTED, node.origin))]
    if node.table:
        return [Setting((*path, *below), leaf) for below, leaf in node.leaves()]
    return [Setting(path, node, secret, required and not _is_literal_in_code(node))]


def settings_of_table(
    path: Keys, table: Mapping[str, Node], schema: Schema, required: Collection[str] = ()
) -> Records:
    records: Records = []
    for key, node in table.items():
        secret = schema["properties"].get(key, {}).get("x-secret", False)
        records += settings_of((*path, key), node, secret=secret, required=key in required)
    return records


def _is_literal_in_code(node: Node) -> bool:
    """Empty text that code spells out is meant, as for an API whose key is the user name."""
    source = node.origin.source
    return source is not None and source.path.endswith(".py") and not node.origin.variable
