"""Runs rules on a project, and gives each problem its place and its level."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prodgate.engine.rulebook import checks_in, describe_crash
from prodgate.model import CannotCheck, Level, Origin, Problem, Profile, Project, Rule, Source


class Active(NamedTuple):
    """A rule that is on, with the level that the configuration forces on it, if any."""

    rule: Rule
    level: Level | None


class Raised(NamedTuple):
    rule: Rule
    problem: Problem
    source: Source
    level: Level
    profiles: tuple[str, ...]

    @property
    def value(self) -> tuple[object, ...]:
        at = self.problem.at
        return (self.source.path, at.start, at.key)

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.rule.id, *self.value, self.problem.subject)


def run_rules(rules: Iterable[Active], project: Project) -> list[Raised]:
    every: list[Raised] = []
    for active in rules:
        if active.rule.check:
            every += _run(active, project)
        for check in [*checks_in(project.tool), *checks_in("python"), *checks_in("deployments")]:
            if check.rule == active.rule.name:
                rule = active.rule._replace(check=check.function, whole_project=check.whole_project)
                every += [
                    one._replace(rule=active.rule)
                    for one in _run(Active(rule, active.level), project)
                ]
    return every


def one_per_value(raised: list[Raised]) -> list[Raised]:
    """An error hides what rules of later precedence say about the same value."""
    first: dict[tuple[object, ...], int] = {}
    for one in raised:
        if (rank := one.rule.precedence) is not None and one.level is Level.ERROR:
            first[one.value] = min(rank, first.get(one.value, rank))
    return [
        one
        for one in raised
        if (rank := one.rule.precedence) is None or rank <= first.get(one.value, rank)
    ]


def _run(active: Active, project: Project) -> Iterator[Raised]:
    rule, profiles = active.rule, project.profiles
    if rule.production_only:
        profiles = [profile for profile in profiles if profile.production]
    if rule.whole_project and (profiles or not rule.production_only):
        for problem in _problems(rule, project):
            fallback = profiles[0].origin if profiles else Origin()
            yield _raised(active, problem, fallback, tuple(profile.name for profile in profiles))
        return
    for profile in profiles:
        for problem in _problems(rule, profile):
            yield _raised(active, problem, profile.origin, (profile.name,))


def _problems(rule: Rule, subject: Profile | Project) -> list[Problem]:
    try:
        problems = list(rule.check(subject) if rule.check else ())
    except CannotCheck:
        raise
    except Exception as error:
        raise CannotCheck(f"rule `{rule.name}` failed: {describe_crash(error)}") from None
    if problems and not all(
        isinstance(one, Problem) and isinstance(one.at, Origin) for one in problems
    ):
        raise CannotCheck(f"rule `{rule.name}` must yield `Problem`s, each at an `Origin`")
    return problems


def _raised(
    active: Active, problem: Problem, fallback: Origin, profiles: tuple[str, ...]
) -> Raised:
    """A default has no line of its own, so it is located at its profile."""
    rule, forced = active
    at = (
        problem.at
        if problem.at.source
        else fallback._replace(key=problem.at.key, variable=problem.at.variable)
    )
    if at.source is None:
        raise CannotCheck(f"rule `{rule.name}` found a problem that has no place in any file")
    is_minor = problem.minor or (problem.release is not None and not problem.release.pinned)
    level = forced or (Level.WARNING if is_minor else rule.level)
    return Raised(rule, problem._replace(at=at), at.source, level, profiles)
