"""How a rule is declared, and what its checks yield."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, StrEnum
from typing import Any, NamedTuple, TypedDict, Unpack

from prodgate.model.doubt import Doubt, Unknown
from prodgate.model.facts import Release
from prodgate.model.fix import Fix
from prodgate.model.profile import Facts, Profile, Project
from prodgate.model.values import Origin


class Level(StrEnum):
    """How grave a finding is."""

    ERROR = "error"
    WARNING = "warning"


class FailOn(StrEnum):
    """The lowest level that fails a check."""

    ERROR = "error"
    WARNING = "warning"
    NEVER = "never"

    def fails(self, level: Level) -> bool:
        if self is FailOn.NEVER:
            return False
        return self is FailOn.WARNING or level is Level.ERROR


class Related(NamedTuple):
    """Another place that helps to understand a problem, such as a near miss."""

    at: Origin
    label: str


class Problem(NamedTuple):
    """One thing wrong. The engine adds the rule, the line and the masking."""

    message: str
    at: Origin
    help: str = ""
    minor: bool = False  # production works all the same, so it is only a warning
    subject: str = ""  # tells apart the problems of one rule at one key: a name, never a value
    release: Release | None = None  # one that is not pinned lowers an error to a warning
    overrode: Origin | None = None
    fix: Fix | None = None
    related: Sequence[Related] = ()
    cause: Origin | None = None  # identifies the problem, if `at` differs from run to run
    unused: bool = False  # it says that nothing reads `at`, so it must hold in every run
    doubt: Doubt | None = None  # it may be untrue, so it is only a warning
    assumes: Sequence[Unknown] = ()  # a doubt of its run about one of these touches it too


class CheckScope(Enum):
    """What a check is given."""

    PROFILE = "each profile, once for each of its runs"
    PROJECT = "each project"
    REPOSITORY = "the facts that the engine learns around the projects"


class Check(NamedTuple):
    """A function that finds one way in which a rule is broken."""

    rule: str  # the rule's name
    function: Callable[[Any], Iterable[Problem]]
    scope: CheckScope
    words: Collection[type] = ()  # the types of detail that it words, in place of a shared rule


class Rule(NamedTuple):
    """A policy with an id, a level and a page. Other modules may add checks to it."""

    id: str
    name: str
    level: Level
    page: str
    check: Check | None = None
    production_only: bool = False
    security: bool = False  # its findings are security alerts in code scanning
    precedence: int | None = None  # of the rules that have one, only the lowest fires on a value
    baselined: bool = True  # whether a baseline can accept its findings

    @property
    def title(self) -> str:
        return self.page.partition("\n")[0]

    @property
    def reason(self) -> str:
        """The page's first paragraph after its title, on one line."""
        paragraphs = self.page.split("\n\n")
        return " ".join(paragraphs[:2][-1].split())


class RuleOptions(TypedDict, total=False):
    """The optional fields of a `Rule`."""

    production_only: bool
    security: bool
    precedence: int
    baselined: bool


ProfileFunction = Callable[[Profile], Iterable[Problem]]
ProjectFunction = Callable[[Project], Iterable[Problem]]
RepositoryFunction = Callable[[Facts], Iterable[Problem]]


def rule(
    name: str, level: Level, *, id: str = "", **options: Unpack[RuleOptions]
) -> Callable[[ProfileFunction], Rule]:
    """Declare a rule that checks each profile. Its module's docstring is its page."""
    return lambda function: _declare(Check(name, function, CheckScope.PROFILE), level, id, options)


def project_rule(
    name: str, level: Level, *, id: str = "", **options: Unpack[RuleOptions]
) -> Callable[[ProjectFunction], Rule]:
    """Declare a rule that checks each project once."""
    return lambda function: _declare(Check(name, function, CheckScope.PROJECT), level, id, options)


def check(rule: str, words: Collection[type] = ()) -> Callable[[ProfileFunction], Check]:
    """Add a check of each profile to the rule of this name."""
    return lambda function: Check(rule, function, CheckScope.PROFILE, words)


def project_check(rule: str, words: Collection[type] = ()) -> Callable[[ProjectFunction], Check]:
    """Add a check of each project to the rule of this name."""
    return lambda function: Check(rule, function, CheckScope.PROJECT, words)


def repository_check(rule: str) -> Callable[[RepositoryFunction], Check]:
    """Add a check of the engine's own facts to the rule of this name."""
    return lambda function: Check(rule, function, CheckScope.REPOSITORY)


def page_of(docstring: str | None) -> str:
    """A rule's page, from its module's docstring."""
    return (docstring or "").strip()


def _declare(own: Check, level: Level, id: str, options: RuleOptions) -> Rule:
    page = page_of(own.function.__globals__.get("__doc__")) or own.rule
    return Rule(id or own.rule, own.rule, level, page, own, **options)
