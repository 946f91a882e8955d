"""What the interpreter has changed so far, and the work that it has left."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from prodgate.analysis.python.interpreter.context import CodeContext, Condition, Outcome
from prodgate.analysis.python.interpreter.shapes import Shape
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    PythonObject,
    Sentinel,
    Slots,
    Value,
    clock,
    one_of,
)

# Each call in the source may spend this many steps on code that was followed before. That keeps
# the work in proportion to the size of the code. Code that does something of interest gets more.
_STEPS_PER_CALL = 300
_STEPS_PER_CALL_OF_INTEREST = 8000
_MOST_CONDITIONS = 64

_Changes = dict[tuple[int, Hashable], tuple[Slots, Value]]


class ProgramState:
    """Stores values so that a branch can be undone, and keeps the work within bounds."""

    context: CodeContext

    def __init__(self) -> None:
        # What belongs to the whole process, such as its variables. A key is (holder, name).
        self.process = Slots()
        self.depth = 0
        self.steps = 0
        self.processes = 0  # those that have ended
        self.variables_read = 0  # counts each variable once
        self.events = 0  # counts the things of interest, such as a use of a tool
        self.of_interest: set[object] = set()  # the functions and loops that have caused one
        self._steps_when_allowed = 0
        self._shared_changes = 0
        self._settings: tuple[int, Hashable] = (-1, ())  # with the version of `process`
        self._journals: list[tuple[int, _Changes]] = []
        self._pending: deque[tuple[Callable[[], object], CodeContext]] = deque()
        self._visited: set[object] = set()

    def store(self, slots: Slots, key: Hashable, value: Value) -> None:
        if slots.is_shared and value.text and slots.get(key, ABSENT).data != value.data:
            self._shared_changes += 1
        if self._journals:
            started, journal = self._journals[-1]
            if slots.created < started:
                journal.setdefault((id(slots), key), (slots, slots.get(key, ABSENT)))
        _put(slots, key, value)

    def surroundings(self) -> Hashable:
        """It changes with the texts that modules hold, and with what code sets in the process."""
        if self._settings[0] != self.process.version:
            plain = {key: one for key, one in self.process.items() if not _holds_object(one)}
            self._settings = (self.process.version, hash((*plain, Shape(plain.values()).key)))
        return (self._shared_changes, self._settings[1])

    def count_process(self) -> None:
        self.processes += 1

    def process_objects(self) -> list[Value]:
        """The objects that tools certainly keep in the process, such as the active pipeline."""
        return [value for value in self.process.values() if isinstance(value.data, PythonObject)]

    def is_first_visit(self, place: object) -> bool:
        if place in self._visited:
            return False
        self._visited.add(place)
        return True

    def allow_more_steps(self) -> None:
        self._steps_when_allowed = self.steps

    def may_repeat(self, place: object) -> bool:
        """Whether there are steps left to follow a function or a loop once more."""
        spent = self.steps - self._steps_when_allowed
        if place in self.of_interest:
            return spent < _STEPS_PER_CALL_OF_INTEREST
        return spent < _STEPS_PER_CALL

    @contextmanager
    def within(self, context: CodeContext) -> Iterator[None]:
        outer = self.context
        self.context = context
        yield
        self.context = outer

    def defer(self, task: Callable[[], object], context: CodeContext | None = None) -> None:
        """Do something after the entry point's own code, in the present context by default."""
        self._pending.append((task, context or self.context))

    def run_deferred(self) -> None:
        while self._pending:
            task, context = self._pending.popleft()
            self.context = context._replace(demand=())
            task()

    def branch(
        self,
        sides: Sequence[Callable[[], Outcome]],
        inputs: tuple[str, ...] = (),
        *,
        is_loop: bool = False,
    ) -> Outcome:
        """Follow each side of an undecided branch from the same state, and join what they store.

        The body of a loop counts as certain to run, although what it stores does not.
        """
        outer, number = self.context, next(clock)
        exits_before = outer.frame.early_exits
        results = []
        for side, follow in enumerate(sides):
            if not is_loop:
                self._add_condition(Condition(number, side, outer.frame, inputs, encloses=True))
            self._journals.append((number, {}))
            outcome = follow()
            results.append((outcome, self._undo()))
            self.context = outer
        self._join(results, inputs)
        outcomes = [outcome for outcome, _ in results]
        if Outcome.NEXT not in outcomes:
            return min(outcomes, key=lambda outcome: outcome.value)
        if outer.frame.early_exits > exits_before:
            side = outcomes.index(Outcome.NEXT)
            self._add_condition(Condition(number, side, outer.frame, inputs, encloses=False))
        return Outcome.NEXT

    def choose(self, sides: Sequence[Callable[[], Value]], inputs: tuple[str, ...]) -> Value:
        """A branch inside an expression."""
        if len(sides) == 1:
            return sides[0]()
        results = []
        remaining = iter(sides)

        def follow_next() -> Outcome:
            results.append(next(remaining)())
            return Outcome.NEXT

        self.branch([follow_next] * len(sides), inputs)
        return one_of(results, inputs)

    def _add_condition(self, condition: Condition) -> None:
        conditions = (*self.context.conditions[-_MOST_CONDITIONS:], condition)
        self.context = self.context.under(conditions)

    def _undo(self) -> _Changes:
        """Take back what the last side stored, and give what that was."""
        _, journal = self._journals.pop()
        changes = {}
        for place, (slots, before) in journal.items():
            key = place[1]
            changes[place] = (slots, slots.get(key, ABSENT))
            _put(slots, key, before)
        return changes

    def _join(self, results: list[tuple[Outcome, _Changes]], inputs: tuple[str, ...]) -> None:
        places: _Changes = {}
        for _, changes in results:
            places |= changes
        local_variables = self.context.frame.variables
        for place, (slots, _) in places.items():
            unchanged = (slots, slots.get(place[1], ABSENT))
            values = []
            for outcome, changes in results:
                is_forgotten = outcome is Outcome.RETURN and slots is local_variables
                if outcome is not Outcome.RAISE and not is_forgotten:
                    values.append(changes.get(place, unchanged)[1])
            if values:
                self.store(slots, place[1], one_of(values, inputs))


def _holds_object(value: Value) -> bool:
    return any(isinstance(option.data, PythonObject) for option in value.options)


def _put(slots: Slots, key: Hashable, value: Value) -> None:
    slots.version += 1
    if value.data is Sentinel.ABSENT:
        slots.pop(key, None)
    else:
        slots[key] = value
