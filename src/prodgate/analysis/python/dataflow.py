"""How values pass between the statements of one function, by the names of its variables."""

import ast
from collections.abc import Collection, Iterable
from typing import Any

from prodgate.analysis.python.module import Scope, children, last_name

_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_RESULTS = (ast.Return, ast.Yield, ast.YieldFrom)
_PLACES = (ast.Name, ast.Attribute, ast.Subscript)
_LOGGING = frozenset({"print", "debug", "info", "warning", "error", "exception", "echo"})


class Dataflow:
    """The variables that each statement reads and writes. Their order is ignored.

    A statement such as `if` or `for` stands for its header alone.
    """

    def __init__(self, scope: Scope) -> None:
        self._module = scope.module
        self.reads: dict[ast.stmt, set[str]] = {}
        self.writes: dict[ast.stmt, set[str]] = {}
        self.results: list[ast.stmt] = []  # those that return or yield
        self.exits: list[ast.stmt] = []
        self._writers: dict[str, list[ast.stmt]] = {}
        self._enclosing: dict[ast.stmt, ast.stmt] = {}
        statements = list(scope.node.body)
        for statement in statements:
            inner = self._add(statement)
            self._enclosing |= dict.fromkeys(inner, statement)
            statements += inner

    def sources(self, statements: Collection[ast.stmt], names: Iterable[str]) -> set[ast.stmt]:
        """All the statements that decide the values of some others, or of some variables."""
        found: set[ast.stmt] = set()
        seen = set(names)
        pending = [writer for name in seen for writer in self._writers.get(name, ())]
        for statement in statements:
            pending += self._direct_sources(statement, seen)
        for statement in pending:
            if statement not in found:
                found.add(statement)
                pending += self._direct_sources(statement, seen)
        return found

    def _direct_sources(self, statement: ast.stmt, seen: set[str]) -> list[ast.stmt]:
        sources = []
        if statement in self._enclosing:
            sources.append(self._enclosing[statement])
        for name in self.reads.get(statement, set()) - seen:
            seen.add(name)
            sources += self._writers.get(name, ())
        return sources

    def _add(self, statement: ast.stmt) -> list[ast.stmt]:
        """Index one statement, and give those inside it. A nested definition counts as one."""
        is_definition = statement in self._module.scopes
        reads, writes = set(), set()
        inner = []
        pending: list[Any] = [statement]
        for node in pending:
            kind = type(node)
            if kind in _PLACES and type(node.ctx) is not ast.Load:
                writes.add(root_name(node))
            elif kind is ast.Name:
                reads.add(node.id)
            elif kind in _RESULTS and not is_definition:
                self.results.append(statement)
            for child in children(node):
                if isinstance(child, ast.stmt) and not is_definition:
                    inner.append(child)
                else:
                    pending.append(child)
        if is_definition:
            writes = {getattr(statement, "name", "")}
        self._note(statement, reads, writes)
        return inner

    def _note(self, statement: ast.stmt, reads: set[str], writes: set[str]) -> None:
        if type(statement) is ast.Expr and _may_change_arguments(main_value(statement)):
            writes |= reads
        elif isinstance(statement, _EXITS):
            self.exits.append(statement)
        self.reads[statement], self.writes[statement] = reads, writes
        for name in writes:
            self._writers.setdefault(name, []).append(statement)


def root_name(node: ast.expr) -> str:
    """The `a` of `a.b[c]`. Empty if the expression does not start with a variable."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", "")


def main_value(statement: ast.stmt) -> ast.expr | None:
    """The expression that a statement assigns, returns, yields or drops."""
    value = getattr(statement, "value", None)
    while isinstance(value, ast.Await | ast.Yield | ast.YieldFrom):
        value = value.value
    return value


def _may_change_arguments(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) not in _LOGGING
