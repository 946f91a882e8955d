"""The arithmetic of `$((...))`, as far as counters need it."""

import re

from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text

_ASSIGNED = r"(?:\+\+|--)\s*([A-Za-z_]\w*)|\b([A-Za-z_]\w*)\s*(?:\+\+|--|[-+*/%]?=(?!=))"
_NUMBER = r"0|-?[1-9][0-9]{0,17}"


def calculate(process: Process, expression: Text) -> Text:
    """The value of a sum, or of `a > b`. Any other is unseen, and so is what it sets."""
    for match in re.finditer(_ASSIGNED, expression.value):
        process.assign(expression.slice(*match.span(match.lastindex or 0)), COMPUTED)
    left, right = expression.partition(">")
    if right:
        sides = _sum(process, left), _sum(process, right)
        if not all(each.is_known for each in sides):
            return COMPUTED
        return Text.plain(str(int(int(sides[0].value) > int(sides[1].value))))
    return _sum(process, expression)


def _sum(process: Process, expression: Text) -> Text:
    if not expression.is_certain or not re.fullmatch(
        r"\s*\w+\s*(?:[-+]\s*\w+\s*)*", expression.value
    ):
        return COMPUTED
    total = 0
    for sign, term in re.findall(r"([-+]?)\s*(\w+)", expression.value):
        value = Text.plain(term)
        if term.isidentifier():
            value = process.get(term) or Text.plain("0")
        if not value.is_certain or not re.fullmatch(_NUMBER, value.value):
            return COMPUTED
        total += int(f"{sign}1") * int(value.value)
    return Text.plain(str(total))
