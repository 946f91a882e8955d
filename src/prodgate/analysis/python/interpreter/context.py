"""Where the interpreter is in the code, and how sure it is that the code gets there."""

from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

from prodgate.analysis.python.interpreter.values import Slots, Value
from prodgate.analysis.python.module import Scope

_CATCH_ALL = ("Exception", "BaseException")


class Outcome(Enum):
    """How a statement ends."""

    NEXT = auto()
    LEAVE_LOOP = auto()  # `break` or `continue`
    RETURN = auto()
    RAISE = auto()


class CallFrame:
    """The variables of a module, of a class body or of one call of a function."""

    def __init__(self, scope: Scope, parent: "CallFrame | None" = None) -> None:
        self.scope = scope
        self.parent = parent
        self.variables = Slots()
        self.outer_names: dict[str, CallFrame] = {}  # those under `global` and `nonlocal`
        self.star_imports: list[str] = []  # the libraries of `from library import *`
        self.returned: list[Value] = []
        self.yielded: list[Value] = []
        self.early_exits = 0  # the `return`, `break` and `continue` statements met so far
        self.parent_object = Value(None)  # what `super()` gives

    @property
    def module_frame(self) -> "CallFrame":
        frame = self
        while frame.parent:
            frame = frame.parent
        return frame


class Condition(NamedTuple):
    """One side of a branch that could not be decided."""

    branch: int  # the same number for all sides of one branch
    side: int
    frame: CallFrame
    inputs: tuple[str, ...]  # the unseen variables and arguments that decide it
    encloses: bool  # false for code that only follows an early `return`, `break` or `continue`


class CodeContext(NamedTuple):
    """The circumstances in which a piece of code runs."""

    frame: CallFrame
    conditions: tuple[Condition, ...] = ()
    caught: frozenset[str] = frozenset()  # the exceptions that an enclosing `try` recovers from
    handed_on: bool = False  # code out of sight was given the function, and may call it
    guessed: bool = False  # nothing in sight calls the function
    owner: object = None  # set by a tool, for the code inside one of its own functions
    demand: Container[object] | None = None  # the syntax whose values matter, if not all of it

    @property
    def is_certain(self) -> bool:
        return not (self.conditions or self.handed_on or self.guessed)

    @property
    def is_in_branch(self) -> bool:
        """Whether the code lies in an undecided branch of its own function."""
        return any(one.encloses and one.frame is self.frame for one in self.conditions)

    @property
    def is_likely(self) -> bool:
        """Whether the code runs whenever its function does, unless an input decides."""
        if self.guessed or self.is_in_branch:
            return False
        return not any(condition.inputs for condition in self.conditions)

    def wants(self, node: object) -> bool:
        """Whether the value of some syntax in the present function may get to a tool."""
        return self.demand is None or node in self.demand

    def in_frame(self, frame: CallFrame) -> "CodeContext":
        return CodeContext(frame, *self[1:])

    def under(self, conditions: tuple[Condition, ...]) -> "CodeContext":
        return CodeContext(self.frame, conditions, *self[2:])

    def catches(self, *exceptions: str) -> bool:
        return not self.caught.isdisjoint((*exceptions, *_CATCH_ALL))
