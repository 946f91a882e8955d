"""The value of a Python expression, where it can be known without running anything."""

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.module import Expr
from prodgate.model import Node, Origin, Unseen

# Gives a variable's value at a place in the code: None if it is certainly unset.
VariableLookup = Callable[[str, Origin], Node | None]

_TEXT_METHODS = frozenset({"lower", "upper", "strip"})
_MOST_DEPTH = 40
_MOST_STEPS = 100_000
_LONGEST_TEXT = 10_000


class Arguments(dict[str, Expr]):
    """A call's arguments by name. If `open`, a `*` or `**` may pass more."""

    def __init__(self, call: Expr, positional: Sequence[str] = ()) -> None:
        self.open = False
        for name, node in zip(
            [*positional, *[""] * len(call.node.args)], call.node.args, strict=False
        ):
            self.open |= isinstance(node, ast.Starred)
            if name and not self.open:
                self[name] = call.part(node)
        for keyword in call.node.keywords:
            self.open |= keyword.arg is None
            if keyword.arg:
                self[keyword.arg] = call.part(keyword.value)


class Evaluator:
    """`records` names library classes that only hold their arguments, with their positional parameters.

    `insisted` lists the variables without which the evaluated code would fail, each with the place that reads it.
    """

    def __init__(
        self,
        code: Codebase,
        variable: VariableLookup,
        records: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.code, self.variable = code, variable
        self.required_variables: list[tuple[str, Expr]] = []
        self._asked: list[tuple[str, Expr]] = []
        self._records = {"dict": (), **(records or {})}
        self._depth = self._steps = 0

    def __call__(self, expr: Expr, *key: str | int) -> Node:
        """The value, located where it is used; the parts of a table or list keep their own places."""
        if not self._depth:
            self._steps, self._asked = 0, []
        origin = expr.origin(*key)
        if isinstance(keyword := expr.parent, ast.keyword) and keyword.arg:
            start = expr.part(keyword).origin().start
            origin = origin._replace(name_start=start, name_end=start + len(keyword.arg))
        target = self.code.follow(expr)
        self._steps += 1
        # Names that refer to one another twice over would take exponential time.
        if not isinstance(target, Expr) or self._depth > _MOST_DEPTH or self._steps > _MOST_STEPS:
            return Node(Unseen.COMPUTED, origin)
        self._depth += 1
        value = self._value(target, origin)
        self._depth -= 1
        return value if isinstance(value, Node) else Node(value, origin)

    def variables_behind(self, expr: Expr) -> tuple[str, ...]:
        """The variables that an expression reads, in the order in which it tries them."""
        return tuple(dict.fromkeys(name for name, _ in self._reads(expr)))

    def insist_on_variables(self, expr: Expr) -> None:
        self.required_variables += self._reads(expr)[:1]

    def _reads(self, expr: Expr) -> list[tuple[str, Expr]]:
        self(expr)
        return self._asked

    def _value(self, expr: Expr, origin: Origin) -> Any:
        node = expr.node
        match node:
            case ast.Constant(value=str() | int() | float() | None):
                return node.value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return -number
            case ast.List() | ast.Tuple() | ast.Set():
                return [self(expr.part(item), *origin.key, i) for i, item in enumerate(node.elts)]
            case ast.Dict():
                return self._table(expr, origin)
        return self._operation(expr, origin)

    def _operation(self, expr: Expr, origin: Origin) -> Any:
        node = expr.node
        match node:
            case ast.JoinedStr():
                return self._joined(expr, node.values, (str, int))
            case ast.BinOp(op=ast.Add()):
                return self._joined(expr, [node.left, node.right], (str,))
            case ast.BoolOp(op=ast.Or()):
                values = [self(expr.part(value), *origin.key) for value in node.values]
                return next((value for value in values if value.value), values[-1])
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()]):
                return self._compared(expr)
            case ast.Call():
                return self._call(expr, origin)
            case ast.Subscript():
                return self._subscript(expr, origin)
        return Unseen.COMPUTED

    def _compared(self, expr: Expr) -> bool | Unseen:
        """As in `os.getenv("MODE", "dev") == "dev"`."""
        left, right = (self(expr.part(side)) for side in (expr.node.left, *expr.node.comparators))
        (operator,) = expr.node.ops
        options = right.items if isinstance(operator, ast.In | ast.NotIn) else [right]
        if not options or any(node.unseen for node in (left, *options)):
            return Unseen.COMPUTED
        return any(left.to_python() == node.to_python() for node in options) == isinstance(
            operator, ast.Eq | ast.In
        )

    def _table(self, expr: Expr, origin: Origin) -> Any:
        table: dict[str, Node] = {}
        for key, value in zip(expr.node.keys, expr.node.values, strict=True):
            if key is None:
                spread = self(expr.part(value), *origin.key)
                if not isinstance(spread.value, dict):
                    return Unseen.COMPUTED
                table |= spread.table
                continue
            name = self(expr.part(key))
            if not name.text:
                return Unseen.COMPUTED
            node = self(expr.part(value), *origin.key, name.text)
            place = node.origin._replace(name_start=name.origin.start, name_end=name.origin.end)
            table[name.text] = (
                node._replace(origin=place) if node.origin.source is name.origin.source else node
            )
        return table

    def _joined(self, expr: Expr, parts: list[ast.expr], types: tuple[type, ...]) -> Any:
        values = []
        for part in parts:
            if (
                isinstance(part, ast.FormattedValue)
                and not part.format_spec
                and part.conversion < 0
            ):
                part = part.value
            values.append(self(expr.part(part)))
        if not all(isinstance(node.value, types) for node in values):
            return Unseen.COMPUTED
        text = "".join(str(node.value) for node in values)
        # Text built from a variable is marked with it, so that it is masked as the variable would be.
        from_variable = next((node.origin for node in values if node.origin.variable), None)
        if len(text) > _LONGEST_TEXT:
            return Unseen.COMPUTED
        return Node(text, from_variable) if from_variable else text

    def _call(self, call: Expr, origin: Origin) -> Any:
        function = call.node.func
        if self.code.callee(call) in ("os.getenv", "os.environ.get"):
            return self._getenv(call, origin)
        if (
            isinstance(function, ast.Attribute)
            and function.attr in _TEXT_METHODS
            and not call.node.args
        ):
            node = self(call.part(function.value), *origin.key)
            return (
                node._replace(value=getattr(node.text, function.attr)())
                if node.text
                else Unseen.COMPUTED
            )
        record = self.code.callee(call).rpartition(".")[2] or getattr(function, "id", "")
        if record in self._records and len(call.node.args) <= len(self._records[record]):
            arguments = Arguments(call, self._records[record])
            table = {name: self(value, *origin.key, name) for name, value in arguments.items()}
            return Unseen.COMPUTED if arguments.open else table
        return Unseen.COMPUTED

    def _getenv(self, call: Expr, origin: Origin) -> Any:
        arguments = Arguments(call, ("key", "default"))
        name = self(arguments["key"]).text if "key" in arguments else ""
        if not name:
            return Unseen.COMPUTED
        self._asked.append((name, call))
        default = self(arguments["default"], *origin.key) if "default" in arguments else Node(None)
        # A default that holds nothing only stands in for the variable, which is what is lacking.
        if default.value in (None, ""):
            default = Node(default.value, origin._replace(variable=name))
        return self.variable(name, origin) or default

    def _subscript(self, expr: Expr, origin: Origin) -> Any:
        container, name = expr.part(expr.node.value), self(expr.part(expr.node.slice)).text
        if self.code.name_of(container) == "os.environ" and name:
            self._asked.append((name, expr))
            self.required_variables.append((name, expr))
            return self.variable(name, origin) or Unseen.COMPUTED
        return self(container).get(name) or Unseen.COMPUTED
