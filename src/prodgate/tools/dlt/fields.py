"""dlt's settings: their schemas, what each destination cannot do without, and how text becomes a value."""

import json
from functools import cache
from typing import Any, NamedTuple

from prodgate import shapes
from prodgate.model import Node, Origin
from prodgate.shapes import Schema

SECTIONS = ("runtime", "extract", "normalize", "load", "data_writer", "schema", "providers")
# Destinations that dlt's commercial packages add; their fields are not known here.
PLUGINS = frozenset({"iceberg", "delta", "snowflake_plus"})
STAGES_ALWAYS = frozenset({"athena", "dremio"})
AZURE_SCHEMES = ("az://", "abfs://", "abfss://", "adl://", "azure://")
_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)


class Requires(NamedTuple):
    """Fields that no machine identity can replace. `string` is the form that credentials may take instead."""

    credentials: tuple[str, ...] = ()
    string: str = ""
    one_of: tuple[tuple[str, ...], ...] = ()
    settings: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # any of them replaces `one_of`


_LOGIN = Requires(("host", "database", "username", "password"), "url")
CONNECTION_STRING = Requires(("drivername",), "url")
REQUIRES = {
    "bigquery": Requires(string="json"),
    "clickhouse": Requires(("host",), "url"),
    "databricks": Requires(("catalog",)),
    "dremio": _LOGIN._replace(settings=("staging_data_source",)),
    "duckdb": Requires(string="path"),
    "fabric": Requires(("host", "database")),
    "filesystem": Requires(settings=("bucket_url",)),
    "motherduck": Requires((), "url", (("password",),), variables=("MOTHERDUCK_TOKEN", "motherduck_token")),
    "mssql": _LOGIN,
    "postgres": _LOGIN,
    "redshift": _LOGIN,
    "snowflake": Requires(
        ("host", "database"),
        "url",
        (("username", "password"), ("private_key",), ("private_key_path",), ("authenticator",)),
    ),
    "sqlalchemy": CONNECTION_STRING,
    "synapse": _LOGIN,
}
# Fields that dlt also takes from a connection string's query.
FROM_QUERY = (
    *("connect_timeout", "send_receive_timeout", "client_encoding", "secure", "driver"),
    *("warehouse", "role", "authenticator", "token", "private_key", "private_key_path", "private_key_passphrase"),
)


def section(name: str) -> Schema:
    rules: Schema = shapes.schema("dlt-config")["properties"][name]
    return rules.get("additionalProperties", rules)  # type: ignore[no-any-return]


def destinations() -> Schema:
    types: Schema = section("destination")["properties"]
    return types


def connection_string() -> Schema:
    rules: Schema = shapes.schema("dlt-config")["$defs"]["connection-string"]
    return rules


@cache
def of_type(name: str, secret: bool) -> Schema:
    """A schema for one source argument; cached because validators are kept per schema."""
    return {"x-secret": secret} | ({"type": name} if name else {})


_defaults: dict[int, dict[str, Node]] = {}


def defaults(table: Schema) -> dict[str, Node]:
    if id(table) not in _defaults:
        fields = table["properties"].items()
        _defaults[id(table)] = {k: Node(f["default"], Origin(key=(k,))) for k, f in fields if "default" in f}
    return _defaults[id(table)]


def coerced(node: Node, rules: Schema) -> Node:
    """The value as dlt converts it for a field. What it cannot convert is left for the schema to report."""
    try:
        value = node.value if node.unseen else _convert(node, rules.get("type"))
    except (ValueError, KeyError, OverflowError, RecursionError):
        return node
    if value is node.value:
        return node
    return Node.of(value, node.origin)._replace(overrode=node.overrode)


def _convert(node: Node, kind: str | None) -> Any:
    value = node.value
    match kind, value:
        case "string", dict() | list():
            return (node.table and node.as_typed) or json.dumps(node.plain(), default=str, separators=(",", ":"))
        case "string", int() | float():
            return str(value)
        case "boolean", str():
            return _BOOLEANS[value.lower()]
        case "boolean", int() | float():
            return bool(value)
        case "integer", str():
            return int(value.strip(), 16 if value.strip().startswith("0x") else 10)
        case "number", str():
            return float(value)
        case "array" | "object", str() if value.count("[") + value.count("{") < 100:
            return json.loads(value)
    return value
