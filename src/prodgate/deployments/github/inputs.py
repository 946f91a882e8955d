"""The inputs of a workflow that a person may start by hand."""

import math
from collections.abc import Iterator
from itertools import islice, product

from prodgate.deployments.github.context import PULL_REQUESTS, JobContext
from prodgate.deployments.github.expressions import Value
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Node

_MANUAL = frozenset({"workflow_dispatch"})
_MAX_SELECTIONS = 64


def starting_contexts(triggers: Node, events: frozenset[str]) -> Iterator[JobContext]:
    """The usual way in which a workflow starts, and then each way to start it by hand."""
    declared = {}
    for name, node in triggers.at("workflow_dispatch", "inputs").table.items():
        declared[name.lower()] = node
    if not declared:
        yield JobContext(events, {})
        return
    if events & PULL_REQUESTS:
        # It is no production's, however it starts, so its events stay together.
        yield JobContext(events, dict.fromkeys(declared, COMPUTED.as_default()))
    elif events != _MANUAL:
        yield JobContext(events - _MANUAL, {})  # No other event has inputs, or their defaults.
    defaults = {name: _default(node) for name, node in declared.items()}
    choices = {name: node for name, node in declared.items() if node.at("options").items}
    if choices or not events & PULL_REQUESTS:
        for selection in islice(_selections(choices), _MAX_SELECTIONS):
            yield JobContext(_MANUAL, defaults | selection)


def _default(declared: Node) -> Value:
    default = JobContext(_MANUAL).expand(declared.at("default"))
    if default.value:
        return default.as_default()
    if declared.at("required").value is True:
        return COMPUTED
    return COMPUTED.as_default()


def _selections(choices: dict[str, Node]) -> Iterator[dict[str, Value]]:
    """Every combination, the default first. Of too many, only those with one other choice."""
    options: dict[str, list[Value]] = {}
    for name, declared in choices.items():
        listed = declared.at("options").items
        default = declared.get("default") or listed[0]
        others = [node for node in listed if node.value != default.value]
        options[name] = [Text.of_node(node) for node in [default, *others]]
    if math.prod(map(len, options.values())) <= _MAX_SELECTIONS:
        for values in product(*options.values()):
            yield dict(zip(options, values, strict=True))
        return
    defaults = {name: values[0] for name, values in options.items()}
    yield defaults
    for name, texts in options.items():
        for text in texts[1:]:
            yield defaults | {name: text}
