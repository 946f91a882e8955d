"""Decides whether a problem is an error or a warning. Nothing else does.

An error says that production certainly breaks or leaks, or that it could not be checked.
"""

from typing import NamedTuple

from prodgate.engine.config.settings import EnabledRule
from prodgate.model import Doubt, Level, Problem, Profile, Unknown
from prodgate.model.packages import UncoveredVersion

# A later minor release may know more keys. Any other release may differ in all that these check.
_OF_LATER_RELEASES = frozenset({"unknown-key"})
_OF_OTHER_RELEASES = _OF_LATER_RELEASES | {
    *("empty-allowlist", "ignored-setting", "invalid-pin", "invalid-task", "invalid-value"),
    *("legacy-key", "missing-dependency", "missing-value", "plugin-not-allowed"),
    *("unresolved-binding", "unresolved-variable"),
}


class Verdict(NamedTuple):
    """A level, and the doubt that lowered it, if one did."""

    level: Level
    doubt: Doubt | None = None


def judge(enabled: EnabledRule, problem: Problem, profile: Profile | None) -> Verdict:
    """The level of a problem that a rule found, under one profile or for a whole project."""
    if enabled.level is not None:
        return Verdict(enabled.level)  # the user's own choice
    if enabled.rule.level is Level.WARNING or problem.minor:
        return Verdict(Level.WARNING)
    run = None
    doubt = problem.doubt
    if profile is not None:
        run = profile.run
        doubt = doubt or profile.doubt or _version_doubt(enabled.rule.name, profile)
    if run is not None:
        if run.may_fail:
            return Verdict(Level.WARNING)
        doubt = doubt or run.doubts.about(Unknown.COMMAND, *problem.assumes)
    if doubt is not None:
        return Verdict(Level.WARNING, doubt)
    if problem.release is not None and not problem.release.pinned:
        return Verdict(Level.WARNING)  # its message names the versions that it holds for
    return Verdict(Level.ERROR)


def _version_doubt(rule: str, profile: Profile) -> Doubt | None:
    for version in profile.facts(UncoveredVersion):
        if rule in _OF_LATER_RELEASES or (rule in _OF_OTHER_RELEASES and not version.is_compatible):
            return version.doubt
    return None
