"""The values that the interpreter works with."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from itertools import count, islice, product
from typing import Any, NamedTuple

from prodgate.analysis.python.module import Expr
from prodgate.model import Origin, Unseen

MOST_OPTIONS = 16
MOST_ITEMS = 128
COMMAND_LINE = "sys.argv"

_LONGEST_TEXT = 10_000
_LONGEST_LIST = 1_000
_SCALARS = (str, int, float, type(None))

# Only the order of its numbers matters: they tell which of two things came first.
clock = count()


class Sentinel(Enum):
    """Stands where there is no ordinary value or key."""

    INPUT = auto()  # the text of a variable or argument that may be set out of sight
    ABSENT = auto()  # the name or key is not set
    OTHER_KEYS = auto()  # the key of whatever was stored under an unknown key

    # The hash of an enum is slow, and these are keys in most tables.
    __hash__ = object.__hash__


class Reach(IntEnum):
    """The most that running a piece of code may do, besides giving a value."""

    NOTHING = auto()
    OBJECTS = auto()  # change an object that it is given
    INPUTS = auto()  # read a variable, import a module or assign an outer variable
    TOOL = auto()  # use a tool, set a variable or start a process


# Reading a member from its enum is slow, and these are read for nearly every value.
_INPUT = Sentinel.INPUT
_ABSENT = Sentinel.ABSENT
# The key of a table whose unknown entries are all those of `os.environ`.
INHERITED = Sentinel.INPUT


@dataclass(slots=True, unsafe_hash=True)
class Value:
    """What an expression gives, and where that came from.

    A value is never changed. It is not `frozen` or a tuple only because those are slower to make.
    """

    data: Any  # a scalar, `Unseen`, `Sentinel`, `Table`, `Choice` or `PythonObject`
    expr: Expr | None = None
    inputs: tuple[str, ...] = ()  # the unseen variables and arguments that decide it
    variable: Origin | None = None  # the variable whose text it holds, so that it is masked
    unset: str | None = None  # the variable whose absence made it empty
    keeps_place: bool = False  # whether it stays at `expr`, wherever it is used later
    pieces: tuple["Value", ...] = ()  # the parts of an unknown text, some of which are known

    def used_at(self, expr: Expr) -> "Value":
        if self.keeps_place:
            return self
        return Value(self.data, expr, self.inputs, self.variable, self.unset, False, self.pieces)

    def kept_in_place(self) -> "Value":
        return replace(self, keeps_place=True)

    def decided_by(self, inputs: tuple[str, ...]) -> "Value":
        if inputs == self.inputs:
            return self
        return replace(self, inputs=inputs)

    @property
    def text(self) -> str:
        if isinstance(self.data, str):
            return self.data
        return ""

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.data, _SCALARS)

    @property
    def is_unknown(self) -> bool:
        return type(self.data) is Unseen or self.data is _INPUT

    @property
    def options(self) -> Sequence["Value"]:
        if type(self.data) is Choice:
            return self.data.options
        return (self,)

    @property
    def may_be_absent(self) -> bool:
        if type(self.data) is Choice:
            return self.data.may_be_absent
        return self.data is _ABSENT

    def otherwise(self, default: "Value") -> "Value":
        """This value, with a default for when it is absent."""
        if self.data is _ABSENT:
            return default
        if type(self.data) is not Choice or not self.data.may_be_absent:
            return self
        return one_of([option.otherwise(default) for option in self.options], self.inputs)

    def present(self) -> "Value":
        """This value, given that reading it did not fail."""
        if self.data is _ABSENT:
            return UNKNOWN
        if type(self.data) is not Choice or not self.data.may_be_absent:
            return self
        found = [option for option in self.options if option.data is not _ABSENT]
        return one_of(found, self.inputs)


UNKNOWN = Value(Unseen.COMPUTED)
ABSENT = Value(Sentinel.ABSENT)
NONE = Value(None)


class Choice:
    """The few values of which an expression gives one."""

    def __init__(self, options: Sequence[Value], *, may_be_absent: bool) -> None:
        self.options = options
        self.may_be_absent = may_be_absent


class Slots(dict[Hashable, Value]):
    """The changeable part of a function's variables, an object or a table."""

    def __init__(self) -> None:
        self.created = next(clock)
        self.version = 0
        self.is_shared = False  # whether any function can read it


class Table:
    """A dictionary, or a list whose keys are positions."""

    def __init__(self, *, is_list: bool, frozen: bool = False) -> None:
        self.slots = Slots()
        self.is_list = is_list
        self.frozen = frozen  # whether its length can be relied on

    @property
    def is_open(self) -> bool:
        """Whether it may hold more than is known."""
        return Sentinel.OTHER_KEYS in self.slots

    @property
    def is_exact(self) -> bool:
        return not self.is_open and not any(item.may_be_absent for item in self.slots.values())


