"""How dlt turns a provider's value into the type of a field."""

import json
from typing import Any

from prodgate.model import Node

_TRUE = ("true", "t", "yes", "y", "1")
_FALSE = ("false", "f", "no", "n", "0")
_MOST_BRACKETS = 100


def coerced(node: Node, json_type: str | None) -> Node:
    """The value as a JSON type. What dlt cannot convert is left for the schema to report."""
    try:
        value = _convert(node, json_type)
    except (ValueError, OverflowError):
        return node
    if value is node.value:
        return node
    return Node(Node.from_data(value, node.origin).value, node.origin, node.overrode)


def guessed(node: Node) -> Node:
    """Text as `dlt.config[...]` gives it: as the first type that it fits."""
    if not node.text:
        return node
    if node.text.lower() in ("true", "false"):
        return coerced(node, "boolean")
    for json_type in ("integer", "number", "object"):
        converted = coerced(node, json_type)
        if not isinstance(converted.value, str | None):
            return converted
    return node


def _convert(node: Node, json_type: str | None) -> Any:
    value = node.value
    match json_type, value:
        case "string", dict() if node.as_typed:
            return node.as_typed
        case "string", dict() | list():
            return json.dumps(node.to_python(), default=str, separators=(",", ":"))
        case "string", int() | float():
            return str(value)
        case "boolean", str() if value.lower() in (*_TRUE, *_FALSE):
            return value.lower() in _TRUE
        case "boolean", int() | float():
            return bool(value)
        case "integer", str() if value.strip().startswith("0x"):
            return int(value, 16)
        case "integer", str():
            return int(value)
        case "number", str():
            return float(value)
        case "array" | "object", str() if value.count("[") + value.count("{") < _MOST_BRACKETS:
            return json.loads(value)
    return value
