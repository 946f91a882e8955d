"""Texts that are made with `%` or `str.format`. Only fields without a width are followed."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import partial

from prodgate.analysis.python.interpreter.values import (
    PythonCall,
    Table,
    Value,
    derived,
    for_each_combination,
)
from prodgate.model import Unseen

_LONGEST_TEMPLATE = 200
_PLAIN_PERCENT = re.compile(r"(?:[^%]|%%|%(?:\(\w+\))?[sd])*+")
_PLAIN_BRACES = re.compile(r"(?:[^{}]|\{\{|\}\}|\{\w*\})*+")

# The arguments, by position or by name.
_Fields = dict[Hashable, object]


def percent(template: Value, arguments: Value) -> Value | None:
    """`template % arguments`. None if it is not followed."""
    if not _is_plain(template, _PLAIN_PERCENT):
        return None
    table = arguments.data
    if type(table) is Table and table.is_exact and not table.is_list:
        return _fill(template, table.slots, lambda fields: template.text % fields)
    values: Mapping[Hashable, Value] = {0: arguments}
    if type(table) is Table and table.is_exact and table.frozen:
        values = table.slots
    return _fill(template, values, lambda fields: template.text % tuple(fields.values()))


def format_method(template: Value, call: PythonCall) -> Value | None:
    """`template.format(...)`. None if it is not followed."""
    if call.open or not _is_plain(template, _PLAIN_BRACES):
        return None

    def render(fields: _Fields) -> str:
        positional = [fields[position] for position in range(len(call.positional))]
        named = {name: fields[name] for name in call.keywords}
        return template.text.format(*positional, **named)

    values: dict[Hashable, Value] = dict(enumerate(call.positional))
    values.update(call.keywords.items())
    return _fill(template, values, render)


def _is_plain(template: Value, pattern: re.Pattern[str]) -> bool:
    return 0 < len(template.text) <= _LONGEST_TEMPLATE and bool(pattern.fullmatch(template.text))


def _fill(
    template: Value, values: Mapping[Hashable, Value], render: Callable[[_Fields], str]
) -> Value | None:
    for value in values.values():
        if not all(option.is_scalar or option.is_unknown for option in value.options):
            return None
    fill_once = partial(_fill_once, template, list(values), render)
    return for_each_combination(list(values.values()), fill_once)


def _fill_once(
    template: Value, keys: list[Hashable], render: Callable[[_Fields], str], *values: Value
) -> Value:
    if not all(isinstance(value.data, str | int) for value in values):
        return derived(Unseen.COMPUTED, template, *values)
    fields = {key: value.data for key, value in zip(keys, values, strict=True)}
    try:
        return derived(render(fields), template, *values)
    except (LookupError, TypeError, ValueError):
        return derived(Unseen.COMPUTED, template, *values)
