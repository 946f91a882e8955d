"""Chooses the dlt release of a project or a run."""

import re
from collections.abc import Sequence
from functools import lru_cache

from prodgate import pins
from prodgate.model import Run
from prodgate.tools.dlt.versions.history import NEWEST_MINOR
from prodgate.tools.dlt.versions.release import NEWEST, DltRelease
from prodgate.workspace import Snapshot, packages
from prodgate.workspace.dependencies import Requirement

_MOST_PATCHES = 6
_MOST_LIMITS = 20


def release_of(snapshot: Snapshot, root: str, run: Run | None = None) -> DltRelease:
    """The newest release that a run's packages allow, or else the project's dependency files."""
    limits = packages(snapshot, root, "dlt", run).limits_of("dlt")[:_MOST_LIMITS]
    if not limits:
        return NEWEST
    specifiers = tuple(map(_as_range, limits))
    minor = _newest_admitted(specifiers)
    if minor is None:
        return _outside_the_table(limits)
    is_pinned = minor < NEWEST_MINOR or not _admit(specifiers, NEWEST_MINOR + 1)
    return DltRelease(minor, is_pinned, limits[0].origin)


@lru_cache(maxsize=256)
def _newest_admitted(specifiers: tuple[str, ...]) -> int | None:
    for minor in reversed(range(NEWEST_MINOR + 1)):
        if _admit(specifiers, minor):
            return minor
    return None


def _as_range(limit: Requirement) -> str:
    """An exact pin stands for its whole minor release, whichever patch or pre-release it is."""
    numbers = re.match(r"\d+\.\d+", limit.exact or "")
    if numbers:
        return f"=={numbers[0]}.*"
    return limit.specifier


def _admit(specifiers: Sequence[str], minor: int) -> bool:
    """Whether some patch of a minor release satisfies all the specifiers."""
    for patch in range(_MOST_PATCHES):
        if all(pins.admits(specifier, f"1.{minor}.{patch}") for specifier in specifiers):
            return True
    return False


def _outside_the_table(limits: Sequence[Requirement]) -> DltRelease:
    """Lines that contradict each other, as under environment markers, settle nothing."""
    if len(limits) > 1:
        for limit in limits:
            if _newest_admitted((_as_range(limit),)) is not None:
                return NEWEST
    limit = limits[0]
    minor = NEWEST_MINOR
    if pins.is_below(limit.specifier, "1.0"):
        minor = 0
    return DltRelease(minor, origin=limit.origin, is_known=False)