class PythonCall(NamedTuple):
    """A call with the values of its arguments."""

    expr: Expr
    positional: Sequence[Value]
    keywords: dict[str, Value]
    open: bool = False  # whether a `*` or `**` may pass more

    @property
    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values()]

    def named(self, parameters: Iterable[str]) -> dict[str, Value]:
        """The arguments by name, given the names of the positional parameters."""
        return dict(zip(parameters, self.positional, strict=False)) | self.keywords

    def argument(self, position: int, name: str = "", default: Value = UNKNOWN) -> Value:
        if position < len(self.positional):
            return self.positional[position]
        return self.keywords.get(name, default)


class PythonObject:
    """A function, class, module or other object. By default nothing is known of it."""

    is_never_none = True
    is_changeable = False  # whether code can change its contents

    @property
    def reach(self) -> Reach:
        """What code may reach by using the object itself."""
        return Reach.TOOL

    @property
    def likeness(self) -> object:
        """Equal for the objects that behave alike if their contents do."""
        return self

    def contents(self) -> Iterable[Value]:
        """The values that code can get from it, if its own reach does not cover them."""
        return ()

    def attribute(self, name: str, expr: Expr) -> Value:
        return UNKNOWN

    def set_attribute(self, name: str, value: Value) -> bool:
        """False if the object does not keep the value."""
        return False

    def call(self, call: PythonCall) -> Value | None:
        """None if it is unknown what the call does."""
        return None

    def item(self, key: Value, expr: Expr) -> Value:
        return UNKNOWN

    def set_item(self, key: Value, value: Value) -> bool:
        """False if the object does not keep the value."""
        return False

    def contains(self, key: Value, expr: Expr) -> Value:
        return UNKNOWN

    def entries(self) -> Value:
        """Its attributes as a dictionary."""
        return UNKNOWN

    def spread(self) -> dict[Hashable, Value]:
        """What `**` takes from it."""
        return {Sentinel.OTHER_KEYS: UNKNOWN}

    def operate(self, operator: type, operands: Sequence[Value]) -> Value | None:
        """The result of a binary operator that has this object on one side, if it is known."""
        return None

    def escape(self, expr: Expr | None) -> None:
        """Note that code out of sight gets the object, and may use it."""


class PlainObject(PythonObject):
    """An object whose use has no effect that matters."""

    @property
    def reach(self) -> Reach:
        return Reach.NOTHING

    @property
    def likeness(self) -> object:
        return type(self)


class KnownFunction(PythonObject):
    """A function of Python or of a library, whose effect prodgate knows."""

    def __init__(self, effect: Callable[[PythonCall], Value | None]) -> None:
        self._effect = effect
        self.is_plain = False  # whether it only works with its arguments

    @property
    def reach(self) -> Reach:
        if self.is_plain:
            return Reach.NOTHING
        return Reach.TOOL

    def call(self, call: PythonCall) -> Value | None:
        return self._effect(call)


def function(effect: Callable[[PythonCall], Value | None]) -> Value:
    return Value(KnownFunction(effect))


def returning(result: Value) -> Value:
    """A function that always gives the same result."""
    return function(lambda call: result)


def is_argument(name: str) -> bool:
    """Whether an input is part of the command line, and not a variable."""
    return name == COMMAND_LINE or name.startswith("-")


def inputs_of(values: Iterable[Value]) -> tuple[str, ...]:
    names: tuple[str, ...] = ()
    for value in values:
        if value.inputs:
            names = _merge_inputs(names, value.inputs)
    return names


