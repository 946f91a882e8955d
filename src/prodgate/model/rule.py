"""How a rule is declared, and what it yields."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TypedDict, Unpack

from prodgate.model.facts import Release
from prodgate.model.fix import Fix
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


class Related(NamedTuple):
    """Another place that helps to understand a problem, such as a near miss."""

    at: Origin
    label: str


class Problem(NamedTuple):
    """One thing wrong. The engine adds the rule, the line and the masking."""

    message: str
    at: Origin
    help: str = ""
    minor: bool = False  # lowers an error to a warning
    subject: str = ""  # tells apart the problems of one rule at one key: a name, never a value
    release: Release | None = None  # one that is not pinned lowers an error to a warning
    overrode: Origin | None = None
    fix: Fix | None = None
    related: Sequence[Related] = ()
    cause: Origin | None = None  # identifies the problem, if `at` differs from run to run
    unused: bool = False  # it says that nothing reads `at`, so it must hold in every run


class Rule(NamedTuple):
    id: str
    name: str
    level: Level
    page: str
    check: Callable[[Any], Iterable[Problem]] | None = None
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


class Check(NamedTuple):
    """One more way in which a rule that is declared elsewhere can be broken."""

    rule: str
    function: Callable[[Any], Iterable[Problem]]
    whole_project: bool = False


def check(rule: str) -> Callable[[Callable[[Profile], Iterable[Problem]]], Check]:
    """Add a check of each profile to the rule of this name."""
    return lambda function: Check(rule, function)


def project_check(rule: str) -> Callable[[Callable[[Project], Iterable[Problem]]], Check]:
    """Add a check of each project to the rule of this name."""
    return lambda function: Check(rule, function, whole_project=True)


class RuleOptions(TypedDict, total=False):
    """What a rule may say of itself. Of the rules with a `precedence`, only the lowest fires on one value."""

    production_only: bool
    security: bool
    last: bool  # runs after suppressions were applied
    precedence: int
    baselined: bool  # whether a baseline can accept its findings


def rule(
    name: str, level: Level, *, id: str = "", **options: Unpack[RuleOptions]
) -> Callable[[Callable[[Profile], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each profile. Its module's docstring is its page."""
    return lambda check: Rule(id or name, name, level, _page(check, name), check, **options)


def project_rule(
    name: str, level: Level, *, id: str = "", **options: Unpack[RuleOptions]
) -> Callable[[Callable[[Project], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each project once."""
    return lambda check: Rule(
        id or name, name, level, _page(check, name), check, whole_project=True, **options
    )


def _page(check: Callable[..., object], name: str) -> str:
    return str(check.__globals__.get("__doc__") or name).strip()
