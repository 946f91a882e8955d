"""What can be done with a value: call it, read a part of it, or hand it to unknown code."""

import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.interpreter.context import CallFrame, CodeContext
from prodgate.analysis.python.interpreter.operators import table_item, text_method
from prodgate.analysis.python.interpreter.relevance import Relevance
from prodgate.analysis.python.interpreter.state import ProgramState
from prodgate.analysis.python.interpreter.tables import TableMethods
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    UNKNOWN,
    Choice,
    PlainObject,
    PythonCall,
    PythonObject,
    Reach,
    Table,
    Value,
    derived,
    entries_of,
    for_each_combination,
    items_of,
    new_dict,
    new_list,
)
from prodgate.analysis.python.module import Expr, last_name
from prodgate.model import Fact, Unseen

_ITEMS_PER_STEP = 16
# These give a program its inputs. A tool does not notice them.
_INPUT_LIBRARIES = ("argparse", "click", "importlib", "os.get", "pydantic", "sys.argv", "typer")
_MOST_VALUES = 200
_SCHEDULING_KEYWORDS = (("python_callable", "op_args", "op_kwargs"), ("target", "args", "kwargs"))

# Stands for the name of a library where a function of the project was not followed.
SKIPPED = "builtins.exec"

# Given a dotted name inside its package, it gives that object, or None if it does not know it.
Library = Callable[[str], Value | None]


class OutsideCall(NamedTuple):
    """A call of code that is out of sight."""

    dotted: str  # empty unless it is a library's name
    call: PythonCall
    context: CodeContext

    def values(self) -> Iterator[Value]:
        """What it is certainly given, also inside lists and dictionaries."""
        pending, seen = self.call.values, set()
        for value in pending:
            yield value
            if type(value.data) is Table and value.data not in seen and len(pending) < _MOST_VALUES:
                seen.add(value.data)
                pending += value.data.slots.values()


class Runtime(ProgramState, ABC):
    """The part of the interpreter that objects and libraries use."""

    def __init__(self, code: Codebase) -> None:
        super().__init__()
        self.relevance = Relevance(code, frozenset())  # replaced once the libraries are known
        self.watched_names = {"setattr"}  # code that mentions one of these is followed
        self.libraries: dict[str, Library] = {}  # by package
        self.library_uses: dict[str, Expr] = {}  # where each name is first called or handed on
        self.outside_calls: list[OutsideCall] = []  # in the order in which they are made
        self.facts: list[Fact] = []  # the faults that libraries find in a program's inputs
        self.unknown_methods: set[str] = set()  # those read from objects of an unknown class
        self.definitions: list[PythonObject] = []  # each function and class, as it is defined
        self.entered: list[Value] = []  # the objects of the `with` statements now being followed
        self.running: set[object] = set()  # the definitions of the functions now being followed
        self.costs: dict[object, int] = {}  # by definition: the most steps that a call took
        self.results: dict[Hashable, Value] = {}  # of the calls that need no repeating
        self.idle_calls: Counter[Hashable] = Counter()  # how many in a row have shown nothing
        self.library_names: dict[str, Value] = {}  # those that code mentions
        self._escaped: dict[Table, int] = {}

    @abstractmethod
    def run_body(self, frame: CallFrame) -> Value:
        """Follow the body of a function, and give what it returns."""

    def library_name(self, dotted: str) -> Value:
        """The object that a name from outside the project stands for."""
        if dotted not in self.library_names:
            library = self.libraries.get(dotted.partition(".")[0])
            known = None
            if library:
                known = library(dotted)
            self.library_names[dotted] = known or Value(LibraryName(self, dotted))
        return self.library_names[dotted]

    def library_reach(self, dotted: str) -> Reach:
        """What a use of a library's name may reach."""
        if dotted.startswith(_INPUT_LIBRARIES):
            return Reach.INPUTS
        parts = dotted.split(".")
        for end in range(1, len(parts) + 1):
            data = self.library_name(".".join(parts[:end])).data
            if isinstance(data, PythonObject) and not isinstance(data, LibraryName):
                return data.reach
        if parts[0] in sys.stdlib_module_names:
            return Reach.NOTHING
        if len(parts) == 1:
            return Reach.TOOL
        # A tool may ask which of its other names are used.
        return Reach.INPUTS

    def attribute(self, value: Value, name: str, expr: Expr) -> Value:
        if type(value.data) is Choice:
            found = for_each_combination([value], lambda one: self._attribute_of(one, name, expr))
        else:
            found = self._attribute_of(value, name, expr)
        found = found.present()
        for option in found.options:
            if option.is_unknown:
                self.unknown_methods.add(name)
        return found

    def _attribute_of(self, owner: Value, name: str, expr: Expr) -> Value:
        data = owner.data
        if isinstance(data, PythonObject):
            return data.attribute(name, expr)
        if type(data) is Table:
            self.steps += len(data.slots) // _ITEMS_PER_STEP
            return TableMethods(self, data).find(name)
        if data is None:
            return ABSENT
        if owner.is_unknown or isinstance(data, str):
            return text_method(owner, name)
        return UNKNOWN

    def item(self, container: Value, key: Value, expr: Expr) -> Value:
        def of_option(option: Value) -> Value:
            if isinstance(option.data, PythonObject):
                return option.data.item(key, expr)
            if type(option.data) is Table:
                return for_each_combination([key], partial(table_item, option.data))
            return derived(Unseen.COMPUTED, option)

        return for_each_combination([container], of_option).present()

    def call(self, callee: Value, call: PythonCall) -> Value:
        if type(callee.data) is not Choice and callee.data is not None:
            return self._call_one(callee, call)
        options = [option for option in callee.options if option.data is not None]
        sides = [partial(self._call_one, option, call) for option in options]
        if not sides:
            return self._call_one(UNKNOWN, call)
        return self.choose(sides, callee.inputs)

    def call_plain(self, callee: Value, place: Expr) -> Value:
        """A call without arguments."""
        return self.call(callee, PythonCall(place, (), {}))

    def _call_one(self, callee: Value, call: PythonCall) -> Value:
        if isinstance(callee.data, PythonObject):
            result = callee.data.call(call)
            if result is not None:
                return result
        self.call_unknown(call)
        return derived(Unseen.COMPUTED, callee)

    def call_unknown(self, call: PythonCall, dotted: str = "") -> None:
        """Hand the arguments of a call to code out of sight."""
        self.outside_calls.append(OutsideCall(dotted, call, self.context))
        scheduled = _scheduled_call(call)
        if scheduled is None:
            self.escape(*call.values)
            return
        callee, later = scheduled
        self.escape(*(value for value in call.values if value is not callee))
        if self.is_first_visit((call.expr.node, "scheduled")) or self.may_repeat(call.expr.node):
            context = self.context._replace(handed_on=True)
            self.defer(lambda: self.escape(self.call(callee, later)), context)

    def escape(self, *values: Value) -> None:
        """Give values to code out of sight, which may call or run whatever they hold."""
        pending = list(values)
        for value in pending:
            for option in value.options:
                data = option.data
                if isinstance(data, PythonObject):
                    data.escape(option.expr or value.expr)
                elif type(data) is Table and self._escaped.get(data) != data.slots.version:
                    self._escaped[data] = data.slots.version
                    pending.extend(data.slots.values())


