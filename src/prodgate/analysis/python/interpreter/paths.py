"""Paths that code works out from `__file__`, with `pathlib` or `os.path`."""

import ast
import posixpath
from collections.abc import Sequence

from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PythonObject,
    Value,
    function,
    new_list,
    returning,
)
from prodgate.analysis.python.module import Expr

_SAME_PATH = frozenset({"absolute", "as_posix", "expanduser", "resolve"})


class RepositoryPath(PythonObject):
    """A path from the repository's root."""

    def __init__(self, path: str) -> None:
        self.path = posixpath.normpath(path)
        if self.path == ".":
            self.path = ""

    def joined(self, parts: Sequence[Value]) -> Value:
        if not all(part.text and not part.variable for part in parts):
            return UNKNOWN
        return Value(RepositoryPath(posixpath.join(self.path, *(part.text for part in parts))))

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "parent":
            return self.joined([Value("..")])
        if name == "parents":
            levels = range(1, self.path.count("/") + 2)
            return new_list(self.joined([Value("..")] * level) for level in levels)
        if name == "joinpath":
            return function(lambda call: self.joined(call.positional))
        if name == "with_name":
            return function(lambda call: self.joined([Value(".."), *call.positional]))
        if name in _SAME_PATH:
            return returning(Value(self))
        return UNKNOWN

    def operate(self, operator: type, operands: Sequence[Value]) -> Value | None:
        left, right = operands
        if operator is ast.Div and isinstance(left.data, RepositoryPath):
            return left.data.joined([right])
        return None
