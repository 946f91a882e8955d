"""Finds the literal texts that a template compares a name with, in every branch."""

from jinja2 import nodes

from prodgate.analysis.jinja.context import Syntax
from prodgate.analysis.jinja.parsing import dotted_name, parse
from prodgate.analysis.jinja.results import InvalidTemplate, NameComparison
from prodgate.analysis.jinja.template import Position, Template


def find_comparisons(template: Template, syntax: Syntax, name: str) -> list[NameComparison]:
    """The comparisons of a dotted name by `==` or `!=`, or by `in` with a list."""
    tree = parse(template, syntax)
    if isinstance(tree, InvalidTemplate):
        return []
    comparisons = []
    # A loop rather than `find_all`, which recurses once for each term of a long expression.
    pending: list[nodes.Node] = [tree]
    while pending:
        node = pending.pop()
        pending += reversed(list(node.iter_child_nodes()))
        for other in _compared_with(node, name):
            if isinstance(other, nodes.Const) and isinstance(other.value, str):
                comparisons.append(NameComparison(other.value, Position(template, other.lineno)))
    return comparisons


def _compared_with(node: nodes.Node, name: str) -> list[nodes.Expr]:
    match node:
        case nodes.Compare(expr=left, ops=[nodes.Operand(op="eq" | "ne", expr=right)]):
            if dotted_name(left) == name:
                return [right]
            if dotted_name(right) == name:
                return [left]
        case nodes.Compare(
            expr=left, ops=[nodes.Operand(expr=nodes.List() | nodes.Tuple() as right)]
        ):
            if dotted_name(left) == name:
                return right.items
    return []