def _scheduled_call(call: PythonCall) -> tuple[Value, PythonCall] | None:
    """The function and the arguments that a thread, an executor or an Airflow task is given."""
    if call.positional and last_name(call.expr.function.node) in ("submit", "to_thread"):
        return call.positional[0], call._replace(positional=call.positional[1:])
    for function, positional, keywords in _SCHEDULING_KEYWORDS:
        if function in call.keywords and (positional in call.keywords or keywords in call.keywords):
            items, is_open = items_of(call.keywords.get(positional, new_list([])))
            entries = entries_of(call.keywords.get(keywords, new_dict({})))
            named = {key: value for key, value in entries.items() if isinstance(key, str)}
            is_open = is_open or len(named) < len(entries)
            return call.keywords[function], PythonCall(call.expr, items, named, is_open)
    return None


class LibraryName(PlainObject):
    """Something of a library that prodgate knows only by its dotted name."""

    is_never_none = False

    def __init__(self, runtime: Runtime, dotted: str) -> None:
        self._runtime = runtime
        self.dotted = dotted

    @property
    def likeness(self) -> object:
        return self.dotted

    def attribute(self, name: str, expr: Expr) -> Value:
        return self._runtime.library_name(f"{self.dotted}.{name}")

    def escape(self, expr: Expr | None) -> None:
        if expr:
            self._runtime.library_uses.setdefault(self.dotted, expr)

    def item(self, key: Value, expr: Expr) -> Value:
        """A generic class with its type arguments is still that class."""
        if self.dotted.rpartition(".")[2].istitle():
            return Value(self)
        return UNKNOWN

    def call(self, call: PythonCall) -> Value:
        self.escape(call.expr.function)
        self._runtime.call_unknown(call, self.dotted)
        return Value(LibraryResult(self.dotted, call))


class LibraryResult(PlainObject):
    """What a call of an unknown library function gives."""

    is_never_none = False

    def __init__(self, dotted: str, call: PythonCall) -> None:
        self.dotted = dotted
        self.made_by = call

    @property
    def likeness(self) -> object:
        return self.made_by.expr
