"""The objects and decorators of an orchestrator's library, as the interpreter sees them."""

from collections.abc import Callable, Mapping
from functools import partial

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    KnownFunction,
    PythonCall,
    PythonObject,
    Sentinel,
    Value,
    entries_of,
    function,
)

Effect = Callable[[PythonCall], Value | None]
Method = Callable[["Record", PythonCall], Value | None]


class Record(PythonObject):
    """An object or a call that only keeps its arguments. `parameters` names the positional ones."""

    def __init__(
        self, call: PythonCall, parameters: str = "", kind: str = "", /, **methods: Method
    ) -> None:
        self.kind = kind  # the name of its class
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


class _FunctionWithMethods(KnownFunction):
    def __init__(self, effect: Effect, methods: Mapping[str, Effect]) -> None:
        super().__init__(effect)
        self._methods = methods

    def attribute(self, name: str, expr: Expr) -> Value:
        if name in self._methods:
            return function(self._methods[name])
        return UNKNOWN


def function_with(effect: Effect, /, **methods: Effect) -> Value:
    """A function or a class that has methods too, as `flow` has `from_source`."""
    return Value(_FunctionWithMethods(effect, methods))


def constructor(kind: str, parameters: str = "", /, **methods: Method) -> Value:
    return function(lambda call: Value(Record(call, parameters, kind, **methods)))


def decorator(apply: Callable[[Value, Record], Value], parameters: str = "") -> Effect:
    """A decorator that is used bare or with options. `apply` gets the function and the options."""

    def called(call: PythonCall) -> Value:
        if call.positional and isinstance(call.positional[0].data, PythonObject):
            return apply(call.positional[0], Record(call._replace(positional=())))
        options = Record(call, parameters)
        return function(lambda inner: apply(inner.argument(0), options))

    return called


def spread(mapping: Value, expr: Expr) -> PythonCall:
    """The call that `**mapping` makes. A mapping that is `None` gives no arguments."""
    if mapping.data is None:
        return PythonCall(expr, (), {})
    entries = entries_of(mapping)
    named = {key: value for key, value in entries.items() if isinstance(key, str)}
    return PythonCall(expr, (), named, open=Sentinel.OTHER_KEYS in entries)


def first_given(*values: Value) -> Value:
    """Like `or`, for arguments that are `None` if they are not given."""
    return next((value for value in values if value.data is not None), NONE)


def name_of(body: Value) -> str:
    """The name of a function."""
    return getattr(body.data, "name", "")
