"""Facts about dlt's settings that hold for all its releases."""

from functools import cache
from typing import Any

from prodgate.schema_validation import Schema

SECTIONS = ("runtime", "extract", "normalize", "load", "data_writer", "schema", "providers")
TOP_LEVEL = (*SECTIONS, "destination", "sources", "pipelines")
# Destinations that dlt's commercial packages add. Their fields are not known here.
PLUGINS = frozenset({"iceberg", "delta", "snowflake_plus"})
STAGES_ALWAYS = frozenset({"athena", "dremio"})
# Fields that dlt also takes from a connection string's query.
FROM_QUERY = (
    "authenticator",
    "client_encoding",
    "connect_timeout",
    "driver",
    "private_key",
    "private_key_passphrase",
    "private_key_path",
    "role",
    "secure",
    "send_receive_timeout",
    "token",
    "warehouse",
)


@cache
def of_type(json_type: str, secret: bool, choices: tuple[str, ...]) -> Schema:
    """The schema of one source argument. It is cached because a validator is kept for each one."""
    schema: dict[str, Any] = {"x-secret": secret}
    if json_type:
        schema["type"] = json_type
    if choices:
        schema["enum"] = list(choices)
    return schema
