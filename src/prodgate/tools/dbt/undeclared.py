"""Variables that nobody has declared for dbt yet.

A repository may have been set up for another tool, or may keep its dbt variables in a hosted
service. Its variables are then unknown rather than missing.
"""

from collections.abc import Sequence

from prodgate.model import Computed, Fact, Need, State
from prodgate.tools.dbt.facts import UndeclaredVariable, UndeclaredVariables
from prodgate.tools.dbt.resolver import variable_needs
from prodgate.tools.protocol import ProfileRequest
from prodgate.workspace import View


def expects_variables(request: ProfileRequest) -> bool:
    """Whether the variables in sight are meant for dbt, and not only for another tool."""
    if request.live or (request.run is not None and request.run.complete):
        return True
    return any(item.text.startswith("DBT_") for item in request.options.at("provides").items)


def may_be_undeclared(request: ProfileRequest) -> bool:
    """Whether the gate may have been set up for another tool alone. It must then keep passing."""
    is_init = request.files.snapshot.view is View.CLONE
    return request.beside_other_tool and not is_init and not expects_variables(request)


def has_no_variable(facts: Sequence[Fact]) -> bool:
    """Whether variables are needed, and not one of them is set or declared."""
    return {need.state for need in variable_needs(facts)} == {State.MISSING}


def as_undeclared(facts: Sequence[Fact]) -> list[Fact]:
    """The facts, with one unknown in place of a finding for each variable."""
    needs = list(variable_needs(facts))
    detail = UndeclaredVariables([need.name for need in needs])
    return [*not_judged(facts), Computed("variables", needs[0].origin, detail=detail)]


def not_judged(facts: Sequence[Fact]) -> list[Fact]:
    """The facts, with the needs of variables in a form that `show` lists and no rule reports."""
    changed = []
    for fact in facts:
        if isinstance(fact, Need) and fact.variables:
            fact = fact._replace(detail=UndeclaredVariable())
        changed.append(fact)
    return changed
