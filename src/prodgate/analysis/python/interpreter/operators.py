"""Comparisons, text and the other operations that change nothing."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from prodgate.analysis.python.interpreter.formatting import format_method
from prodgate.analysis.python.interpreter.paths import path_attribute
from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PythonCall,
    PythonObject,
    Sentinel,
    Table,
    Value,
    concatenate,
    derived,
    for_each_combination,
    function,
    inputs_of,
    items_of,
    new_list,
    one_of,
    returning,
    spread_items,
    truth,
)
from prodgate.analysis.python.module import Expr
from prodgate.model import Unseen

_ORDERINGS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_TIDYING_METHODS = frozenset({"lower", "upper", "casefold", "strip", "lstrip", "rstrip"})
_TEXT_METHODS = _TIDYING_METHODS | {
    "startswith",
    "endswith",
    "removeprefix",
    "removesuffix",
    "replace",
    "split",
}
_LONGEST_REPLACEMENT = 200


def negation(value: Value) -> Value:
    answer = truth(value)
    if answer is None:
        return derived(Unseen.COMPUTED, value)
    return derived(not answer, value)


def compare(kind: type, left: Value, right: Value, expr: Expr) -> Value:
    if kind is ast.NotEq:
        return negation(compare(ast.Eq, left, right, expr))
    if kind is ast.IsNot:
        return negation(compare(ast.Is, left, right, expr))
    if kind is ast.NotIn:
        return negation(compare(ast.In, left, right, expr))
    if kind is ast.In:
        return for_each_combination([left, right], lambda key, box: _contains(box, key, expr))
    if kind in _ORDERINGS:
        if isinstance(left.data, int | float) and isinstance(right.data, int | float):
            return derived(_ORDERINGS[kind](left.data, right.data), left, right)
        return derived(Unseen.COMPUTED, left, right)
    return for_each_combination([left, right], _equals)


def _equals(left: Value, right: Value) -> Value:
    if left.is_scalar and right.is_scalar:
        return derived(left.data == right.data, left, right)
    for one, other in ((left, right), (right, left)):
        if one.data is None and _is_never_none(other):
            return derived(False, left, right)
    return derived(Unseen.COMPUTED, left, right)


def _is_never_none(value: Value) -> bool:
    if isinstance(value.data, PythonObject):
        return value.data.is_never_none
    return value.data not in (Unseen.COMPUTED, Sentinel.ABSENT)


def _contains(container: Value, key: Value, expr: Expr) -> Value:
    if isinstance(container.data, PythonObject):
        return container.data.contains(key, expr)
    if isinstance(container.data, str) and isinstance(key.data, str):
        return derived(key.data in container.data, key, container)
    if not key.is_scalar:
        return derived(Unseen.COMPUTED, key, container)
    items, is_open = items_of(container)
    answers = {truth(for_each_combination([key, item], _equals)) for item in items}
    if True in answers:
        return derived(True, key)
    if is_open or None in answers or truth(container) is None:
        return derived(Unseen.COMPUTED, key, container, *items)
    return derived(False, key)


def add(left: Value, right: Value) -> Value:
    """Join texts or lists. Numbers are left unknown, as they mostly count iterations."""
    if isinstance(left.data, str) and isinstance(right.data, str):
        return derived(left.data + right.data, left, right)
    if type(left.data) is Table or type(right.data) is Table:
        first, first_is_open = spread_items(left)
        second, second_is_open = spread_items(right)
        return new_list([*first, *second], is_open=first_is_open or second_is_open)
    if left.text or right.text or left.pieces or right.pieces:
        return concatenate(left, right)
    return derived(Unseen.COMPUTED, left, right)


def table_item(table: Table, key: Value) -> Value:
    """What a table holds under a key, which may be `ABSENT`."""
    if not key.is_scalar or (table.is_list and not table.is_exact):
        possible = list(table.slots.values())
        if not table.slots:
            possible.append(UNKNOWN)
        return one_of([*possible, Value(Sentinel.ABSENT)], key.inputs)
    position = key.data
    if table.is_list and isinstance(position, int) and position < 0:
        position += len(table.slots)
    if position in table.slots:
        return table.slots[position]
    if table.is_open:
        return one_of([table.slots[Sentinel.OTHER_KEYS], UNKNOWN, Value(Sentinel.ABSENT)])
    return Value(Sentinel.ABSENT)


def sliced(value: Value, bounds: Sequence[Value]) -> Value:
    table = value.data
    if type(table) is not Table:
        return derived(Unseen.COMPUTED, value)
    items, _ = items_of(value)
    start, stop, step = (bound.data for bound in bounds)
    is_plain = isinstance(start, int | None) and isinstance(stop, int | None) and step is None
    if table.is_exact and is_plain:
        return new_list(items[start:stop], frozen=table.frozen)
    possible = [one_of([item, Value(Sentinel.ABSENT)], inputs_of(bounds)) for item in items]
    return new_list(possible, is_open=table.is_open).decided_by(value.inputs)


def text_method(text: Value, name: str) -> Value:
    """A method of a text, which may be the text of an unseen variable."""
    if text.is_unknown:
        if name in _TIDYING_METHODS:
            return returning(text)
        return derived(Unseen.COMPUTED, text)
    if name == "format":
        return function(lambda call: format_method(text, call))
    if name in _TEXT_METHODS:
        return function(lambda call: _call_text_method(text, name, call))
    if name == "join":
        return function(lambda call: _join(text, call.argument(0)))
    return path_attribute(text, name)


def _join(separator: Value, texts: Value) -> Value:
    table = texts.data
    if type(table) is not Table or not table.is_exact or not table.slots:
        return derived(Unseen.COMPUTED, texts)
    parts = [part for item in items_of(texts)[0] for part in (separator, item)]
    return concatenate(*parts[1:])


def _call_text_method(text: Value, name: str, call: PythonCall) -> Value:
    arguments = [value.data for value in call.positional]
    is_plain = all(isinstance(one, str) and len(one) < _LONGEST_REPLACEMENT for one in arguments)
    if call.keywords or call.open or not is_plain:
        return derived(Unseen.COMPUTED, text)
    try:
        result = getattr(text.data, name)(*arguments)
    except (TypeError, ValueError):
        return UNKNOWN
    if isinstance(result, list):
        return new_list(derived(part, text) for part in result)
    return derived(result, text, *call.positional)
