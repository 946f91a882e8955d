"""The Python API. The commands are thin layers over these functions."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from prodgate.engine.baseline import read_baseline, with_baseline
from prodgate.engine.judge import Choices, Judge
from prodgate.engine.project import OpenProject
from prodgate.engine.rulebook import Rulebook
from prodgate.engine.session import Request, jobs_for
from prodgate.model import CannotCheck, Comparison, FailOn, Report, Resolved, quoted
from prodgate.workspace import View

StrPath = str | os.PathLike[str]
_Choice = TypeVar("_Choice", View, FailOn)


def _request(
    targets: Sequence[StrPath],
    profiles: Sequence[str],
    view: View,
    env_files: Sequence[StrPath],
    config: StrPath | None,
) -> Request:
    config_path = os.fspath(config) if config else None
    return Request(
        _texts(targets), _texts(profiles), _chosen(View, view), _texts(env_files), config_path
    )


def _chosen(kind: type[_Choice], name: str) -> _Choice:
    try:
        return kind(name)
    except ValueError:
        raise CannotCheck(f"`{name}` is none of {quoted(kind)}") from None


def _texts(given: Sequence[StrPath] | StrPath) -> list[str]:
    """One name by itself is not a sequence of its letters."""
    return (
        [os.fspath(given)]
        if isinstance(given, str | os.PathLike)
        else [os.fspath(one) for one in given]
    )


def validate(
    *targets: StrPath,
    profiles: Sequence[str] = (),
    view: View = View.DEFAULT,
    env_files: Sequence[StrPath] = (),
    config: StrPath | None = None,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    fail_on: FailOn | str | None = None,
    baseline: StrPath | None = None,
    suppressions: bool = True,
    rule_folders: Sequence[StrPath] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check the projects at the targets, by default the working folder. Raises `CannotCheck`.

    `progress` is called after each project with the number done and the total.
    """
    known = read_baseline(os.fspath(baseline)) if baseline else set()
    choices = Choices(
        _texts(select), _texts(ignore), _chosen(FailOn, fail_on) if fail_on else None, suppressions
    )
    judge = Judge(Rulebook(_texts(rule_folders)), choices)
    with jobs_for(_request(targets, profiles, view, env_files, config)) as jobs:
        for done, job in enumerate(jobs, 1):
            judge.check(OpenProject(job))
            if progress:
                progress(done, len(jobs))
        return with_baseline(judge.report(), known)


def resolve(
    *targets: StrPath,
    profiles: Sequence[str] = (),
    view: View = View.DEFAULT,
    env_files: Sequence[StrPath] = (),
    config: StrPath | None = None,
) -> list[Resolved]:
    """Resolve each project's profiles, by default the one that its tool would take. Secrets are masked."""
    from prodgate.engine.showing import resolved

    with jobs_for(_request(targets, profiles, view, env_files, config)) as jobs:
        return [
            resolved(project, profile)
            for project in map(OpenProject, jobs)
            for profile in project.to_show()
        ]


def diff(
    before: str,
    after: str,
    *targets: StrPath,
    view: View = View.DEFAULT,
    env_files: Sequence[StrPath] = (),
    config: StrPath | None = None,
) -> list[Comparison]:
    """Compare two profiles of each project, each given by its name or its file."""
    from prodgate.engine.showing import compared

    sides = [_request(targets, [name], view, env_files, config) for name in (before, after)]
    with jobs_for(sides[0]) as first, jobs_for(sides[1]) as second:
        by_project = {(job.place.root, job.place.tool): job for job in second}
        matched = [(job, by_project.get((job.place.root, job.place.tool))) for job in first]
        pairs = [(first[0], second[0])] if len(first) == len(second) == 1 else matched
        opened = ((OpenProject(one), OpenProject(other)) for one, other in pairs if other)
        return [compared(one, one.to_show()[0], other.to_show()[0]) for one, other in opened]
