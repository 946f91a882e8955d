"""The arguments that code passes to dlt."""

from collections.abc import Mapping
from typing import NamedTuple

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import PythonObject, Value
from prodgate.model import Node


class InjectionMarker(PythonObject):
    """`dlt.secrets.value` or `dlt.config.value`. Passing it is passing nothing."""

    is_never_none = False


class PassedArguments(NamedTuple):
    """The arguments that have a value, and those that are None."""

    given: dict[str, Node]
    unset: dict[str, str | None]  # each with the variable that it is read from, if there is one


def argument_nodes(arguments: Mapping[str, Value], call: Expr) -> dict[str, Node]:
    nodes = {}
    for name, value in arguments.items():
        if not isinstance(value.data, InjectionMarker):
            nodes[name] = to_node(value, call, name)
    return nodes


def passed_arguments(arguments: Mapping[str, Value], call: Expr) -> PassedArguments:
    passed = PassedArguments({}, {})
    for name, node in argument_nodes(arguments, call).items():
        if node.value is None:
            passed.unset[name] = node.origin.variable
        else:
            passed.given[name] = node
    return passed