def _merge_inputs(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    if not second or first == second:
        return first
    return tuple(dict.fromkeys(first + second))[:MOST_OPTIONS]


def one_of(values: Sequence[Value], inputs: tuple[str, ...] = ()) -> Value:
    """A value that is any of these. `inputs` decide which."""
    if len(values) == 1 and type(values[0].data) is not Choice and not inputs:
        return values[0]
    distinct: dict[object, Value] = {}
    for value in values:
        for option in value.options:
            key = (type(option.data), option.data)
            earlier = distinct.setdefault(key, option)
            if earlier.pieces is not option.pieces and earlier.pieces:
                earlier = distinct[key] = derived(earlier.data, earlier)
            if option.inputs != earlier.inputs and option.is_unknown:
                distinct[key] = earlier.decided_by(inputs_of([earlier, option]))
    options = list(distinct.values())
    may_be_absent = (Sentinel, _ABSENT) in distinct
    if len(options) > MOST_OPTIONS:
        objects = [option for option in options if isinstance(option.data, PythonObject)]
        options = [*objects[:MOST_ITEMS], UNKNOWN]
        may_be_absent = False
    if not options:
        return UNKNOWN
    if len(options) == 1 and not options[0].is_unknown:
        return options[0]
    inputs = _merge_inputs(inputs_of(values), inputs)
    if len(options) == 1:
        return options[0].decided_by(inputs)
    return Value(Choice(options, may_be_absent=may_be_absent), None, inputs)


def derived(data: object, *operands: Value) -> Value:
    """A value that was worked out from others."""
    if isinstance(data, str) and len(data) > _LONGEST_TEXT:
        data = Unseen.COMPUTED
    variable = unset = None
    for operand in reversed(operands):
        variable = operand.variable or variable
        unset = operand.unset or unset
    if type(data) is Unseen:
        variable = None
    return Value(data, None, inputs_of(operands), variable, unset)


def concatenate(*parts: Value) -> Value:
    """The text of an f-string."""
    if all(isinstance(part.data, str | int) for part in parts):
        return derived("".join(str(part.data) for part in parts), *parts)
    text = derived(Unseen.COMPUTED, *parts)
    pieces = [piece for part in parts for piece in part.pieces or (part,)]
    if len(pieces) <= MOST_ITEMS:
        text.pieces = tuple(pieces)
    return text


def for_each_combination(operands: Sequence[Value], operation: Callable[..., Value]) -> Value:
    """Apply an operation to each combination of the operands' possibilities."""
    combinations = 1
    for operand in operands:
        if type(operand.data) is Choice:
            combinations *= len(operand.data.options)
    if combinations == 1:
        return operation(*operands)
    if combinations > MOST_OPTIONS * 4:
        return derived(Unseen.COMPUTED, *operands)
    chosen = product(*(operand.options for operand in operands))
    return one_of([operation(*options) for options in chosen], inputs_of(operands))


def truth(value: Value) -> bool | None:
    """Whether a value is true. None if that is unknown."""
    data = value.data
    if isinstance(data, _SCALARS):
        return bool(data)
    if type(data) is Choice:
        answers = {truth(option) for option in data.options}
        if len(answers) == 1:
            return answers.pop()
        return None
    if type(data) is Table:
        # An empty table is often filled by code that was not followed, such as a later iteration.
        if data.is_exact and (data.slots or data.frozen):
            return bool(data.slots)
        return None
    if data is Unseen.DECLARED:
        return True
    return None


def new_list(items: Iterable[Value], *, frozen: bool = False, is_open: bool = False) -> Value:
    table = Table(is_list=True, frozen=frozen)
    table.slots.update(enumerate(islice(items, _LONGEST_LIST)))
    if is_open or len(table.slots) == _LONGEST_LIST:
        table.slots[Sentinel.OTHER_KEYS] = UNKNOWN
    return Value(table)


def new_dict(items: dict[Any, Value], *, is_open: bool = False) -> Value:
    table = Table(is_list=False)
    table.slots.update(items)
    if is_open:
        table.slots[Sentinel.OTHER_KEYS] = UNKNOWN
    return Value(table)


def entries_of(value: Value) -> dict[Hashable, Value]:
    """What `**value` spreads. `Sentinel.OTHER_KEYS` is among the keys if some are unknown."""
    tables: list[dict[Hashable, Value]] = []
    for option in value.options:
        if type(option.data) is Table and not option.data.is_list:
            tables.append(option.data.slots)
        elif isinstance(option.data, PythonObject):
            tables.append(option.data.spread())
        else:
            tables.append({Sentinel.OTHER_KEYS: UNKNOWN})
    entries = {}
    for table in tables:
        for key in table:
            entries[key] = one_of([other.get(key, ABSENT) for other in tables], value.inputs)
    return entries


def items_of(value: Value) -> tuple[list[Value], bool]:
    """The known items that iterating over a value gives, and whether there may be others."""
    if type(value.data) is Choice:
        possible = []
        is_open = False
        for option in value.options:
            items, has_more = items_of(option)
            possible += [one_of([item, ABSENT], value.inputs) for item in items]
            is_open = is_open or has_more
        return possible[:MOST_ITEMS], is_open
    if type(value.data) is not Table:
        return [], True
    items = []
    for key, item in value.data.slots.items():
        if value.data.is_list:
            if item.data is not Unseen.COMPUTED or key is not Sentinel.OTHER_KEYS:
                items.append(item)
        elif key is not Sentinel.OTHER_KEYS:
            items.append(if_present(item, Value(key)))
    return items, value.data.is_open


def spread_items(value: Value) -> tuple[list[Value], bool]:
    """Like `items_of`, with one unknown item that keeps the place of the others."""
    items, is_open = items_of(value)
    if is_open and not any(item.is_unknown for item in items):
        items.append(UNKNOWN)
    return items, is_open


def if_present(item: Value, result: Value) -> Value:
    """A result that is absent whenever an item is."""
    if item.may_be_absent:
        return one_of([result, ABSENT], item.inputs)
    return result
