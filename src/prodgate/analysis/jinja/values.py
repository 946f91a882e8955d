"""Values that may be unknown, and how an operation is applied to them."""

from collections.abc import Callable
from typing import Any

from prodgate.model import Unseen

UNKNOWN = Unseen.COMPUTED

# Longer text names no file or database, and a template could double its length again and again.
_LONGEST_TEXT = 1000


def is_known(value: object) -> bool:
    return not isinstance(value, Unseen)


def apply(function: Callable[..., Any], *operands: Any) -> Any:
    """The result of a function. It is unknown if an operand is, or if the function fails."""
    for operand in operands:
        if not is_known(operand):
            return UNKNOWN
        if isinstance(operand, str) and len(operand) > _LONGEST_TEXT:
            return UNKNOWN
    try:
        return function(*operands)
    except (TypeError, ValueError, LookupError, OverflowError):
        return UNKNOWN


def scalars(*items: Any) -> list[Any]:
    """The items as a list. Nested collections are refused, as they could grow without limit."""
    if any(isinstance(item, list | dict) for item in items):
        raise TypeError
    return list(items)


def concatenate(*parts: Any) -> Any:
    return apply(_join, *parts)


def _join(*parts: Any) -> str:
    return "".join(map(str, scalars(*parts)))
