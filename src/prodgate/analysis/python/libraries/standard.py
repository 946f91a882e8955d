"""The built-in functions, and the parts of the standard library that pass values on."""

import shlex
import textwrap
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from prodgate.analysis.python.interpreter.classes import Instance
from prodgate.analysis.python.interpreter.functions import PartialFunction
from prodgate.analysis.python.interpreter.paths import (
    RepositoryPath,
    absolute,
    join_paths,
    path_attribute,
)
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.tables import passed_entries
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    KnownFunction,
    PythonCall,
    PythonObject,
    Table,
    Value,
    derived,
    for_each_combination,
    function,
    if_present,
    items_of,
    new_dict,
    new_list,
    returning,
    truth,
)
from prodgate.analysis.python.libraries.environ import Environ
from prodgate.analysis.python.module import Expr
from prodgate.model import Unseen

_LONGEST_NUMBER = 20


def add_standard_library(runtime: Runtime, environ: Environ, more: dict[str, Value]) -> None:
    known = _stateless_names() | {
        "builtins.getattr": function(partial(_getattr, runtime)),
        "dataclasses.field": function(partial(_dataclass_field, runtime)),
        "functools.partial": function(partial(_partial, runtime)),
    }
    for name in ("frozenset", "list", "reversed", "set", "sorted", "tuple"):
        known[f"builtins.{name}"] = function(partial(_as_list, runtime))
    known["pathlib.Path"] = Value(_PathClass(known))
    for value in known.values():
        if isinstance(value.data, KnownFunction):
            value.data.is_plain = True
    known |= more | {"os.environ": Value(environ), "os.getenv": function(environ.getenv)}
    runtime.libraries |= {dotted.partition(".")[0]: known.get for dotted in known}


@cache
def _stateless_names() -> dict[str, Value]:
    """The names that mean the same in every program."""
    effects: dict[str, Callable[[PythonCall], Value | None]] = {
        "asyncio.run": _first_argument,
        "builtins.all": partial(_all_or_any, ends_at=False),
        "builtins.any": partial(_all_or_any, ends_at=True),
        "builtins.bool": _bool,
        "builtins.dict": lambda call: new_dict(passed_entries(call)),
        "builtins.enumerate": _enumerate,
        "builtins.int": lambda call: for_each_combination([call.argument(0)], _int),
        "builtins.len": _len,
        "builtins.setattr": _setattr,
        "builtins.str": lambda call: for_each_combination([call.argument(0)], _str),
        "builtins.vars": _entries,
        "copy.copy": _copy,
        "copy.deepcopy": _copy,
        "copy.replace": _replace,
        "dataclasses.asdict": _entries,
        "dataclasses.replace": _replace,
        "functools.wraps": lambda call: function(_first_argument),
        "os.fspath": _first_argument,
        "os.path.dirname": lambda call: path_attribute(call.argument(0), "parent"),
        "os.path.join": _join_path,
        "shlex.split": _shell_words,
        "textwrap.dedent": _dedent,
        "typing.cast": lambda call: call.argument(1),
    }
    for name in ("abspath", "normpath", "realpath"):
        effects[f"os.path.{name}"] = lambda call: absolute(call.argument(0))
    known = {dotted: function(effect) for dotted, effect in effects.items()}
    for name in ("hasattr", "isinstance", "print", "repr", "type"):
        known[f"builtins.{name}"] = returning(UNKNOWN)
    known["typing.TYPE_CHECKING"] = Value(False)
    return known


def _first_argument(call: PythonCall) -> Value:
    return call.argument(0)


def _bool(call: PythonCall) -> Value:
    answer = truth(call.argument(0))
    if answer is None:
        return derived(Unseen.COMPUTED, call.argument(0))
    return derived(answer, call.argument(0))


def _all_or_any(call: PythonCall, *, ends_at: bool) -> Value:
    items, is_open = items_of(call.argument(0))
    for item in items:
        if truth(item) is ends_at:
            return derived(ends_at, item)
    if is_open or any(truth(item) is None for item in items):
        return derived(Unseen.COMPUTED, *items)
    return derived(not ends_at, *items)


