"""What a plain YAML scalar means in version 1.1, as in PyYAML, and in 1.2, as in ruamel.yaml.

Both raise OverflowError for a number that is too long, and ValueError for a malformed number or
date. A date stays text.
"""

import re
from collections.abc import Callable
from typing import Any

import yaml

from prodgate.documents.limits import MAX_LENGTH

_CONSTANTS: dict[str, object] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"], None),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"[-+]?(?:0b[01_]+|0o[0-7_]+|0x[\da-fA-F_]+|\d[\d_]*)", re.ASCII)
_FLOAT = re.compile(
    r"[-+]?(?:\d[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?\d+)?|\.[\d_]+(?:[eE][-+]\d+)?"
    r"|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN)",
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
        if digits.lstrip("+-").startswith(("0b", "0o", "0x")):
            return int(_short(digits), base=0)
        return int(_short(digits))
    if _FLOAT.fullmatch(text):
        if digits[-1].isalpha():  # `.inf` and `.nan`
            return float(digits.replace(".", ""))
        return float(_short(digits))
    return _as_1_1(text, ("timestamp",))


def scalar_1_1(text: str) -> object:
    return _as_1_1(text, ("null", "bool", "int", "float", "timestamp"))


def _as_1_1(text: str, kinds: tuple[str, ...]) -> object:
    tag = _LOADER.resolve(yaml.ScalarNode, text, (True, False))
    if not tag.endswith(kinds):
        return text
    value = _LOADER.yaml_constructors[tag](_LOADER, yaml.ScalarNode(tag, _short(text)))
    if tag.endswith("timestamp"):
        return text
    return value


def _short(number: str) -> str:
    if len(number) > MAX_LENGTH:
        raise OverflowError
    return number
