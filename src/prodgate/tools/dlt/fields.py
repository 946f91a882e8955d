"""Facts about dlt's settings that hold for all its releases."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from prodgate.schema_validation import Schema

SECTIONS = (
    "runtime",
    "extract",
    "normalize",
    "load",
    "data_writer",
    "schema",
    "providers",
    "iceberg_catalog",
)
TOP_LEVEL = (*SECTIONS, "destination", "sources", "pipelines")
# Destinations that dlt's commercial packages add. Their fields are not known here.
PLUGINS = frozenset({"iceberg", "delta", "snowflake_plus"})
LOCAL_TYPES = frozenset({"duckdb", "dummy"})
BUCKET_SOURCES = ("filesystem", "readers")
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
_TUNING_KEYS = (
    "buffer_max_items",
    "file_max_bytes",
    "file_max_items",
    "max_parallel_load_jobs",
    "parallelism_strategy",
    "pool_type",
    "progress",
    "run_sleep",
    "start_method",
    "workers",
)
# dlt takes ISO 8601 and a number of seconds. Text that starts in any other way is refused.
_DATE = {
    "pattern": r"^(?:\d{4}(?![-/]\d(?!\d))|\s*[-+]?[\d.]+\s*$)",
    "x-expected": "a date",
    "x-fix": "write it as `2024-01-31`, or as `2024-01-31T10:00:00Z`",
}


def only_tunes(path: Sequence[object]) -> bool:
    """Whether a setting changes only how fast a run is, or what it logs."""
    return "runtime" in path[:-1] or path[-2:-1] == ("extract",) or path[-1] in _TUNING_KEYS


@cache
def of_type(json_type: str, secret: bool, choices: tuple[str, ...]) -> Schema:
    """The schema of one source argument. It is cached because a validator is kept for each one."""
    schema: dict[str, Any] = {"x-secret": secret}
    if json_type == "date":
        schema |= _DATE
    elif json_type:
        schema["type"] = json_type
    if choices:
        schema["enum"] = list(choices)
    return schema
