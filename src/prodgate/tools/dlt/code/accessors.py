"""`dlt.secrets` and `dlt.config`, which code reads and assigns by key."""

import ast
from collections.abc import Hashable, Iterator, Sequence

from prodgate.analysis.python import Arguments, Evaluator, Expr, Module
from prodgate.analysis.python.interpreter.tables import passed_entries
from prodgate.analysis.python.interpreter.values import (
    UNKNOWN,
    PythonCall,
    PythonObject,
    Reach,
    Sentinel,
    Value,
    function,
)
from prodgate.model import Node, Unseen
from prodgate.tools.dlt.code.arguments import InjectionMarker
from prodgate.tools.dlt.code.overrides import CONFIG, SECRETS, Overrides
from prodgate.tools.dlt.code.session import DltSession
from prodgate.tools.dlt.code.usage import KeyRead

_MISSING_KEY_ERRORS = ("KeyError", "LookupError", "ConfigFieldMissingException")


class Accessor(PythonObject):
    """`dlt.secrets` or `dlt.config`."""

    def __init__(self, session: DltSession, name: str) -> None:
        self._session = session
        self._name = name
        self._results: dict[object, ReadResult] = {}
        self.places: set[Expr] = set()  # the reads that were reached
        self.registers_provider = False

    def reads(self) -> Iterator[tuple[Overrides, KeyRead]]:
        passed_on = self._passed_on()
        for result in self._results.values():
            inner_keys = list(result.inner_keys.values())
            read = result.read._replace(inner_keys=inner_keys, is_passed_on=result in passed_on)
            yield result.overrides, read

    def _passed_on(self) -> set["ReadResult"]:
        """The results of `dlt.secrets` that a library gets, with no test for None."""
        passed_on: set[ReadResult] = set()
        if self._name != SECRETS or not self._results:
            return passed_on
        for outside in self._session.runtime.outside_calls:
            if not outside.context.conditions and not outside.context.guessed:
                values = [value.data for value in outside.values()]
                passed_on.update(data for data in values if isinstance(data, ReadResult))
        return passed_on

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "value":
            return Value(InjectionMarker())
        if name == "get":
            return function(lambda call: self._read(call.argument(0, "field"), call.expr))
        if name == "values":
            return function(self._set_values)
        if name == "register_provider":
            self.registers_provider = True
        return UNKNOWN

    def item(self, key: Value, expr: Expr) -> Value:
        return self._read(key, expr)

    def contains(self, key: Value, expr: Expr) -> Value:
        self._read(key, expr)
        return UNKNOWN

    def set_item(self, key: Value, value: Value) -> bool:
        runtime = self._session.runtime
        name: Hashable = key.text or Sentinel.OTHER_KEYS
        self._session.program.environ.insist_on(value)
        runtime.store(runtime.process, (self._name, name), value)
        return True

    def _set_values(self, call: PythonCall) -> Value:
        for key, value in passed_entries(call).items():
            self.set_item(Value(key), value)
        return UNKNOWN

    def _read(self, key: Value, expr: Expr) -> Value:
        session = self._session
        session.note_settings_read()
        self.places.add(expr)
        is_subscript = isinstance(expr.node, ast.Subscript)
        # Of a few possible keys, none is certain to be read.
        are_known = all(option.text for option in key.options)
        is_required = is_subscript and _must_succeed(session)
        keys = [""]
        if are_known:
            keys = [option.text for option in key.options]
        overrides = session.overrides(expr)
        for text in keys:
            read = _key_read(text, expr, self._name, required=is_required and len(keys) == 1)
            identity = (expr, text, read.required, overrides)
            result = self._results.setdefault(identity, ReadResult(session, read, overrides))
        return Value(result)


class ReadResult(PythonObject):
    """What a read gives, which may be a table."""

    is_never_none = False

    def __init__(self, session: DltSession, read: KeyRead, overrides: Overrides) -> None:
        self._session = session
        self.read = read
        self.overrides = overrides
        self.inner_keys: dict[str, Node] = {}

    @property
    def reach(self) -> Reach:
        return Reach.INPUTS

    def item(self, key: Value, expr: Expr) -> Value:
        if key.text and self.read.required and _must_succeed(self._session):
            origin = (key.expr or expr).origin(*(self.read.path or ()), key.text)
            self.inner_keys.setdefault(key.text, Node(key.text, origin))
        return UNKNOWN


def _must_succeed(session: DltSession) -> bool:
    context = session.runtime.context
    return context.is_likely and not context.catches(*_MISSING_KEY_ERRORS)


def _key_read(key: str, expr: Expr, accessor: str, *, required: bool) -> KeyRead:
    path = None
    if key:
        path = tuple(key.split("."))
    return KeyRead(
        path,
        expr.origin(*(path or ())),
        secret=accessor == SECRETS,
        runs=True,
        required=required,
        subscript=isinstance(expr.node, ast.Subscript),
    )


def unreached_reads(
    session: DltSession, modules: Sequence[Module], reached: set[Expr]
) -> Iterator[KeyRead]:
    """The reads in code that never runs. They need nothing, but their keys are not unused."""
    code = session.program.code
    unreached = []
    for module in modules:
        for use in (*module.uses.get("secrets", ()), *module.uses.get("config", ())):
            place, key = _read_around(use)
            if key and place not in reached and code.name_of(use) in (SECRETS, CONFIG):
                unreached.append((place, key, code.name_of(use)))
    if not unreached:
        return
    evaluate = Evaluator(code, lambda name, origin: Node(Unseen.COMPUTED, origin))
    for place, key, accessor in unreached:
        read = _key_read(evaluate(key).text, place, accessor, required=False)
        yield read._replace(runs=False)


def _read_around(accessor: Expr) -> tuple[Expr, Expr | None]:
    """The subscript or the call of `get` that an accessor is part of, and its key."""
    parent = accessor.part(accessor.parent)
    if isinstance(parent.node, ast.Subscript) and isinstance(parent.node.ctx, ast.Load):
        return parent, parent.part(parent.node.slice)
    if getattr(parent.node, "attr", "") == "get" and isinstance(parent.parent, ast.Call):
        call = parent.part(parent.parent)
        return call, Arguments(call, ("field",)).get("field")
    return parent, None
