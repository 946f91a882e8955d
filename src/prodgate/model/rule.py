"""How a rule is declared, and what it yields."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from prodgate.model.facts import Release
from prodgate.model.profile import Profile, Project
from prodgate.model.values import Origin


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"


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

    @property
    def title(self) -> str:
        return self.page.partition("\n")[0]

    @property
    def reason(self) -> str:
        """The page's first paragraph after its title, on one line."""
        paragraphs = self.page.split("\n\n")
        return " ".join(paragraphs[min(1, len(paragraphs) - 1)].split())


def rule(
    name: str, level: Level, *, id: str = "", production_only: bool = False, security: bool = False
) -> Callable[[Callable[[Profile], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each profile. Its module's docstring is its page."""
    return lambda check: Rule(id or name, name, level, _page(check, name), check, production_only, security)


def project_rule(
    name: str, level: Level, *, id: str = "", security: bool = False, last: bool = False
) -> Callable[[Callable[[Project], Iterable[Problem]]], Rule]:
    """Declare a rule that judges each project once; if `last`, after suppressions were applied."""
    return lambda check: Rule(
        id or name, name, level, _page(check, name), check, security=security, whole_project=True, last=last
    )


def _page(check: Callable[..., object], name: str) -> str:
    return str(check.__globals__.get("__doc__") or name).strip()
