"""Checks a credential's fields, which SAYN itself leaves to the moment of connecting."""

from collections.abc import Iterator

from prodgate import shapes
from prodgate.files import Environment
from prodgate.model import Connection, Fact, Mismatch, Need, Node, Setting, State, quoted
from prodgate.tools.shared import options_of

# What stands in for a required field: other fields (also under `connect_args`), or the driver's own variables.
_REPLACEMENTS: dict[str, dict[str, tuple[str, ...]]] = {
    "postgresql": {
        "host": ("hostaddr", "service", "dsn", "PGHOST", "PGSERVICE"),
        "user": ("service", "dsn", "PGUSER", "PGSERVICE"),
        "password": ("passfile", "sslkey", "service", "dsn", "PGPASSWORD", "PGPASSFILE", "PGSERVICE"),
        "dbname": ("database", "service", "dsn", "PGDATABASE", "PGSERVICE"),
    },
    "mysql": {
        "host": ("unix_socket", "read_default_file"),
        "user": ("read_default_file",),
        "password": ("read_default_file",),
    },
    "snowflake": {"password": ("private_key_file", "private_key", "authenticator", "token")},
    "redshift": {"host": ("cluster_id",), "password": ("cluster_id", "iam")},
}


def credential_facts(
    name: str, written: Node, environment: Environment, writes: bool, namespace: tuple[object, ...] | None
) -> Iterator[Fact]:
    types = shapes.schema("sayn-credential")["$defs"]
    kind = written.at("type")
    is_known = kind.text in types and kind.text != "any"
    rules = types[kind.text if is_known else "any"]
    credential = written if kind.text == "api" else _as_typed(written, rules)
    for path, node in credential.leaves(("credentials", name)):
        is_vital = len(path) == 3 and (kind.text == "api" or path[-1] in rules.get("required", ()))
        yield Setting(path, node, vital=is_vital)
    faults = shapes.check(written, rules)
    absent = [fault for fault in faults if isinstance(fault, Mismatch) and fault.absent and is_known]
    yield from (fault for fault in faults if fault not in absent)
    if is_known and kind.text != "api":
        options = options_of(credential)
        missing = [
            key
            for fault in absent
            if not _is_replaced(key := str(fault.origin.key[-1]), kind.text, options, environment)
        ]
        if missing:
            what, fix = f"{quoted(missing)} of credential `{name}`", f"add {quoted(missing)} to it"
            yield Need(what, written.origin, (), State.MISSING, fix)
        yield Connection(f"credential `{name}`", kind, options, writes, namespace)


def _as_typed(credential: Node, rules: shapes.Schema) -> Node:
    """An unquoted `[name]` or `{{ name }}` is a collection to YAML, but was meant as text."""
    table = dict(credential.table)
    for key in table.keys() & rules["properties"].keys() - {"connect_args"}:
        if table[key].as_typed or (table[key].value is None and key in rules.get("required", ())):
            table[key] = table[key]._replace(value=table[key].as_typed)
    return credential._replace(value=table)


def _is_replaced(key: str, kind: str, options: dict[str, Node], environment: Environment) -> bool:
    others = (key, *_REPLACEMENTS.get(kind, {}).get(key, ()))
    return any(other in options or (other.isupper() and other in environment.variables) for other in others)
