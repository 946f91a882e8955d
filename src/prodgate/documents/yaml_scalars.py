"""What a plain YAML scalar means in version 1.1 (PyYAML, so dlt) and 1.2 (ruamel.yaml, so SAYN)."""

import re

import yaml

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
_LOADER = yaml.SafeLoader("")


def scalar_1_2(text: str) -> object:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(text):
        return int(digits, 0 if digits.lstrip("+-")[:2] in ("0b", "0o", "0x") else 10)
    if _FLOAT.fullmatch(text):
        return float(digits.replace(".", "") if digits[-1] in "fFnN" else digits)
    return text


def scalar_1_1(text: str) -> object:
    tag: str = _LOADER.resolve(yaml.ScalarNode, text, (True, False))
    if not tag.endswith((":bool", ":int", ":float", ":null")):
        return text
    return _LOADER.yaml_constructors[tag](_LOADER, yaml.ScalarNode(tag, text))
