"""The operators, filters and methods that are carried out. Any other gives an unknown value."""

import operator
from collections.abc import Callable
from typing import Any

from jinja2 import nodes
from jinja2.filters import do_float, do_int

from prodgate.analysis.jinja.values import UNKNOWN, apply, concatenate, scalars

TEXT_METHODS = frozenset(
    {"split", "rsplit", "lower", "upper", "strip", "replace", "startswith", "endswith"}
)
MUTATING_METHODS = frozenset(
    {
        *("append", "extend", "insert", "update", "setdefault"),
        *("pop", "popitem", "remove", "clear", "sort", "reverse"),
    }
)

_COMPARISONS: dict[str, Callable[..., Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "gt": operator.gt,
    "lt": operator.lt,
    "gteq": operator.ge,
    "lteq": operator.le,
    "in": lambda item, collection: item in collection,
    "notin": lambda item, collection: item not in collection,
}
_FILTERS: dict[str, Callable[..., Any]] = {
    "float": do_float,
    "int": do_int,
    "length": len,
    "lower": str.lower,
    "replace": str.replace,
    "string": concatenate,
    "trim": str.strip,
    "upper": str.upper,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    nodes.Not: operator.not_,
    nodes.Neg: operator.neg,
    nodes.Add: lambda *sides: operator.add(*scalars(*sides)),
    nodes.Concat: concatenate,
    nodes.List: scalars,
    nodes.Tuple: scalars,
}


def operation_result(node: nodes.Node, operands: list[Any]) -> Any:
    """The value of a node, given the values of its children in order."""
    match node:
        case nodes.Const(value=value) | nodes.TemplateData(data=value):
            return value
        case nodes.Keyword() | nodes.Operand():
            return operands[0]
        case nodes.Compare(ops=[other]):
            return apply(_COMPARISONS[other.op], *operands)
        case nodes.Filter(kwargs=[]) if node.name in _FILTERS:
            return apply(_FILTERS[node.name], *operands)
        case nodes.Test(name="none"):
            return apply(operator.is_, operands[0], None)
        case nodes.Test(name="eq" | "ne" | "in", args=[_]):
            return apply(_COMPARISONS[node.name], *operands)
        case nodes.Slice():
            return _slice(node, operands)
    if type(node) in _OPERATORS:
        return apply(_OPERATORS[type(node)], *operands)
    return UNKNOWN


def _slice(node: nodes.Slice, operands: list[Any]) -> Any:
    given = iter(operands)
    bounds: list[Any] = []
    for bound in (node.start, node.stop, node.step):
        if bound is None:
            bounds.append(None)
        else:
            bounds.append(next(given))
    return apply(slice, *bounds)
