"""A doubt: something that prodgate does not know, with the place and the reason."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from prodgate.model.values import Origin


class Unknown(StrEnum):
    """What a doubt is about."""

    COMMAND = "command"  # what is started, with which arguments, or in which folder
    VARIABLES = "variables"  # more of them may be set
    FILES = "files"  # more of them may exist
    MODULES = "modules"  # Python modules may have been made or put in place
    PACKAGES = "packages"  # more of them may be installed
    VERSION = "version"  # which release of the tool runs
    REACH = "reach"  # whether a command, or a line of code, is reached


class Doubt(NamedTuple):
    """Something that is not known. A problem that depends on it is only a warning."""

    what: Unknown
    origin: Origin  # the line that hides it
    why: str  # a clause about that line, such as "this action may set any variable"
    advice: str = ""  # what would end it, if that comes before any other help


class Doubts:
    """The first doubt of each kind. It never changes, so runs can share one."""

    def __init__(self, doubts: Iterable[Doubt] = ()) -> None:
        self._first: dict[Unknown, Doubt] = {}
        for doubt in doubts:
            self._first.setdefault(doubt.what, doubt)

    def __iter__(self) -> Iterator[Doubt]:
        return iter(self._first.values())

    def __or__(self, other: Iterable[Doubt]) -> "Doubts":
        return Doubts([*self, *other])

    def about(self, *kinds: Unknown) -> Doubt | None:
        """The earliest doubt of one of these kinds."""
        for doubt in self:
            if doubt.what in kinds:
                return doubt
        return None

    def without(self, *kinds: Unknown) -> "Doubts":
        return Doubts(doubt for doubt in self if doubt.what not in kinds)


NO_DOUBTS = Doubts()
