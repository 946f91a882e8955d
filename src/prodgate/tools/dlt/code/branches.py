"""Whether an expression is evaluated whenever its function runs."""

import ast
from collections.abc import Iterator, Sequence

from prodgate.analysis.python import Expr, Function


def _enclosing(expr: Expr) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node around an expression, up to its function, with the child that leads down to it."""
    child, parents = expr.node, expr.scope.module.parents
    while (parent := parents.get(child)) and not isinstance(parent, Function):
        yield parent, child
        child = parent


def is_main_guard(node: ast.AST) -> bool:
    match node:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return True
    return False


def is_conditional(expr: Expr) -> bool:
    for parent, child in _enclosing(expr):
        if (
            isinstance(parent, ast.If | ast.IfExp)
            and child is not parent.test
            and not is_main_guard(parent)
        ):
            return True
        if isinstance(parent, ast.match_case | ast.ExceptHandler):
            return True
        if isinstance(parent, ast.BoolOp) and child is not parent.values[0]:
            return True
    return False


def is_certain(expr: Expr) -> bool:
    """Whether it is evaluated whenever its function runs, with nothing to catch its failure."""
    is_tried = any(
        isinstance(parent, ast.Try) and parent.handlers for parent, _ in _enclosing(expr)
    )
    return not (is_tried or is_conditional(expr))


def alternatives_among(calls: Sequence[Expr]) -> set[Expr]:
    """The calls that lie in different branches of one `if` or `match`."""
    branches: dict[ast.AST, dict[Expr, object]] = {}
    for call in calls:
        for parent, child in _enclosing(call):
            if isinstance(parent, ast.If | ast.IfExp | ast.Match):
                branch = child in parent.body if isinstance(parent, ast.If) else child
                branches.setdefault(parent, {})[call] = branch
    return {call for taken in branches.values() if len(set(taken.values())) > 1 for call in taken}
