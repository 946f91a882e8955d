"""Decides whether a call of one of the project's functions is worth following."""

from collections.abc import Hashable, Sequence

from prodgate.analysis.python.interpreter.demand import Purpose
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.shapes import Shape, is_vague
from prodgate.analysis.python.interpreter.values import UNKNOWN, Reach, Value
from prodgate.analysis.python.module import Expr

# A function that takes no more steps than this is not cut off by the limit on steps.
STEPS_OF_CHEAP_CALL = 100
# Following a function of this size is as quick as deciding not to.
STEPS_OF_SMALL_CALL = 30
_MOST_IDLE_CALLS = 2


class Attempt:
    """One call. `given` holds the function itself, and then its arguments."""

    def __init__(
        self, runtime: Runtime, function: Expr, given: Sequence[Value], purpose: Purpose
    ) -> None:
        self._runtime = runtime
        self._function = function.node
        self._given = given
        self._purpose = purpose
        self._shape = Shape(given)
        self._before = (runtime.surroundings(), runtime.variables_read, runtime.steps)
        self._tools = runtime.process_objects()
        self._results = runtime.results
        if self._shape.reach < Reach.INPUTS:
            # Such a call does the same in every run.
            self._results = runtime.relevance.results

    def shortcut(self, place: Expr | None) -> Value | None:
        """The result, if following the call would show nothing new."""
        runtime, purpose, shape = self._runtime, self._purpose, self._shape
        # Errors come from what certainly runs, so each such function is followed at least once.
        if purpose.is_certain and self._function not in runtime.costs:
            return None
        may_change = shape.reach is Reach.OBJECTS and shape.is_changeable
        if not (purpose.is_wanted or may_change or shape.reach >= Reach.INPUTS):
            return UNKNOWN
        is_new_place = runtime.is_first_visit((place, "attempt"))
        is_idle = runtime.idle_calls[self._function, purpose] >= _MOST_IDLE_CALLS
        if is_idle and shape.reach < Reach.TOOL and not (purpose.is_wanted and is_new_place):
            return UNKNOWN
        return self._results.get(self._key())

    def remember(self, result: Value) -> None:
        """Only a call that has changed nothing, and gives no tool's object, may be left out."""
        runtime, purpose, shape = self._runtime, self._purpose, self._shape
        surroundings, variables_read, steps = self._before
        idle_calls = runtime.idle_calls.pop((self._function, purpose), 0)
        returned = Shape([result])
        if runtime.surroundings() != surroundings or returned.reach is Reach.TOOL:
            return
        if shape.is_changeable and Shape(self._given).key != shape.key:
            return
        uses_tool = self._function in runtime.of_interest
        if purpose.is_certain and uses_tool:
            return
        if purpose.takes_result and not is_vague(result):
            # A large function that uses a tool is followed for that, more than for its result.
            is_large = uses_tool and runtime.steps - steps > STEPS_OF_CHEAP_CALL
            if not is_large or runtime.is_first_visit(self._key()):
                return
            result = UNKNOWN
        if returned.is_changeable:
            result = UNKNOWN.decided_by(result.inputs)
        self._results[self._key()] = result
        is_idle = runtime.variables_read == variables_read and not purpose.is_certain
        if purpose.takes_result and returned.has_text:
            is_idle = False
        if is_idle and runtime.steps - steps > STEPS_OF_SMALL_CALL:
            runtime.idle_calls[self._function, purpose] = idle_calls + 1

    def _key(self) -> Hashable:
        """Equal for the calls that would do the same."""
        runtime, context = self._runtime, self._runtime.context
        key: tuple[Hashable, ...] = (self._shape.key, self._purpose)
        if self._shape.reach >= Reach.INPUTS:
            key += (self._before[0], context.is_likely, context.caught)
        if self._function in runtime.of_interest:
            inputs = frozenset(name for one in context.conditions for name in one.inputs)
            owner = getattr(context.owner, "likeness", None)
            tools = Shape(self._tools).key
            key += (runtime.processes, tools, inputs, owner, context.handed_on, context.guessed)
        return key