def _int(value: Value) -> Value:
    if value.text.isdecimal() and len(value.text) < _LONGEST_NUMBER:
        return derived(int(value.text), value)
    if type(value.data) is int:
        return value
    return derived(Unseen.COMPUTED, value)


def _str(value: Value) -> Value:
    if value.is_unknown or isinstance(value.data, RepositoryPath | str):
        return value
    if isinstance(value.data, int):
        return derived(str(value.data), value)
    return derived(Unseen.COMPUTED, value)


def _len(call: PythonCall) -> Value:
    table = call.argument(0).data
    if type(table) is Table and table.frozen and table.is_exact:
        return Value(len(table.slots))
    return derived(Unseen.COMPUTED, call.argument(0))


def _as_list(runtime: Runtime, call: PythonCall) -> Value:
    runtime.escape(*call.keywords.values())
    if not call.positional:
        return new_list([])
    source = call.positional[0]
    if isinstance(source.data, PythonObject):
        runtime.escape(source)
    items, is_open = items_of(source)
    return new_list(items, is_open=is_open).decided_by(source.inputs)


def _enumerate(call: PythonCall) -> Value:
    items, is_open = items_of(call.argument(0))
    pairs = [if_present(item, new_list([UNKNOWN, item.present()])) for item in items]
    return new_list(pairs, is_open=is_open)


def _entries(call: PythonCall) -> Value:
    owner = call.argument(0).data
    if isinstance(owner, PythonObject):
        return owner.entries()
    return UNKNOWN


def _copy(call: PythonCall) -> Value:
    original = call.argument(0)
    if type(original.data) is Table and not original.data.is_list:
        return new_dict(original.data.slots)
    if isinstance(original.data, Instance):
        return original.data.replaced({})
    return original


def _replace(call: PythonCall) -> Value:
    changes = passed_entries(call._replace(positional=()))

    def of_option(original: Value) -> Value:
        if isinstance(original.data, Instance):
            return original.data.replaced(changes)
        return UNKNOWN

    return for_each_combination([call.argument(0)], of_option)


def _getattr(runtime: Runtime, call: PythonCall) -> Value:
    owner = call.argument(0)

    def of_name(name: Value) -> Value:
        if name.text:
            return runtime.attribute(owner, name.text, call.expr)
        if name.is_unknown and not name.inputs:
            runtime.escape(owner)
        return name.present()

    found = for_each_combination([call.argument(1)], of_name)
    if found.is_unknown:
        runtime.escape(owner)
    return found


def _setattr(call: PythonCall) -> Value | None:
    owner, name = call.argument(0).data, call.argument(1).text
    if name and isinstance(owner, PythonObject) and owner.set_attribute(name, call.argument(2)):
        return NONE
    return None


def _partial(runtime: Runtime, call: PythonCall) -> Value:
    given = call._replace(positional=call.positional[1:])
    return Value(PartialFunction(runtime, call.argument(0), given))


def _dataclass_field(runtime: Runtime, call: PythonCall) -> Value:
    if "default_factory" in call.keywords:
        return runtime.call_plain(call.keywords["default_factory"], call.expr)
    return call.keywords.get("default", UNKNOWN)


def _join_path(call: PythonCall) -> Value:
    if call.open or not call.positional:
        return UNKNOWN
    return join_paths(*call.positional)


def _shell_words(call: PythonCall) -> Value:
    """A command line that is only partly known stays one text."""
    line = call.argument(0)
    if line.pieces:
        return line
    with suppress(ValueError):
        return new_list(
            (derived(word, line) for word in shlex.split(line.text)), is_open=not line.text
        )
    return UNKNOWN


def _dedent(call: PythonCall) -> Value:
    text = call.argument(0)
    if text.is_unknown:
        return text
    return derived(textwrap.dedent(text.text) or Unseen.COMPUTED, text)


class _PathClass(KnownFunction):
    """`pathlib.Path`."""

    def __init__(self, known: dict[str, Value]) -> None:
        super().__init__(_join_path)
        self._known = known

    def attribute(self, name: str, expr: Expr) -> Value:
        return self._known.get(f"pathlib.Path.{name}", UNKNOWN)
