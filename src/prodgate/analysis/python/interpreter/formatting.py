"""Texts that are made with `%` or `str.format`. Only fields without a width are followed."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import partial

from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.values import (
    PythonCall,
    Table,
    Value,
    concatenate,
    derived,
    for_each_combination,
)
from prodgate.model import Unseen

_LONGEST_TEMPLATE = 200
_PLAIN_PERCENT = re.compile(r"(?:[^%\0]|%%|%(?:\(\w+\))?[sd])*+")
_PLAIN_BRACES = re.compile(r"(?:[^{}\0]|\{\{|\}\}|\{\w*\})*+")

# The arguments, by position or by name.
_Fields = dict[Hashable, object]


def percent(template: Value, arguments: Value) -> Value | None:
    """`template % arguments`. None if it is not followed."""
    if not _is_plain(template, _PLAIN_PERCENT):
        return None
    table = arguments.data
    text = re.sub(r"(%%)|(%(?:\(\w+\))?)d", lambda found: found[1] or f"{found[2]}s", template.text)
    if type(table) is Table and table.is_exact and not table.is_list:
        return _fill(template, table.slots, lambda fields: text % fields)
    values: Mapping[Hashable, Value] = {0: arguments}
    if type(table) is Table and table.is_exact and table.frozen:
        values = table.slots
    return _fill(template, values, lambda fields: text % tuple(fields.values()))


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


def _is_printable(value: Value) -> bool:
    return value.is_scalar or value.is_unknown or isinstance(value.data, RepositoryPath)


def _fill(
    template: Value, values: Mapping[Hashable, Value], render: Callable[[_Fields], str]
) -> Value | None:
    for value in values.values():
        if not all(map(_is_printable, value.options)):
            return None
    fill_once = partial(_fill_once, template, list(values), render)
    return for_each_combination(list(values.values()), fill_once)


def _fill_once(
    template: Value, keys: list[Hashable], render: Callable[[_Fields], str], *values: Value
) -> Value:
    """Each field is first filled with its number, so that an unknown one keeps its place."""
    fields: _Fields = {key: f"\0{position}\0" for position, key in enumerate(keys)}
    try:
        marked = render(fields).split("\0")
    except (LookupError, TypeError, ValueError):
        return derived(Unseen.COMPUTED, template, *values)
    parts = [derived(text, template) for text in marked]
    parts[1::2] = [values[int(position)] for position in marked[1::2]]
    return concatenate(*parts)
