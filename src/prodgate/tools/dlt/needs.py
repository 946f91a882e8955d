"""Turns what was wanted into needs: the variables that would supply it, and the near miss that did not."""

import re
from collections.abc import Iterator, Sequence

from prodgate.model import Computed, KeyPath, Need, State, Unseen, closest, dotted, joined, quoted, toml_key
from prodgate.tools.dlt.lookup import Lookup, Search, variable_name
from prodgate.tools.dlt.resolver import Want
from prodgate.tools.dlt.unread import Stray


def needs(
    want: Want, lookup: Lookup, strays: Sequence[Stray], secrets_file: str, elsewhere: str
) -> Iterator[Need | Computed]:
    """`elsewhere` names a source of values that cannot be looked into, if the project has one."""
    if not want.absent:
        for node in want.found:
            if name := node.origin.variable:
                yield Need(
                    want.what, want.origin, (name,), State.DECLARED if node.value is Unseen.DECLARED else State.SET
                )
        if not any(node.origin.variable for node in want.found) and want.found[0].origin.source:
            yield Need(want.what, want.origin, (), State.SET)
        return
    variables = _variables(want)
    what = f"{quoted(want.absent, 'or')} in {want.what}" if want.found else want.what
    if _is_declared(want, lookup):
        yield Need(what, want.origin, variables, State.DECLARED)
    elif elsewhere:
        yield Computed(
            f"{what}, which only {elsewhere} could supply", want.origin, f"list {quoted(variables)} in `provides`"
        )
    else:
        fix = _how_to_set(want, variables, secrets_file)
        if near := next(near_misses(want, strays), None):
            fix = f"{near.describe()} is not where dlt looks for this; {fix}"
        yield Need(what, want.origin, variables, State.MISSING, fix)


def _variables(want: Want) -> tuple[str, ...]:
    if want.whole:
        return (variable_name((*want.whole[0].best, want.whole[1])),)
    return tuple(variable_name((*want.search.best, key)) for key in want.absent)


def _is_declared(want: Want, lookup: Lookup) -> bool:
    def covered(search: Search, key: str) -> bool:
        return any(lookup.environment.covers(variable_name(path)) for path in search.paths(key))

    if not lookup.environment.patterns:
        return False
    return bool(want.whole and covered(*want.whole)) or all(covered(want.search, key) for key in want.absent)


def _how_to_set(want: Want, variables: Sequence[str], secrets_file: str) -> str:
    section = ".".join(map(toml_key, want.search.best))
    place = f"under `[{section}]` in" if section else "at the top of"
    in_file = f"write {quoted(want.absent)} {place} {secrets_file if want.secret else '.dlt/config.toml'}"
    return joined([f"set {quoted(variables)}", *(f"`{name}`" for name in want.alternatives[:1]), in_file], "or")


def near_misses(want: Want, strays: Sequence[Stray]) -> Iterator[Stray]:
    """Values that nothing read, and that are probably the ones which are absent."""
    in_credentials = want.search.best[-1:] == ("credentials",)
    wanted = [(*want.search.best, key) for key in want.absent]
    for stray in strays if want.absent else ():
        flat = "".join(map(_squashed, stray.path))
        if (in_credentials and flat.endswith("credentials") and not want.found) or any(
            _is_near(stray, flat, path) for path in wanted
        ):
            yield stray


def _is_near(stray: Stray, flat: str, wanted: KeyPath) -> bool:
    key, last = str(wanted[-1]), str(stray.path[-1])
    if _squashed(last) == _squashed(key) or flat.endswith(_squashed(dotted(wanted[-2:]))):
        return True
    if stray.path[:-1] == wanted[:-1] and closest(last, [key]):
        return True
    # One variable per field, where code asks for the whole table.
    return stray.is_variable and stray.path[: len(wanted)] == wanted


def _squashed(key: object) -> str:
    return re.sub(r"[\W_]+", "", str(key)).lower()
