"""The combinations of a job's matrix."""

import re
from collections.abc import Sequence
from itertools import islice, product

from prodgate.deployments.github.actions import reads_input
from prodgate.deployments.github.context import JobContext
from prodgate.deployments.github.expressions import Value, as_text
from prodgate.deployments.text import COMPUTED
from prodgate.model import Node

# GitHub's own limit.
MAX_COMBINATIONS = 256

# A use of the matrix. The name is empty if the whole matrix is used, or if it is computed.
_REFERENCE = r"\bmatrix\b(?:\.([\w-]+))?"
_LABELS = ("name", "strategy", "steps", "concurrency", "timeout-minutes")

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


def distinct(listed: Sequence[Combination | None], job: Node) -> Sequence[Combination | None]:
    """Leaves out the combinations that differ only in values which no run depends on."""
    if len(listed) < 2:
        return listed
    names = set(re.findall(_REFERENCE, _followed_text(job).lower()))
    # The steps of a local action can use the matrix too.
    has_action = any(
        step.at("uses").text.startswith(("./", "$/")) for step in job.at("steps").items
    )
    if "" in names or has_action:
        return listed
    by_values: dict[str, Combination | None] = {}
    for combination in listed:
        values = [_plain((combination or {}).get(name)) for name in sorted(names)]
        by_values.setdefault(repr(values), combination)
    return list(by_values.values())


def _followed_text(job: Node) -> str:
    """The text of a job, without its labels and the inputs that change nothing for a run."""
    nodes = [node for key, node in job.table.items() if key not in _LABELS]
    for step in job.at("steps").items:
        nodes += [node for key, node in step.table.items() if key not in ("name", "with")]
        for name, node in step.at("with").table.items():
            if reads_input(step.at("uses").text, name):
                nodes.append(node)
    return "\n".join(scalar.text for scalar in Node(nodes).scalars())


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
