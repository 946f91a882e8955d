"""dbt's `env_var` and `var`: what they return, and what their calls need."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from prodgate.analysis.jinja import (
    UNKNOWN,
    Argument,
    Call,
    Evaluation,
    Function,
    InvalidTemplate,
    Position,
    Syntax,
    Template,
    has_jinja,
    is_known,
)
from prodgate.model import Computed, Fact, Fault, Need, Origin, Reference, State, Unseen
from prodgate.tools.dbt.facts import SECRET_PREFIX, Flaw, Gap, VariableUse, VarUse
from prodgate.tools.dbt.variables import Variables, Vars

# A generic test is a macro with this before its name.
TEST_PREFIX = "test_"
SYNTAX = Syntax(
    extensions=("jinja2.ext.do", "jinja2.ext.loopcontrols"),
    block_tags=("snapshot",),
    definition_tags=("materialization", "docs"),
    macro_tags=(("test", TEST_PREFIX), ("data_test", TEST_PREFIX)),
)
# The value of a variable that is out of sight. Whatever it holds, it is text.
UNKNOWN_TEXT = Unseen.DECLARED
# Templates see this in place of a secret variable, and dbt puts the value in afterwards.
SECRET_MARKER = "$$$DBT_SECRET_START$$${}$$$DBT_SECRET_END$$$"


class Functions(NamedTuple):
    """The two functions, as one kind of file has them."""

    variables: Variables
    vars: Vars
    # Whether a variable that is not in sight is really unset, so that its default applies.
    uses_defaults: bool
    allows_secrets: bool = False

    def names(self) -> dict[str, Any]:
        return {
            "env_var": Function("env_var", self._env_var),
            "var": Function("var", self._var),
            "return": Function("return", exits=True),
        }

    def print_variable(self, name: str, template: Template) -> Evaluation:
        """The evaluation of a template that is only `{{ env_var('NAME') }}`."""
        position = Position(template, 1)
        call = Call("env_var", [Argument(None, name, position)], position, certain=True)
        return Evaluation(output=[self._env_var(call)], calls=[call], names_read={"env_var"})

    def facts(self, evaluation: Evaluation) -> Iterator[Fact]:
        """What an evaluated template needs, and what is wrong with it."""
        yield from map(jinja_fault, evaluation.invalid)
        for call in evaluation.calls:
            if call.certain and call.name == "env_var":
                yield from self._env_var_facts(call)
            elif call.certain and call.name == "var":
                yield from self._var_facts(call)

    def knows_results(self, evaluation: Evaluation) -> bool:
        """Whether every variable and var that a template reads has a known value."""
        for call in evaluation.calls:
            if call.name == "env_var" and not is_known(self._env_var(call)):
                return False
            if call.name == "var" and not is_known(self._var(call)):
                return False
        return True

    def _env_var(self, call: Call) -> Any:
        name = name_in(call)
        if name is None:
            return UNKNOWN
        default = _default_of_variable(call)
        variable = self.variables.get(name, call.position.template.origin)
        if variable is None and default is not None:
            if self.uses_defaults and self.variables.state(name) is State.MISSING:
                return default
            if not isinstance(default, str):
                return UNKNOWN
            return UNKNOWN_TEXT
        if self.allows_secrets and name.startswith(SECRET_PREFIX):
            return SECRET_MARKER.format(name)
        if variable is None or variable.unseen:
            return UNKNOWN_TEXT
        return str(variable.value)

    def _env_var_facts(self, call: Call) -> Iterator[Fact]:
        name = name_in(call)
        is_needed = _default_of_variable(call) is None
        if name is None:
            if is_needed:
                origin = call.position.origin_of("env_var")
                yield Computed("env_var", origin, detail=Gap.VARIABLE_NAME)
        elif name.startswith(SECRET_PREFIX) and not self.allows_secrets:
            yield Fault(Flaw.REFUSED_SECRET, _origin_of(call, name), [name])
        elif is_needed:
            state = self.variables.state(name)
            yield Need(name, _origin_of(call, name), (name,), state, detail=VariableUse())

    def _var(self, call: Call) -> Any:
        name = name_in(call)
        if name is None:
            return UNKNOWN
        if name in self.vars.values:
            node = self.vars.values[name]
            if node.unseen:
                return UNKNOWN
            if has_jinja(node.text):
                return Template(node.text, node.origin)
            return node.to_python()
        default = call.argument(1, "default")
        if default is None or not self.vars.complete:
            return UNKNOWN
        return default.value

    def _var_facts(self, call: Call) -> Iterator[Reference]:
        name = name_in(call)
        if name is None or name in self.vars.values or not self.vars.complete:
            return
        if call.argument(1, "default") is None:
            origin = _origin_of(call, name)
            yield Reference("var", name, origin, self.vars.values, detail=VarUse(self.vars.scope))


def jinja_fault(template: InvalidTemplate) -> Fault:
    if template.too_deep:
        return Fault(Flaw.DEEP_JINJA, template.origin)
    return Fault(Flaw.INVALID_JINJA, template.origin)


def is_jinja_fault(fact: Fact) -> bool:
    return isinstance(fact, Fault) and fact.kind in (Flaw.INVALID_JINJA, Flaw.DEEP_JINJA)


def name_in(call: Call) -> str | None:
    """The name that a call of `env_var` or `var` asks for, if it is known."""
    argument = call.argument(0, "var") or call.argument(0, "var_name")
    if argument and isinstance(argument.value, str):
        return argument.value
    return None


def names_read_by(function: str, evaluation: Evaluation) -> list[str]:
    """The known names that a template gives to `env_var`, or to `var`."""
    names = []
    for call in evaluation.calls:
        name = name_in(call)
        if call.name == function and name:
            names.append(name)
    return names


def _default_of_variable(call: Call) -> Any:
    """To `env_var`, a default of `none` is no default."""
    argument = call.argument(1, "default")
    if argument is None:
        return None
    return argument.value


def _origin_of(call: Call, name: str) -> Origin:
    return call.arguments[0].position.origin_of(name)
