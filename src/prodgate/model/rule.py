"""How a rule is declared, and what it yields."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict, Unpack

from prodgate.model.facts import Release
from prodgate.model.profile import Profile, Project
from prodgate.model.values import Origin


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class FailOn(StrEnum):
    """The lowest level that fails a run."""

    ERROR = "error"
    WARNING = "warning"
    NEVER = "never"

    def fails(self, level: Level) -> bool:
        return self is FailOn.WARNING or (self is FailOn.ERROR and level is Level.ERROR)


class Problem(NamedTuple):
    """One thing wrong. The engine adds the rule, the line and the masking.

    `minor` lowers an error to a warning, and so does a `release` that is not pinned.
    `subject` tells apart problems of one rule at one key; it must be a name, never a value.
    """

    message: str
    at: Origin
    help: str = ""
    minor: bool = False
    subject: str = ""
    release: Release | None = None
    overrode: Origin | None = None


class Rule(NamedTuple):
    id: str
    name: str
    level: Level
    page: str
    check: Callable[[Any], Iterable[Problem]]
    production_only: bool = False
    security: bool = False
    whole_project: bool = False
    last: bool = False
    precedence: int | None = None
    baselined: bool = True

    @property
    def title(self) -> str:
        return self.page.partition("\n")[0]

    @property
    def reason(self) -> str:
        """The page's first paragraph after its title, on one line."""
        paragraphs = self.page.split("\n\n")
        return " ".join(paragraphs[min(1, len(paragraphs) - 1)].split())


class Traits(TypedDict, total=False):
    """What a rule may say of itself. Of the rules with a `precedence`, only the lowest fires on one value."""

    production_only: bool
    security: bool
    last: bool  # runs after suppressions were applied
    precedence: int
    baselined: bool  # whether a baseline can accept its findings


def rule(
    name: str, level: Level, *, id: str = "", **traits: Unpack[Traits]
) -> Callable[[Callable[[Profile], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each profile. Its module's docstring is its page."""
    return lambda check: Rule(id or name, name, level, _page(check, name), check, **traits)


def project_rule(
    name: str, level: Level, *, id: str = "", **traits: Unpack[Traits]
) -> Callable[[Callable[[Project], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each project once."""
    return lambda check: Rule(id or name, name, level, _page(check, name), check, whole_project=True, **traits)


def _page(check: Callable[..., object], name: str) -> str:
    return str(check.__globals__.get("__doc__") or name).strip()
