"""The arithmetic of `$((...))`, as far as counters need it."""

import re
from operator import eq, ge, gt, le, lt, ne

from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text

_ASSIGNED = r"(?:\+\+|--)\s*([A-Za-z_]\w*)|\b([A-Za-z_]\w*)\s*(?:\+\+|--|[-+*/%]?=(?!=))"
_NUMBER = r"0|-?[1-9][0-9]{0,17}"
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_SUM = r"\s*\w+\s*(?:[-+]\s*\w+\s*)*"


def calculate(process: Process, expression: Text) -> Text:
    """The value of a sum, or of a comparison. Any other is unseen, and so is what it sets."""
    for match in re.finditer(_ASSIGNED, expression.value):
        process.assign(expression.slice(*match.span(match.lastindex or 0)), COMPUTED)
    left, *rest = re.split(r"([=!]=|[<>]=?)", expression.value, maxsplit=1)
    total = _sum(process, left)
    if total is None or not expression.is_certain:
        return COMPUTED
    if rest:
        other = _sum(process, rest[1])
        if other is None:
            return COMPUTED
        total = int(_COMPARISONS[rest[0]](total, other))
    return Text.plain(str(total))


def _sum(process: Process, expression: str) -> int | None:
    if not re.fullmatch(_SUM, expression):
        return None
    total = 0
    for sign, term in re.findall(r"([-+]?)\s*(\w+)", expression):
        value = Text.plain(term)
        if term.isidentifier():
            value = process.get(term) or Text.plain("0")
        if not value.is_certain or not re.fullmatch(_NUMBER, value.value):
            return None
        total += int(f"{sign}1") * int(value.value)
    return total
