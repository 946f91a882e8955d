"""What is known of each adapter, beyond the fields in its schema."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import KeyPath, Node, Sensitivity, closest
from prodgate.schema_validation import Schema


class Login(NamedTuple):
    """Fields that are needed only on connecting. Any one of the groups in `choices` will do."""

    choices: Sequence[Sequence[str]]
    when: tuple[str, str | None] | None = None  # a field, and the value that it must have


class Adapter(NamedTuple):
    """What one adapter needs, besides the fields in its schema."""

    address: Sequence[str]  # the fields that say where data is written
    strategies: str  # its incremental strategies
    logins: Sequence[Login] = ()
    other_packages: Sequence[str] = ()  # those that install it, besides `dbt-NAME`
    parents: Sequence[str] = ()  # the adapters whose macros it inherits


_USUAL = "append delete+insert delete_insert merge microbatch"
_LAKE = "append insert_overwrite merge microbatch"
_SERVER_ADDRESS = ("host", "port", "database", "schema")

ADAPTERS: Mapping[str, Adapter] = {
    "athena": Adapter(
        ("region_name", "s3_staging_dir", "aws_profile_name", "database", "schema"),
        _LAKE,
        other_packages=("dbt-athena-community",),
    ),
    "bigquery": Adapter(
        ("database", "schema"),
        "insert_overwrite merge microbatch",
        [
            Login([["keyfile"]], ("method", "service-account")),
            Login([["keyfile_json"]], ("method", "service-account-json")),
            Login(
                [["token"], ["refresh_token", "client_id", "client_secret", "token_uri"]],
                ("method", "oauth-secrets"),
            ),
            Login([["token_endpoint"]], ("method", "external-oauth-wif")),
        ],
    ),
    "clickhouse": Adapter(
        ("host", "port", "schema"),
        "append delete+insert delete_insert insert_overwrite legacy microbatch",
    ),
    "databricks": Adapter(
        ("host", "database", "schema"),
        f"{_LAKE} delete+insert replace_where",
        [
            Login([["http_path"]]),
            Login([["token"], ["auth_type"]]),
            Login([["token"], ["client_id"]], ("auth_type", "env-oidc")),
            Login([["token"], ["client_id"]], ("auth_type", "file-oidc")),
            Login(
                [
                    ["token"],
                    ["client_id", "client_secret"],
                    ["azure_client_id", "azure_client_secret"],
                ],
                ("auth_type", "oauth"),
            ),
        ],
        parents=("spark",),
    ),
    "duckdb": Adapter(("path", "schema"), _USUAL),
    "postgres": Adapter(_SERVER_ADDRESS, _USUAL, other_packages=("dbt-redshift",)),
    "redshift": Adapter(
        _SERVER_ADDRESS,
        _USUAL,
        [
            Login([["user", "password"]], ("method", "database")),
            Login([["user"]], ("method", "iam")),
        ],
        parents=("postgres",),
    ),
    "snowflake": Adapter(
        ("account", "database", "schema"),
        f"{_USUAL} insert_overwrite",
        [
            Login(
                [["user", "password"], ["user", "private_key"], ["user", "private_key_path"]],
                ("authenticator", None),
            ),
            Login([["token"]], ("authenticator", "oauth")),
            Login([["token"]], ("authenticator", "jwt")),
            Login([["token"]], ("authenticator", "programmatic_access_token")),
            Login([["workload_identity_provider"]], ("authenticator", "workload_identity")),
        ],
    ),
    "spark": Adapter(("host", "schema"), _LAKE, other_packages=("dbt-databricks",)),
    "sqlserver": Adapter(
        _SERVER_ADDRESS, _USUAL, [Login([["database"]]), Login([["driver"]], ("backend", "pyodbc"))]
    ),
    "trino": Adapter(_SERVER_ADDRESS, _USUAL),
}

_OTHER_NAMES = {"pg": "postgres", "psql": "postgres", "mssql": "sqlserver"}

SECRET_FIELDS = frozenset(
    {
        *("password", "pass", "PWD", "private_key", "private_key_passphrase"),
        *("token", "access_token", "refresh_token", "jwt_token", "motherduck_token"),
        *("client_secret", "app_secret", "azure_client_secret", "oauth_client_secret"),
        *("secret_access_key", "aws_secret_access_key", "aws_session_token"),
        *("s3_secret_access_key", "s3_session_token", "starburst_secret_key", "request_data"),
    }
)


def meant_adapter(written: str) -> str | None:
    """The known adapter that a `type` is, or is a misspelling of."""
    name = written.lower().removeprefix("dbt-")
    if name in ADAPTERS:
        return name
    return _OTHER_NAMES.get(name) or closest(name, ADAPTERS, cutoff=0.85)


def adapter_of(target: object) -> str | None:
    """The `type` of a target as templates see it, if it is known."""
    if isinstance(target, dict) and isinstance(target.get("type"), str):
        return str(target["type"])
    return None


def schema_of(adapter: str, target: Node) -> Schema:
    """The schema of a target's fields. Trino has one for each `method`."""
    schemas: Mapping[str, Schema] = schema_validation.schema("dbt-target")["$defs"]
    if adapter != "trino":
        return schemas[adapter]
    return schemas.get(f"trino.{target.at('method').text}", schemas["trino.none"])


def sensitivity_of(key: KeyPath) -> Sensitivity:
    """What a value holds, by its key in profiles.yml or dbt_project.yml."""
    match key:
        case (*_, "secrets", int(), "secret"):
            return Sensitivity.SECRET
        case (_, *_, str(field)) if field in SECRET_FIELDS and key[0] not in _project_keys():
            return Sensitivity.SECRET
        case ("profile" | "name",) | (_, "target"):
            return Sensitivity.NAME
        case (*_, str(field)) if field in _adapter_fields():
            return Sensitivity.PLAIN
        case (str(top), *_) if top in _project_keys() and top != "vars":
            return Sensitivity.PLAIN
    return Sensitivity.UNKNOWN


@cache
def _adapter_fields() -> frozenset[str]:
    names: set[str] = set()
    for schema in schema_validation.schema("dbt-target")["$defs"].values():
        names.update(schema["properties"], schema["x-aliases"])
    return frozenset(names - SECRET_FIELDS - {"keyfile_json", "connection_string_suffix"})


@cache
def _project_keys() -> frozenset[str]:
    return frozenset(schema_validation.schema("dbt-project")["properties"])
