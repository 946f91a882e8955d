"""The generated descriptions of dlt's releases.

A document, `schemas/NAME.json`, describes the newest release. `schemas/NAME.history.json` holds a
JSON Merge Patch (RFC 7386) for each older release that differs from the one after it.
"""

from functools import cache

from prodgate.schema_validation import Schema, bundled

NEWEST_MINOR = 31
CONFIG = "dlt-config.schema"
REST_API = "dlt-rest-api.schema"
LIBRARY = "dlt-library"


@cache
def document(name: str, minor: int) -> Schema:
    """A document as it is for dlt 1.MINOR. Releases share its parts, so never change it."""
    if minor >= NEWEST_MINOR:
        return bundled(f"{name}.json")
    patch = bundled(history_file(name)).get(f"1.{minor}", {})
    return _patched(document(name, minor + 1), patch)


def history_file(name: str) -> str:
    return f"{name.removesuffix('.schema')}.history.json"


def _patched(target: Schema, patch: Schema) -> Schema:
    if not patch:
        return target
    result = dict(target)
    for key, value in patch.items():
        if value is None:
            del result[key]
        elif isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = _patched(result[key], value)
        else:
            result[key] = value
    return result
