"""Which release of a tool a project has. A covered release is written as its minor number."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model import Origin, Release
from prodgate.model.packages import UncoveredVersion
from prodgate.pins import newest_admitted
from prodgate.workspace.dependencies import Requirement

_MOST_LIMITS = 20


class VersionSpan(NamedTuple):
    """The releases that share a behaviour."""

    first: int
    last: int | None = None


class ReleaseTable(NamedTuple):
    """The releases of a tool that prodgate covers."""

    title: str
    major: int
    oldest: int
    newest: int

    def name(self, minor: int) -> str:
        return f"{self.major}.{minor}"

    def describe(self, span: VersionSpan) -> str:
        first = f"{self.title} {self.name(span.first)}"
        if span.last is None:
            return f"{first} and later"
        if span.last == span.first:
            return first
        return f"{first} to {self.name(span.last)}"

    def nearest(self, version: tuple[int, int]) -> int:
        """The covered release that is closest to a major and a minor number."""
        version = max(version, (self.major, self.oldest))
        return min(version, (self.major, self.newest))[1]


class ToolVersion(NamedTuple):
    """The release that a project or a run is taken to have."""

    table: ReleaseTable
    minor: int
    pinned: bool = False  # whether its dependencies allow no later release
    origin: Origin = Origin()  # the line that limits it
    exact: str | None = None
    uncovered: UncoveredVersion | None = None  # then `minor` is only the nearest covered release

    def within(self, span: VersionSpan) -> Release | None:
        """The span as a release, if this version lies in it."""
        if self.minor < span.first or (span.last is not None and self.minor > span.last):
            return None
        return self.release(span)

    def release(self, span: VersionSpan) -> Release:
        return Release(self.table.describe(span), self.pinned)


def choose_version(table: ReleaseTable, limits: Sequence[Requirement]) -> ToolVersion:
    """The newest release that some lines allow, which is the one that an installer takes."""
    newest = ToolVersion(table, table.newest)
    specifiers = tuple(limit.specifier for limit in limits[:_MOST_LIMITS])
    found = newest_admitted(specifiers, (table.major, table.newest))
    # Lines that contradict each other, as under environment markers, settle nothing.
    if not limits or found is None:
        return newest
    origin, exact = limits[0].origin, limits[0].exact
    minor = table.nearest(found)
    if found == (table.major, minor):
        is_pinned = newest_admitted(specifiers, (table.major, minor + 1)) == found
        return ToolVersion(table, minor, is_pinned, origin, exact)
    uncovered = UncoveredVersion(
        table.describe(VersionSpan(table.oldest, table.newest)),
        assumed=f"{table.title} {table.name(minor)}",
        origin=origin,
        is_later=found > (table.major, minor),
        is_compatible=found[0] == table.major and found[1] > minor,
    )
    return ToolVersion(table, minor, False, origin, exact, uncovered)
