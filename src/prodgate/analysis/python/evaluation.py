"""The value of one Python expression, without following the program that it is part of."""

import ast
from collections.abc import Mapping, Sequence
from functools import partial

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.interpreter.context import CallFrame, CodeContext
from prodgate.analysis.python.interpreter.expressions import ExpressionInterpreter
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PythonCall,
    Value,
    function,
    new_dict,
)
from prodgate.analysis.python.libraries.environ import Environ, VariableLookup
from prodgate.analysis.python.libraries.standard import add_standard_library
from prodgate.analysis.python.module import Expr, Import, last_name
from prodgate.model import Node

_LONGEST_CHAIN = 40


class Arguments(dict[str, Expr]):
    """A call's arguments by name, given the names of the positional parameters."""

    def __init__(self, call: Expr, positional: Sequence[str] = ()) -> None:
        self.open = False  # whether a `*` or `**` may pass more
        for position, node in enumerate(call.node.args):
            if isinstance(node, ast.Starred):
                self.open = True
            if position < len(positional) and not self.open:
                self[positional[position]] = call.part(node)
        for keyword in call.node.keywords:
            if keyword.arg:
                self[keyword.arg] = call.part(keyword.value)
            else:
                self.open = True


class Evaluator:
    """Gives the values of expressions. A name is followed only to a single assignment.

    `records` names the classes that only hold their arguments, with their positional parameters.
    """

    def __init__(
        self,
        code: Codebase,
        variable: VariableLookup,
        records: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.code = code
        self._interpreter = _StaticInterpreter(code, records or {})
        add_standard_library(self._interpreter, Environ(self._interpreter, variable), {})

    def __call__(self, expr: Expr, *key: str | int) -> Node:
        """The value, located where it is used. The parts of a table keep their own places."""
        return to_node(self._value(expr), expr, *key)

    def path(self, expr: Expr) -> str | None:
        """The path from the repository's root that an expression builds on `__file__`."""
        data = self._value(expr).data
        if isinstance(data, RepositoryPath):
            return data.path
        return None

    def _value(self, expr: Expr) -> Value:
        self._interpreter.context = CodeContext(CallFrame(expr.scope))
        return self._interpreter.evaluate(expr.node)


class _StaticInterpreter(ExpressionInterpreter):
    """Finds the values of names in the index of the code, and calls no function of the project."""

    def __init__(self, code: Codebase, records: Mapping[str, Sequence[str]]) -> None:
        super().__init__(code)
        self._code = code
        self._records = records
        self._assigned: dict[ast.AST, Value] = {}

    def run_body(self, frame: CallFrame) -> Value:
        return UNKNOWN

    def _name(self, node: ast.Name) -> Value:
        expr = self.expr(node)
        is_unbound = expr.scope.owner_of(node.id) is None
        if is_unbound and node.id == "__file__":
            return Value(RepositoryPath(expr.scope.module.path))
        if node.id in self.context.frame.variables or (is_unbound and node.id in ("dict", "str")):
            return self.read_name(node.id)
        return self._followed(expr) or UNKNOWN

    def _attribute(self, node: ast.Attribute) -> Value:
        return self._followed(self.expr(node)) or super()._attribute(node)

    def _followed(self, expr: Expr) -> Value | None:
        meaning = self._code.follow(expr)
        name = last_name(expr.node)
        if isinstance(meaning, Import):
            name = meaning.dotted.rpartition(".")[2]
        if name in self._records and not isinstance(meaning, Expr):
            return function(partial(_record, self._records[name]))
        if meaning is None:
            return None
        if isinstance(meaning, Import):
            value = self.library_name(meaning.package)
            for attribute in meaning.dotted.split(".")[1:]:
                value = self.attribute(value, attribute, expr)
            return value
        if self.depth > _LONGEST_CHAIN:
            return UNKNOWN
        if meaning.node not in self._assigned:
            self._assigned[meaning.node] = UNKNOWN  # Ends a cycle.
            with self.within(CodeContext(CallFrame(meaning.scope))):
                self._assigned[meaning.node] = self.evaluate(meaning.node)
        return self._assigned[meaning.node]


def _record(parameters: Sequence[str], call: PythonCall) -> Value:
    is_open = call.open or len(call.positional) > len(parameters)
    return new_dict(call.named(parameters), is_open=is_open)
