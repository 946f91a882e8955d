"""Matches a value that is absent with the stray one that was probably meant for it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Cause, Ignored, closest
from prodgate.tools.dlt.providers.lookup import Keys
from prodgate.tools.dlt.resolve.resolver import RequiredValue
from prodgate.tools.dlt.unused.unused_keys import UnusedKey

_SIDES = {"destination", "sources"}


class NearMiss(NamedTuple):
    """A stray value, and the path at which it is wanted."""

    stray: UnusedKey
    wanted: Keys
    what: str

    def explained(self) -> Ignored:
        stray, wanted, table = self.stray, self.wanted, self.stray.path[:-1]
        if stray.unopened:
            return self._unread(len(table) or 1, "dlt does not open this file", stray.unopened)
        if stray.path == wanted and not stray.is_variable:
            fix = "read it with `dlt.config`, or move it to secrets.toml"
            return self._unread(len(wanted), "`dlt.secrets` does not see config files", fix)
        reason = f"dlt does not look there for {self.what}"
        if _is_field_of(stray, wanted):
            fix = "variables cannot make a table: read each field by its own key in the code"
            return self._unread(len(stray.path), reason, fix)
        is_on_the_way = wanted[: len(table)] == table
        if (
            len(table) > 1
            and len(wanted) > 1
            and stray.path[-1] == wanted[-1]
            and not is_on_the_way
        ):
            return self._unread(len(table), reason, stray.how_to_move(len(table), wanted[:-1]))
        return self._unread(len(stray.path), reason, stray.how_to_move(len(stray.path), wanted))

    def _unread(self, depth: int, reason: str, fix: str) -> Ignored:
        return Ignored(
            f"`{self.stray.name(depth)}`", self.stray.origin(depth), reason, fix, Cause.PROBABLE
        )


def squashed(*keys: str) -> str:
    return re.sub(r"[\W_]+", "", "".join(keys)).lower()


def near_misses(want: RequiredValue, strays: Sequence[UnusedKey]) -> Iterator[NearMiss]:
    section = want.search.best
    paths = [(*section, key) for key in want.absent]
    if section[-1:] == ("credentials",) and not want.found:
        paths.append(section)
    for stray in strays:
        is_on_other_side = {*stray.path[:2], *section[:1]} >= _SIDES
        if not is_on_other_side and (
            wanted := next((path for path in paths if _is_near(stray, path)), None)
        ):
            yield NearMiss(stray, wanted, want.what)


def _is_near(stray: UnusedKey, wanted: Keys) -> bool:
    if squashed(stray.path[-1]) == squashed(wanted[-1]) or squashed(*stray.path).endswith(
        squashed(*wanted[-2:])
    ):
        return True
    is_misspelt = (
        stray.path[:-1] == wanted[:-1] and closest(stray.path[-1], wanted[-1:]) is not None
    )
    return is_misspelt or (wanted[-1] != "credentials" and _is_field_of(stray, wanted))


def _is_field_of(stray: UnusedKey, table: Keys) -> bool:
    return stray.is_variable and stray.path[:-1] == table
