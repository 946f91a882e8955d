"""Finds a cron expression that Airflow and Dagster both refuse."""

import re

from prodgate.analysis.python.interpreter.context import CodeContext
from prodgate.analysis.python.interpreter.values import Value
from prodgate.deployments.facts import Cause
from prodgate.model import Fault

_HIGHEST = {"minute": 59, "hour": 23, "day": 31, "month": 12, "weekday": 7}


def cron_faults(schedule: Value, context: CodeContext) -> list[Fault]:
    """Only a short expression, or a number that is too high, is certain in every release."""
    if schedule.expr is None or not context.is_certain or context.caught:
        return []
    fields, origin = schedule.text.split(), schedule.expr.origin()
    if not re.match(r"[\d*]", schedule.text) or len(fields) > len(_HIGHEST):
        return []
    if len(fields) < len(_HIGHEST):
        return [Fault(Cause.INVALID_CRON, origin, ["give it five fields"])]
    for field, (name, highest) in zip(fields, _HIGHEST.items(), strict=True):
        numbers = re.findall(r"(?:^|[,-])([0-9]{1,9})", field)
        if any(int(number) > highest for number in numbers):
            return [Fault(Cause.INVALID_CRON, origin, [f"keep its {name} at {highest} or below"])]
    return []
