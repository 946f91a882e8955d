"""The objects and decorators of an orchestrator's library, as the interpreter sees them."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    function,
)

Method = Callable[["Made", PythonCall], Value | None]


class Made(PythonObject):
    """An object that keeps its arguments. `parameters` names the positional ones."""

    def __init__(
        self,
        kind: str,
        call: PythonCall,
        parameters: str = "",
        methods: Mapping[str, Method] = MappingProxyType({}),
    ) -> None:
        self.kind = kind
        self.expr = call.expr
        self.arguments = call.named(parameters.split())
        self.is_open = call.open
        self._methods = methods

    def get(self, name: str) -> Value:
        """An argument, which is `None` if it is certainly not given."""
        if name not in self.arguments and self.is_open:
            return UNKNOWN
        return self.arguments.get(name, NONE).otherwise(NONE)

    def has(self, name: str) -> bool:
        return self.get(name).data is not None

    def attribute(self, name: str, expr: Expr) -> Value:
        if name in self._methods:
            return function(partial(self._methods[name], self))
        return self.arguments.get(name, UNKNOWN)


def constructor(
    kind: str, parameters: str = "", methods: Mapping[str, Method] = MappingProxyType({})
) -> Value:
    return function(lambda call: Value(Made(kind, call, parameters, methods)))


def decorator(apply: Callable[[Value, Made], Value], parameters: str = "") -> Value:
    """A decorator that is used bare or with options. `apply` gets the function and the options."""

    def called(call: PythonCall) -> Value:
        if call.positional and isinstance(call.positional[0].data, PythonObject):
            return apply(call.positional[0], Made("", call._replace(positional=())))
        options = Made("", call, parameters)
        return function(lambda inner: apply(inner.argument(0), options))

    return function(called)


def first_given(*values: Value) -> Value:
    """Like `or`, for arguments that are `None` if they are not given."""
    return next((value for value in values if value.data is not None), NONE)
