"""Matches a value that is absent with the stray one that was probably meant for it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Cause, Unread, closest
from prodgate.tools.dlt.lookup import Keys
from prodgate.tools.dlt.resolver import Want
from prodgate.tools.dlt.strays import Stray

_SIDES = {"destination", "sources"}


class NearMiss(NamedTuple):
    """A stray value, and the path at which it is wanted."""

    stray: Stray
    wanted: Keys
    what: str

    def explained(self) -> Unread:
        stray, wanted = self.stray, self.wanted
        table = stray.path[:-1]
        is_on_the_way = wanted[: len(table)] == table
        in_wrong_table = len(table) > 1 and len(wanted) > 1 and stray.path[-1] == wanted[-1] and not is_on_the_way
        depth, right = (len(table), wanted[:-1]) if in_wrong_table else (len(stray.path), wanted)
        reason, fix = f"dlt does not look there for {self.what}", stray.how_to_move(depth, right)
        if stray.unopened:
            reason, fix = "dlt does not open this file", stray.unopened
        elif _is_field_of(stray, wanted):
            fix = "variables cannot make a table: read each field by its own key in the code"
        elif stray.path == wanted and not stray.is_variable:
            reason, fix = (
                "`dlt.secrets` does not see config files",
                "read it with `dlt.config`, or move it to secrets.toml",
            )
        return Unread(f"`{stray.name(depth)}`", stray.origin(depth), reason, fix, Cause.PROBABLE)


def squashed(*keys: str) -> str:
    return re.sub(r"[\W_]+", "", "".join(keys)).lower()


def near_misses(want: Want, strays: Sequence[Stray]) -> Iterator[NearMiss]:
    section = want.search.best
    paths = [(*section, key) for key in want.absent]
    if section[-1:] == ("credentials",) and not want.found:
        paths.append(section)
    for stray in strays:
        is_on_other_side = {*stray.path[:2], *section[:1]} >= _SIDES
        if not is_on_other_side and (wanted := next((path for path in paths if _is_near(stray, path)), None)):
            yield NearMiss(stray, wanted, want.what)


def _is_near(stray: Stray, wanted: Keys) -> bool:
    if squashed(stray.path[-1]) == squashed(wanted[-1]) or squashed(*stray.path).endswith(squashed(*wanted[-2:])):
        return True
    is_misspelt = stray.path[:-1] == wanted[:-1] and closest(stray.path[-1], wanted[-1:]) is not None
    return is_misspelt or (wanted[-1] != "credentials" and _is_field_of(stray, wanted))


def _is_field_of(stray: Stray, table: Keys) -> bool:
    return stray.is_variable and stray.path[:-1] == table
