"""The combinations of a job's matrix."""

from collections.abc import Sequence
from itertools import islice, product

from prodgate.deployments.github.context import JobContext
from prodgate.deployments.github.expressions import Value, as_text
from prodgate.deployments.text import COMPUTED
from prodgate.model import Node

# GitHub's own limit.
MAX_COMBINATIONS = 256

Combination = dict[str, Value]


def combinations(matrix: Node, context: JobContext) -> Sequence[Combination | None]:
    """At most one more than the limit. None stands for a matrix that is computed."""
    if matrix.value is None:
        return [{}]
    table = context.value(matrix)
    if not isinstance(table, Node) or isinstance(table.at("include").value, str):
        return [None]
    dimensions = {}
    for name, node in table.table.items():
        if name not in ("include", "exclude"):
            dimensions[name.lower()] = _values(node, context)
    excluded = [_entry(item, context) for item in table.at("exclude").items]
    original: list[Combination] = []
    for values in islice(product(*dimensions.values()), MAX_COMBINATIONS * 4):
        combination = dict(zip(dimensions, values, strict=True))
        if combination and not any(_agrees(entry, combination) for entry in excluded):
            original.append(combination)
    added = []
    for item in table.at("include").items[: MAX_COMBINATIONS + 1]:
        entry = _entry(item, context)
        fixed = {name: value for name, value in entry.items() if name in dimensions}
        matching = [combination for combination in original if _agrees(fixed, combination)]
        for combination in matching:
            combination.update(entry)
        if not matching:
            added.append(entry)
    return [*original, *added][: MAX_COMBINATIONS + 1]


def _values(dimension: Node, context: JobContext) -> list[Value]:
    listed = context.value(dimension)
    if isinstance(listed, Node):
        return [context.value(item) for item in listed.items]
    return [COMPUTED]


def _entry(item: Node, context: JobContext) -> Combination:
    return {name.lower(): context.value(node) for name, node in item.table.items()}


def _agrees(entry: Combination, combination: Combination) -> bool:
    return all(_plain(value) == _plain(combination.get(name)) for name, value in entry.items())


def _plain(value: Value) -> object:
    if isinstance(value, Node):
        return value.to_python()
    return as_text(value).value
