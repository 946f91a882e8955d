"""What the fuzz tests share. `FUZZ=N` gives each N random examples, not a seeded few."""

import json
import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

LONG_RUN = int(os.environ.get("FUZZ", "0"))


def fuzz(quick):
    return settings(
        max_examples=LONG_RUN or quick,
        derandomize=not LONG_RUN,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def trees(keys, leaves):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=8,
    )


def as_toml(table):
    return "".join(f"{_toml(key)} = {_toml(value)}\n" for key, value in table.items())


def _toml(value):
    """TOML has no null, so that becomes an empty table."""
    if value is None or isinstance(value, dict):
        pairs = [f"{_toml(key)} = {_toml(item)}" for key, item in (value or {}).items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, float):
        return repr(value)
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
