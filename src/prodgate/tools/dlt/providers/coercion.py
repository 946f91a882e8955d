"""How dlt turns a provider's value into the type of a field."""

import json
from typing import Any

from prodgate.model import Node

_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0"], False
)
_MOST_BRACKETS = 100


def coerced(node: Node, kind: str | None) -> Node:
    """The value as a JSON type. What dlt cannot convert is left for the schema to report."""
    try:
        value = _convert(node, kind)
    except (ValueError, KeyError, OverflowError):
        return node
    return (
        node
        if value is node.value
        else Node.from_data(value, node.origin)._replace(overrode=node.overrode)
    )


def guessed(node: Node) -> Node:
    """Text as `dlt.config[...]` gives it: as the first type that it fits."""
    kinds = (
        ["boolean"] if node.text.lower() in ("true", "false") else ["integer", "number", "object"]
    )
    attempts = (coerced(node, kind) for kind in kinds if node.text)
    return next((found for found in attempts if not isinstance(found.value, str | None)), node)


def _convert(node: Node, kind: str | None) -> Any:
    value = node.value
    match kind, value:
        case "string", dict() | list():
            return (node.table and node.as_typed) or json.dumps(
                node.to_python(), default=str, separators=(",", ":")
            )
        case "string", int() | float():
            return str(value)
        case "boolean", str():
            return _BOOLEANS[value.lower()]
        case "boolean", int() | float():
            return bool(value)
        case "integer", str():
            return int(value, 16 if value.strip().startswith("0x") else 10)
        case "number", str():
            return float(value)
        case "array" | "object", str() if value.count("[") + value.count("{") < _MOST_BRACKETS:
            return json.loads(value)
    return value
