"""Counts what one project's check covered, what it took on trust, and what it could not see."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from prodgate.engine.production.resolving import Selected
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.runs import PipelineRun
from prodgate.model import (
    Checked,
    CheckedRun,
    Computed,
    Need,
    Profile,
    Setting,
    State,
    UnsearchedFile,
    Unseen,
    dotted,
)
from prodgate.secrets import mask_text


class Accounts(NamedTuple):
    """One project's part of the report's closing lines."""

    checked: list[Checked]
    runs: list[CheckedRun]
    trusted: set[str]  # a variable that several projects need counts once
    not_checked: set[tuple[str, str]]
    production_checked: bool


def account_for(
    task: ProjectTask, selected: Sequence[Selected], unsearched: Iterable[UnsearchedFile]
) -> Accounts:
    root = task.repository.snapshot.shown(task.root.folder)
    not_checked = {(fact.origin.describe(), fact.name) for fact in unsearched}
    production_by_name: dict[str, bool] = {}
    runs = []
    trusted = set(_declared_values(profile for profile, _ in selected))
    for profile, started in selected:
        name = mask_text(profile.name)
        production_by_name[name] = production_by_name.get(name, False) or profile.production
        if started is not None:
            runs.append(_checked_run(task, profile, started))
        trusted.update(_taken_on_trust(root, profile))
        not_checked.update((fact.origin.describe(), fact.name) for fact in profile.facts(Computed))
        if not profile.loaded:
            not_checked.add((root, profile.name))

    checked = []
    for name, production in production_by_name.items():
        checked.append(Checked(root, task.root.tool.name, name, production))
    has_gap = any(_leaves_production_unchecked(one.profile) for one in selected)
    return Accounts(checked, runs, trusted, not_checked, production_checked=not has_gap)


def _leaves_production_unchecked(profile: Profile) -> bool:
    if profile.unchecked:
        return True
    if not profile.production:
        return False
    return not profile.loaded or any(fact.essential for fact in profile.facts(Computed))


def _checked_run(task: ProjectTask, profile: Profile, started: PipelineRun) -> CheckedRun:
    shown = task.repository.snapshot.shown
    run = started.run
    directory = None
    if run.directory is not None:
        directory = shown(run.directory)
    return CheckedRun(
        name=mask_text(run.name),
        file=shown(run.origin.path),
        line=run.origin.line,
        tool=profile.tool,
        project=shown(task.root.folder),
        profile=mask_text(profile.name),
        starts=shown(started.launch.starts),
        directory=directory,
        production=profile.production,
        complete=run.complete,
    )


def _taken_on_trust(root: str, profile: Profile) -> Iterator[str]:
    """The declared variables that a profile uses, and the secrets that its code computes."""
    for need in profile.facts(Need):
        if need.state is State.DECLARED:
            yield from need.variables
    for setting in profile.facts(Setting):
        if setting.secret and setting.node.value is Unseen.COMPUTED:
            yield f"{root}:{dotted(setting.path)}"


def _declared_values(profiles: Iterable[Profile]) -> Iterator[str]:
    """The declared variables among the values. A table that runs share is visited once."""
    visited = set()
    pending = [profile.values for profile in profiles]
    while pending:
        node = pending.pop()
        if node.value is Unseen.DECLARED and node.origin.variable:
            yield node.origin.variable
        elif id(node) not in visited:
            visited.add(id(node))
            pending += node.table.values()
            pending += node.items
