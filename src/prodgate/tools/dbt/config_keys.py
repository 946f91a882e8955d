"""Finds misspelt configs, which dbt accepts in silence."""

from collections.abc import Iterator
from functools import cache

from prodgate.model import Node, UnknownKey, closest

_SECTIONS = ("models", "seeds", "snapshots", "tests", "data_tests")
# The configs of dbt itself. Adapters, packages and macros may define any other.
_CONFIGS = (
    *("access", "alias", "batch_size", "begin", "check_cols", "column_types", "contract"),
    *("concurrent_batches", "database", "dbt_valid_to_current", "delimiter", "docs", "enabled"),
    *("error_if", "event_time", "fail_calc", "freshness", "full_refresh", "grants", "group"),
    *("hard_deletes", "incremental_predicates", "incremental_strategy", "invalidate_hard_deletes"),
    *("limit", "lookback", "materialized", "meta", "on_configuration_change", "on_error"),
    *("on_schema_change", "packages", "persist_docs", "post-hook", "post_hook", "pre-hook"),
    *("pre_hook", "quote_columns", "quoting", "schema", "severity", "snapshot_meta_column_names"),
    *("sql_header", "static_analysis", "store_failures", "store_failures_as", "strategy", "tags"),
    *("target_database", "target_schema", "unique_key", "updated_at", "warn_if", "where"),
)
# An adapter translates its own words for a database and a schema. No other adapter knows them.
_ALIASES = {
    "dataset": ("schema", ("bigquery",)),
    "project": ("database", ("bigquery",)),
    "catalog": ("database", ("databricks", "athena", "trino")),
}
_LEAST_SIMILARITY = 0.8


@cache
def meant_config(name: str) -> str | None:
    """The config of dbt that a name is a misspelling of."""
    if name in _CONFIGS:
        return None
    # A slip leaves one end of a name whole.
    near = [other for other in _CONFIGS if other[:2] == name[:2] or other[-3:] == name[-3:]]
    return closest(name, near, cutoff=_LEAST_SIMILARITY)


def misspelt_configs(project: Node, adapter: str | None) -> Iterator[UnknownKey]:
    for section in _SECTIONS:
        yield from _misspelt_below(project.at(section), adapter)


def _misspelt_below(path: Node, adapter: str | None) -> Iterator[UnknownKey]:
    for key, node in path.table.items():
        name = key.lstrip("+ ")
        if name in _CONFIGS or name == "vars":
            continue
        # Without a `+`, a table is a folder and an empty key may be one.
        if not key.startswith("+") and (node.value is None or isinstance(node.value, dict)):
            yield from _misspelt_below(node, adapter)
            continue
        meant = meant_config(name)
        if name in _ALIASES:
            meant, adapters = _ALIASES[name]
            if adapter is None or adapter in adapters:
                continue
        if meant is not None and path.table.keys().isdisjoint((meant, f"+{meant}")):
            replacement = key.removesuffix(name) + meant
            yield UnknownKey(key, node.origin.of_name, (), replacement=replacement)
