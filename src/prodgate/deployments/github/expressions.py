"""Evaluates `${{ ... }}`, as far as it is known before the workflow runs."""

import json
import re
from collections.abc import Callable, Sequence

from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Node

# Numbers are text here. A node is a list or an object.
Value = Text | Node | bool | None
# Gives the value at a path such as `secrets.TOKEN`, and is told where that is written.
Resolver = Callable[[Sequence[str], Text], Value]

EXPRESSION = r"\$\{\{((?:'[^']*+'|[^'}$]|\}(?!\}))*+)\}\}"

_TOKEN = re.compile(r"'(?:[^']|'')*+'|-?\d[\w.]*|[A-Za-z_][\w-]*|[=!<>]=|&&|\|\||\S")
_LITERALS = {"true": True, "false": False, "null": None}
_MAX_TOKENS = 300
_MAX_PARENTHESES = 40


def evaluate(expression: Text, resolve: Resolver) -> Value:
    tokens = list(_TOKEN.finditer(expression.value))
    if len(tokens) > _MAX_TOKENS or expression.value.count("(") > _MAX_PARENTHESES:
        return COMPUTED
    parser = _Parser(expression, tokens, resolve)
    value = parser.either()
    if parser.tokens:
        return COMPUTED
    return value


def truth(value: Value) -> bool | None:
    """Whether a value counts as true. None if that is not known."""
    if not isinstance(value, Text):
        return bool(value)
    if not value.is_certain:
        return None
    return bool(value.value)


def as_text(value: Value) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, Node):
        return COMPUTED
    if value is None:
        return EMPTY
    return Text.plain(str(value).lower())


def from_node(node: Node) -> Value:
    if node.value is None or isinstance(node.value, bool):
        return node.value
    if isinstance(node.value, dict | list):
        return node
    return Text.of_node(node)


class _Parser:
    """Evaluates while it parses. Each method reads one level of precedence."""

    def __init__(self, expression: Text, tokens: list[re.Match[str]], resolve: Resolver) -> None:
        self.expression = expression
        self.tokens = list(reversed(tokens))
        self.resolve = resolve

    def either(self) -> Value:
        left = self._both()
        while self._accept("||"):
            left = _either(left, self._both())
        return left

    def _both(self) -> Value:
        left = self._comparison()
        while self._accept("&&"):
            right = self._comparison()
            if truth(left) is True or (truth(left) is None and truth(right) is False):
                left = right
            elif truth(left) is None:
                left = COMPUTED
        return left

    def _comparison(self) -> Value:
        left = self._unary()
        while operator := self._accept("==", "!=", "<", ">", "<=", ">="):
            left = _compare(operator, left, self._unary())
        return left

    def _unary(self) -> Value:
        if not self._accept("!"):
            return self._operand()
        is_true = truth(self._unary())
        if is_true is None:
            return COMPUTED
        return not is_true

    def _operand(self) -> Value:
        if self._accept("("):
            value = self.either()
            self._accept(")")
            return value
        token = self._next()
        if token.value.startswith("'"):
            return token.slice(1, len(token.value) - 1).without("'(?=')")
        if re.match(r"-?\d", token.value):
            return token
        if token.value.lower() in _LITERALS:
            return _LITERALS[token.value.lower()]
        if not re.match(r"[A-Za-z_]", token.value):
            return COMPUTED
        if self._accept("("):
            value = _call(token.value.lower(), self._arguments())
            if self._properties():
                return COMPUTED
            return value
        return self.resolve([token.value, *self._properties()], token)

    def _arguments(self) -> list[Value]:
        arguments = []
        while self.tokens and not self._accept(")"):
            arguments.append(self.either())
            self._accept(",")
        return arguments

    def _properties(self) -> list[str]:
        path = []
        while opening := self._accept(".", "["):
            if opening == ".":
                path.append(self._next().value)
            else:
                path.append(as_text(self.either()).value)
                self._accept("]")
        return path

    def _next(self) -> Text:
        if self.tokens:
            return self.expression.slice(*self.tokens.pop().span())
        return EMPTY

    def _accept(self, *symbols: str) -> str | None:
        if self.tokens and self.tokens[-1][0] in symbols:
            return self.tokens.pop()[0]
        return None


def _either(left: Value, right: Value) -> Value:
    if truth(left) is False:
        return right
    if isinstance(left, Text) and left.is_optional_input and isinstance(right, Text):
        return right.as_default()
    return left


def _compare(operator: str, left: Value, right: Value) -> Value:
    one, other = as_text(left), as_text(right)
    if operator not in ("==", "!=") or not (one.is_certain and other.is_certain):
        return COMPUTED
    # GitHub turns values of different types into numbers, and null into that of false.
    if not isinstance(left, Text) and not isinstance(right, Text):
        return (bool(left) == bool(right)) == (operator == "==")
    if isinstance(left, bool) or isinstance(right, bool) or {one.value, other.value} == {"", "0"}:
        return COMPUTED
    return (one.value.lower() == other.value.lower()) == (operator == "==")


def _call(function: str, arguments: list[Value]) -> Value:
    texts = [as_text(argument) for argument in arguments]
    if function == "format" and texts:
        values = {f"{{{index}}}": text for index, text in enumerate(texts[1:])}
        return texts[0].substitute(r"\{\d+\}", lambda match: values.get(match[0], COMPUTED))
    if function == "fromjson" and texts and texts[0].is_known:
        try:
            return from_node(Node.from_data(json.loads(texts[0].value), texts[0].origin))
        except (ValueError, RecursionError):
            return COMPUTED
    if len(texts) != 2 or not all(text.is_certain for text in texts):
        return COMPUTED
    whole, part = texts[0].value.lower(), texts[1].value.lower()
    answers = {
        "contains": part in whole,
        "startswith": whole.startswith(part),
        "endswith": whole.endswith(part),
    }
    return answers.get(function, COMPUTED)
