"""What a plain YAML scalar means in version 1.1 (PyYAML, so dlt) and 1.2 (ruamel.yaml, so SAYN).

Both raise OverflowError for a number that is too long, and ValueError for a malformed number or date.
A date stays text.
"""

import re
from collections.abc import Callable
from typing import Any

import yaml

from prodgate.documents.limits import MAX_LENGTH

_CONSTANTS = {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
} | {"": None, "~": None}
_INTEGER = re.compile(r"[-+]?(?:0b[01_]+|0o[0-7_]+|0x[\da-fA-F_]+|\d[\d_]*)", re.ASCII)
_FLOAT = re.compile(
    r"[-+]?(?:\d[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?\d+)?|\.[\d_]+(?:[eE][-+]\d+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN)",
    re.ASCII,
)
_LOADER: Any = yaml.SafeLoader("")

Scalar = Callable[[str], object]


def scalar_1_2(text: str) -> object:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(text):
        return int(_short(digits), 0 if digits.lstrip("+-")[:2] in ("0b", "0o", "0x") else 10)
    if _FLOAT.fullmatch(text):
        return float(digits.replace(".", "") if digits[-1] in "fFnN" else _short(digits))
    return _as_1_1(text, ("timestamp",))


def scalar_1_1(text: str) -> object:
    return _as_1_1(text, ("null", "bool", "int", "float", "timestamp"))


def _as_1_1(text: str, kinds: tuple[str, ...]) -> object:
    tag = _LOADER.resolve(yaml.ScalarNode, text, (True, False))
    if not tag.endswith(kinds):
        return text
    value = _LOADER.yaml_constructors[tag](_LOADER, yaml.ScalarNode(tag, _short(text)))
    return text if tag.endswith("timestamp") else value


def _short(number: str) -> str:
    if len(number) > MAX_LENGTH:
        raise OverflowError
    return number
