"""Paths that code works out from `__file__`, with `pathlib` or `os.path`."""

import posixpath

from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PlainObject,
    Value,
    concatenate,
    derived,
    for_each_combination,
    function,
    new_list,
    returning,
)
from prodgate.analysis.python.module import Expr

_UP = Value("..")


class RepositoryPath(PlainObject):
    """A path from the repository's root."""

    def __init__(self, path: str) -> None:
        self.path = posixpath.normpath(path)
        if self.path == ".":
            self.path = ""

    @property
    def likeness(self) -> object:
        return self.path

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "parents":
            levels = range(1, self.path.count("/") + 2)
            return new_list(join_paths(Value(self), *[_UP] * level) for level in levels)
        if name == "name" and self.path:
            return Value(posixpath.basename(self.path))
        return path_attribute(Value(self), name)


def path_attribute(path: Value, name: str) -> Value:
    """An attribute of a `Path`. One that does not start from `__file__` is held as its text."""
    if name == "parent" and path.text:
        return derived(posixpath.dirname(path.text.rstrip("/")) or ".", path)
    if name == "parent":
        return join_paths(path, _UP)
    if name == "joinpath":
        return function(lambda call: join_paths(path, *call.positional, *[UNKNOWN] * call.open))
    if name == "with_name":
        return function(lambda call: join_paths(path_attribute(path, "parent"), *call.positional))
    if name in ("absolute", "resolve"):
        return returning(absolute(path))
    if name in ("as_posix", "expanduser"):
        return returning(path)
    return UNKNOWN


def absolute(path: Value) -> Value:
    if isinstance(path.data, RepositoryPath) or path.text.startswith("/"):
        return path
    return UNKNOWN


def join_paths(*parts: Value) -> Value:
    return for_each_combination(parts, _join)


def _join(start: Value, *rest: Value) -> Value:
    for part in rest:
        if isinstance(part.data, RepositoryPath) or part.text.startswith("/"):
            start = part
        elif isinstance(start.data, RepositoryPath) and part.text and not part.variable:
            start = Value(RepositoryPath(posixpath.join(start.data.path, part.text)))
        elif start.text and part.text:
            start = derived(posixpath.join(start.text, part.text), start, part)
        else:
            start = concatenate(start, Value("/"), part)
    if isinstance(start.data, RepositoryPath | str) or start.is_unknown:
        return start
    return UNKNOWN
