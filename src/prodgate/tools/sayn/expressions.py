"""The value of a Jinja expression, where the parameters settle it. Only the operations listed here are carried out."""

import operator
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from jinja2 import nodes

from prodgate.model import Unseen

UNKNOWN = Unseen.COMPUTED

# Longer text is no name of a file or a database, and a template could double its length again and again.
_LONGEST_TEXT = 1000
_OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "gt", "lt")},
    "gteq": operator.ge,
    "lteq": operator.le,
    "in": lambda item, collection: item in collection,
    "notin": lambda item, collection: item not in collection,
}
_FILTERS: dict[str, Callable[..., Any]] = {
    "length": len,
    "lower": str.lower,
    "upper": str.upper,
    "trim": str.strip,
    "replace": str.replace,
}
TEXT_METHODS = frozenset(
    {"split", "rsplit", "lower", "upper", "strip", "replace", "startswith", "endswith"}
)


class Missing(NamedTuple):
    """A name that is not defined. That is a fault only once something is asked of its value."""

    name: str
    line: int
    defined: Collection[str]
    fix: str


def is_known(value: object) -> bool:
    return not isinstance(value, Unseen)


def part_of(whole: Any, key: Any, node: nodes.Getattr | nodes.Getitem) -> Any:
    """`whole.key` or `whole[key]`, which Jinja takes alike."""
    if isinstance(whole, dict) and isinstance(key, str):
        if hasattr(whole, key) and (isinstance(node, nodes.Getattr) or key not in whole):
            return UNKNOWN
        if key in whole or not (owner := _dotted(node.node)):
            return whole.get(key, UNKNOWN)
        return Missing(
            f"{owner}.{key}",
            node.lineno,
            [f"{owner}.{other}" for other in whole],
            f"use a name that `{owner}` has",
        )
    return _apply(operator.getitem, whole, key)


def _dotted(node: nodes.Node) -> str:
    match node:
        case nodes.Name():
            return node.name
        case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))) if (
            owner := _dotted(node.node)
        ):
            return f"{owner}.{key}"
    return ""


def combined(node: nodes.Node, operands: list[Any]) -> Any:
    """The value of a node, given those of its children in order."""
    match node:
        case nodes.Const(value=value) | nodes.TemplateData(data=value):
            return value
        case nodes.Keyword() | nodes.Operand():
            return operands[0]
        case nodes.Compare(ops=[other]):
            return _apply(_OPERATORS[other.op], *operands)
        case nodes.Filter(kwargs=[]) if node.name in _FILTERS:
            return _apply(_FILTERS[node.name], *operands)
        case nodes.Test(name="none"):
            return _apply(operator.is_, operands[0], None)
        case nodes.Slice():
            bounds = iter(operands)
            return _apply(
                slice,
                *(next(bounds) if bound else None for bound in (node.start, node.stop, node.step)),
            )
    function = _BY_TYPE.get(type(node))
    return _apply(function, *operands) if function else UNKNOWN


def method_result(text: Any, name: str, arguments: list[Any]) -> Any:
    return _apply(getattr(str, name), text, *arguments)


def _scalars(*items: Any) -> list[Any]:
    """Nested collections could grow without limit, so their value is left unknown."""
    if any(isinstance(item, list | dict) for item in items):
        raise TypeError
    return list(items)


def concatenated(*parts: Any) -> Any:
    return _apply(lambda *known: "".join(map(str, _scalars(*known))), *parts)


_BY_TYPE: dict[type, Callable[..., Any]] = {
    nodes.Not: operator.not_,
    nodes.Neg: operator.neg,
    nodes.Add: lambda *sides: operator.add(*_scalars(*sides)),
    nodes.Concat: concatenated,
    nodes.List: _scalars,
    nodes.Tuple: _scalars,
}


def _apply(function: Callable[..., Any], *operands: Any) -> Any:
    if not all(
        is_known(one) and not (isinstance(one, str) and len(one) > _LONGEST_TEXT)
        for one in operands
    ):
        return UNKNOWN
    try:
        return function(*operands)
    except (TypeError, ValueError, LookupError, OverflowError):
        return UNKNOWN
