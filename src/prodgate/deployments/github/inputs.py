"""The inputs of a workflow that a person starts by hand."""

import math
from collections.abc import Iterator
from itertools import islice, product

from prodgate.deployments.github.context import JobContext
from prodgate.deployments.github.expressions import Value
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Node

_MANUAL = "workflow_dispatch"
_MAX_SELECTIONS = 64


def default_inputs(triggers: Node, context: JobContext) -> dict[str, Value]:
    """Each input has its default when a person starts the workflow, and is empty otherwise."""
    inputs: dict[str, Value] = {}
    is_only_manual = context.events == {_MANUAL}
    for name, declared in triggers.at(_MANUAL, "inputs").table.items():
        default = context.expand(declared.at("default"))
        options = declared.at("options").items
        if is_only_manual and options:
            # A choice decides its branches, as each of its other options is followed too.
            inputs[name.lower()] = Text.of_node(_default_option(declared))
        elif is_only_manual and default.value:
            inputs[name.lower()] = default.as_default()
        elif is_only_manual and declared.at("required").value is True:
            inputs[name.lower()] = COMPUTED
        else:
            inputs[name.lower()] = COMPUTED.as_default()
    return inputs


def other_choices(workflow: Node, context: JobContext) -> Iterator[JobContext]:
    """A context for each way to choose among the options, unless it is that of `context`."""
    defaults: dict[str, Node] = {}
    options: dict[str, list[Node]] = {}
    for name, declared in workflow.at("on", _MANUAL, "inputs").table.items():
        if declared.at("options").items:
            defaults[name.lower()] = _default_option(declared)
            options[name.lower()] = declared.at("options").items
    for selection in islice(_selections(defaults, options), _MAX_SELECTIONS):
        is_default = all(node.value == defaults[name].value for name, node in selection.items())
        if is_default and context.events == {_MANUAL}:
            continue
        chosen = JobContext(frozenset({_MANUAL}))
        texts = {name: Text.of_node(node) for name, node in selection.items()}
        chosen.inputs = {**context.inputs, **texts}
        yield chosen


def _selections(
    defaults: dict[str, Node], options: dict[str, list[Node]]
) -> Iterator[dict[str, Node]]:
    """Every combination. If there are too many, only one choice at a time leaves its default."""
    if options and math.prod(map(len, options.values())) <= _MAX_SELECTIONS:
        for nodes in product(*options.values()):
            yield dict(zip(options, nodes, strict=True))
        return
    for name, listed in options.items():
        for node in listed:
            yield defaults | {name: node}


def _default_option(declared: Node) -> Node:
    return declared.get("default") or declared.at("options").items[0]
