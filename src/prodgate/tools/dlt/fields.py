"""dlt's settings: their schemas, and what each destination cannot do without."""

from functools import cache
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import toml_key
from prodgate.schema_validation import Schema

SECTIONS = ("runtime", "extract", "normalize", "load", "data_writer", "schema", "providers")
TOP_LEVEL = (*SECTIONS, "destination", "sources", "pipelines")
# Destinations that dlt's commercial packages add; their fields are not known here.
PLUGINS = frozenset({"iceberg", "delta", "snowflake_plus"})
STAGES_ALWAYS = frozenset({"athena", "dremio"})
CAN_STAGE = ("filesystem", "dummy")


class Requires(NamedTuple):
    """Fields that no machine identity can replace. `string` is the form that credentials may take instead."""

    credentials: tuple[str, ...] = ()
    string: str = ""
    one_of: tuple[tuple[str, ...], ...] = ()
    settings: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # any of them replaces `one_of`
    with_oauth: tuple[
        str, ...
    ] = ()  # what a container supplies when the `authenticator` is `oauth`


_LOGIN = Requires(("host", "database", "username", "password"), "url")
CONNECTION_STRING = Requires(("drivername",), "url")
_BUCKET = Requires(settings=("bucket_url",))
_REQUIRES = {
    "bigquery": Requires(string="json"),
    "clickhouse": Requires(("host",), "url"),
    "databricks": Requires(("catalog",)),
    "dremio": _LOGIN._replace(settings=("staging_data_source",)),
    "duckdb": Requires(string="path"),
    "fabric": Requires(("host", "database")),
    "filesystem": _BUCKET,
    "motherduck": Requires(
        (), "motherduck", (("password",),), variables=("MOTHERDUCK_TOKEN", "motherduck_token")
    ),
    "mssql": _LOGIN,
    "postgres": _LOGIN,
    "redshift": _LOGIN,
    "snowflake": Requires(
        ("host", "database"),
        "url",
        (("username", "password"), ("private_key",), ("private_key_path",), ("authenticator",)),
        with_oauth=("host",),
    ),
    "sqlalchemy": CONNECTION_STRING,
    "synapse": _LOGIN,
}
_BY_SCHEME = {
    **dict.fromkeys(
        ["az", "abfs", "abfss", "adl", "azure"],
        _BUCKET._replace(credentials=("azure_storage_account_name",)),
    ),
    **dict.fromkeys(["gs", "gcs", "gdrive"], _BUCKET._replace(string="json")),
}
# Fields that dlt also takes from a connection string's query.
FROM_QUERY = (
    *("connect_timeout", "send_receive_timeout", "client_encoding", "secure", "driver"),
    *(
        "warehouse",
        "role",
        "authenticator",
        "token",
        "private_key",
        "private_key_path",
        "private_key_passphrase",
    ),
)


def requires(kind: str, bucket_url: str) -> Requires:
    scheme, is_url, _ = bucket_url.partition("://")
    return _BY_SCHEME.get(is_url and scheme) or _REQUIRES.get(kind, Requires())


def toml_path(path: tuple[str, ...]) -> str:
    return ".".join(map(toml_key, path))


def section(name: str) -> Schema:
    rules: Schema = schema_validation.schema("dlt-config")["properties"][name]
    return rules.get("additionalProperties", rules)  # type: ignore[no-any-return]


def destinations() -> Schema:
    types: Schema = section("destination")["properties"]
    return types


def connection_string() -> Schema:
    rules: Schema = schema_validation.schema("dlt-config")["$defs"]["connection-string"]
    return rules


@cache
def of_type(name: str, secret: bool, choices: tuple[str, ...]) -> Schema:
    """A schema for one source argument; cached because validators are kept per schema."""
    return (
        {"x-secret": secret}
        | ({"type": name} if name else {})
        | ({"enum": list(choices)} if choices else {})
    )
