"""Finds, from the text alone, the calls of `env_var` and `var` that may need something."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.analysis.jinja import has_jinja
from prodgate.model import Node
from prodgate.secrets import find_secret
from prodgate.tools.dbt.facts import SECRET_PREFIX

_CALL = re.compile(r"\b(\w++)\s*+\(")
_VAR_CALL = re.compile(
    r"""var\s*+\((?:\s*+\\?["']{1,2}(?P<name>[\w.-]++)\\?["']{1,2}\s*+(?=[,)]))?"""
    r"""(?P<default>,\s*+(?!\))(?P<none>(?:default\s*+=\s*+)?[Nn]one\b)?)?"""
)
_TEXT_DEFAULT = re.compile(
    r"""env_var\s*+\(\s*+["'](?P<name>\w++)["']\s*+,\s*+(?:default\s*+=\s*+)?"""
    r"""["'](?P<default>[^"'\n]++)["']"""
)


class Use(NamedTuple):
    """A call of `env_var` or `var` that may need something. `name` is None if it is computed."""

    function: str
    name: str | None


def uses_in(text: str, defined_vars: Mapping[str, Node]) -> set[Use]:
    uses = set()
    for call in _VAR_CALL.finditer(text):
        before = text[max(call.start() - 4, 0) : call.start()]
        if before == "env_" and _env_var_matters(call):
            uses.add(Use("env_var", call["name"]))
        elif not re.search(r"\w$", before) and _var_matters(call, defined_vars):
            uses.add(Use("var", call["name"]))
    return uses


def secret_defaults_in(text: str) -> Iterator[re.Match[str]]:
    for call in _TEXT_DEFAULT.finditer(text):
        if find_secret((call["name"],), call["default"]):
            yield call


def _env_var_matters(call: re.Match[str]) -> bool:
    name = call["name"] or ""
    return name.startswith(SECRET_PREFIX) or not call["default"] or bool(call["none"])


def _var_matters(call: re.Match[str], defined: Mapping[str, Node]) -> bool:
    """A var matters if it is undefined, or if its value is a template that may need something."""
    if call["name"] not in defined:
        return not call["default"]
    text = defined[call["name"]].text
    if not has_jinja(text):
        return False
    if set(_CALL.findall(text)) - {"env_var"}:
        return True
    return any(map(_env_var_matters, _VAR_CALL.finditer(text)))
