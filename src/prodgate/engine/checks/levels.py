"""Decides whether a problem is an error or a warning. Nothing else does.

An error says that production certainly breaks or leaks, or that it could not be checked.
"""

from typing import NamedTuple

from prodgate.engine.config.settings import EnabledRule
from prodgate.model import Doubt, Level, Problem, Run


class Verdict(NamedTuple):
    """A level, and the doubt that lowered it, if one did."""

    level: Level
    doubt: Doubt | None = None


def judge(enabled: EnabledRule, problem: Problem, run: Run | None) -> Verdict:
    """The level of a problem that a rule found, under a run or for a whole project."""
    if enabled.level is not None:
        return Verdict(enabled.level)  # the user's own choice
    if enabled.rule.level is Level.WARNING or problem.minor:
        return Verdict(Level.WARNING)
    if run is not None and run.may_fail:
        return Verdict(Level.WARNING)
    doubt = problem.doubt
    if doubt is None and run is not None:
        doubt = run.doubts.about(*problem.assumes)
    if doubt is not None:
        return Verdict(Level.WARNING, doubt)
    if problem.release is not None and not problem.release.pinned:
        return Verdict(Level.WARNING)  # its message names the versions that it holds for
    return Verdict(Level.ERROR)
