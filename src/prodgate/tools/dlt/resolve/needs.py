"""Turns what was wanted into needs: the variables that would supply it, and what to type if none does."""

from collections.abc import Iterator

from prodgate.analysis.python import Evaluator
from prodgate.model import Computed, Need, State, Unseen, joined, quoted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.branches import is_certain
from prodgate.tools.dlt.providers.lookup import Search, variable_name
from prodgate.tools.dlt.resolve.resolver import RequiredValue
from prodgate.tools.dlt.unused.near_misses import NearMiss
from prodgate.workspace import Environment


def met(want: RequiredValue) -> Iterator[Need]:
    by_variable = {node.origin.variable: node for node in want.found if node.origin.variable}
    for name, node in by_variable.items():
        yield Need(
            want.what,
            want.origin,
            (name,),
            State.DECLARED if node.value is Unseen.DECLARED else State.SET,
        )


def is_declared(want: RequiredValue, environment: Environment) -> bool:
    """Whether a declared pattern takes in all that is absent."""

    def covered(search: Search, key: str) -> bool:
        return any(environment.covers(variable_name(path)) for path in search.paths(key))

    return bool(want.whole and covered(*want.whole)) or all(
        covered(want.search, key) for key in want.absent
    )


def declared(want: RequiredValue) -> Need:
    return Need(want.what, want.origin, _variables(want), State.DECLARED)


def doubtful(want: RequiredValue, doubt: str) -> Computed:
    fix = f"if production sets {quoted(_variables(want))}, list that in `provides`"
    return Computed(f"{want.what}, which {doubt}", want.origin, fix)


def missing(want: RequiredValue, secrets_file: str, near: NearMiss | None) -> Need:
    place = (
        f"under `[{fields.toml_path(want.search.best)}]` in"
        if want.search.best
        else "at the top of"
    )
    in_file = (
        f"write {quoted(want.absent)} {place} {secrets_file if want.secret else '.dlt/config.toml'}"
    )
    fix = joined(
        [
            f"set {quoted(_variables(want))}",
            *(f"`{name}`" for name in want.alternatives[:1]),
            in_file,
        ],
        "or",
    )
    hint = f"{near.stray.describe()} is not where dlt looks for this; " if near else ""
    return Need(want.what, want.origin, _variables(want), State.MISSING, hint + fix)


def of_code(evaluate: Evaluator, environment: Environment) -> Iterator[Need]:
    """The variables without which the code fails while it works out a value for dlt."""
    for name, expr in evaluate.required_variables:
        if environment.complete and is_certain(expr):
            fix = f"set `{name}` where the pipeline runs, and list it in `provides`"
            yield Need(
                f"variable `{name}`", expr.origin(name), (name,), environment.state(name), fix
            )


def _variables(want: RequiredValue) -> tuple[str, ...]:
    if want.through:
        return (want.through,)
    if want.whole:
        return (variable_name((*want.whole[0].best, want.whole[1])),)
    return tuple(variable_name((*want.search.best, key)) for key in want.absent)
