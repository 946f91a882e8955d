"""Chooses what to check in a project: which profiles, and each with which runs."""

from collections.abc import Iterator, Sequence

from prodgate.engine.production.history import deleted_production_profiles
from prodgate.engine.production.resolving import Selected, asked_profiles, resolve_profile
from prodgate.engine.production.run_coverage import resolve_with_runs
from prodgate.engine.projects.loading import (
    SINGLE_PROFILE,
    LoadedProject,
    has_one_configuration,
    is_known,
    is_production,
    own_name,
)
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.runs import PipelineRun, launch_run, spellings
from prodgate.model import (
    Computed,
    NoProductionProfile,
    Profile,
    is_development_name,
    is_production_name,
    is_read_only_name,
    same_profile,
)
from prodgate.workspace import View


def select_profiles(task: ProjectTask, project: LoadedProject) -> list[Selected]:
    """Resolve all that `validate` checks in a project."""
    chosen = _chosen_names(task, project)
    names = list(dict.fromkeys(chosen or project.profiles.checked or [SINGLE_PROFILE]))
    if task.script_run and (started := launch_run(task.repository, project, task.script_run)):
        return list(_with_script(task, project, started, names, bool(chosen)))

    runs = task.runs.pipeline_runs(project)
    selected = []
    for name in names:
        own = [started for started in runs if _belongs_to(project, started, name, bool(chosen))]
        selected += resolve_with_runs(task, project, name, own, runs)
    for started in runs:
        if started.profile and started.profile not in names and _is_wanted(started, chosen):
            profile = resolve_profile(task, project, started.profile, started)
            selected.append(Selected(profile, started))

    if _lacks_production(project, selected, chosen):
        return _without_production(task, project, selected)
    return selected


def _lacks_production(
    project: LoadedProject, selected: Sequence[Selected], chosen: Sequence[str]
) -> bool:
    """Whether production was wanted, and neither was checked nor has said why not."""
    for profile, _ in selected:
        if profile.production or profile.unchecked:
            return False
    if not chosen:
        return True
    # A tool that found no profiles at all resolves any name, but not as production.
    return project.profiles.no_production is not None and _asks_for_production(chosen)


def profiles_to_show(
    task: ProjectTask, project: LoadedProject, run_name: str | None = None
) -> list[Profile]:
    """Resolve what `show` prints: the runs of one name, or else the profiles asked for."""
    if run_name is not None:
        profiles = []
        for started in task.runs.pipeline_runs(project):
            if run_name in spellings(started.run.name):
                name = started.profile or SINGLE_PROFILE
                profiles.append(resolve_profile(task, project, name, started))
        return profiles
    script = None
    if task.script_run:
        script = launch_run(task.repository, project, task.script_run)
    profiles = []
    for asked in asked_profiles(task, project) or [project.profiles.default or SINGLE_PROFILE]:
        name = own_name(project.profiles, asked)
        profiles.append(resolve_profile(task, project, name, _under(project, script, name)))
    return profiles


def development_profiles(task: ProjectTask, project: LoadedProject) -> list[Profile]:
    """Resolve the profiles that developers write with."""
    names = list(project.profiles.defined)
    default = project.profiles.default
    if default and default not in names and default not in project.profiles.templates:
        names.append(default)
    found = []
    for name in names:
        if is_development_name(name) and not is_read_only_name(name):
            profile = resolve_profile(task, project, name)
            if not profile.production:
                found.append(profile)
    return found


def _chosen_names(task: ProjectTask, project: LoadedProject) -> list[str]:
    """The profiles that the command line or the configuration chooses."""
    profiles = project.profiles
    may_lack = profiles.optional and task.beside_other_tool
    if task.repository.snapshot.view is View.LIVE:
        may_lack = False
    names: list[str] = []
    for asked in asked_profiles(task, project) or project.config.texts("profiles"):
        name = own_name(profiles, asked)
        if is_known(profiles, name):
            names.append(name)
        elif same_profile(name, SINGLE_PROFILE) and profiles.production:
            names += profiles.production
        elif not may_lack:
            names.append(name)
    return names


def _with_script(
    task: ProjectTask,
    project: LoadedProject,
    started: PipelineRun,
    names: Sequence[str],
    is_chosen: bool,
) -> Iterator[Selected]:
    """Check a named script. Under `--live` it is about to run, with the profile that it takes."""
    if task.repository.snapshot.view is View.LIVE and not is_chosen:
        name = started.profile or SINGLE_PROFILE
        yield Selected(resolve_profile(task, project, name, started), started)
        return
    for name in names:
        under_name = _under(project, started, name)
        yield Selected(resolve_profile(task, project, name, under_name), under_name)


def _under(project: LoadedProject, started: PipelineRun | None, name: str) -> PipelineRun | None:
    """A named script as it would run under a profile."""
    if started is None:
        return None
    production = is_production(project.config, started.profiles, name)
    return started._replace(profile=name, production=production, guessed=False)


def _belongs_to(project: LoadedProject, started: PipelineRun, name: str, is_chosen: bool) -> bool:
    if started.profile is not None:
        return started.profile == name
    if has_one_configuration(project.profiles) and not is_chosen:
        return True
    # It sees one configuration without a name, so it counts under any name of its kind.
    return started.production == is_production(project.config, project.profiles, name)


def _is_wanted(started: PipelineRun, chosen: Sequence[str]) -> bool:
    """Whether to check a run whose profile was not asked for."""
    if not chosen:
        return True
    # Production is asked for, and this production run takes a default or an unknown profile.
    is_misspelt = not is_known(started.profiles, started.profile or "")
    takes_default = not started.launch.selected
    return started.production and (is_misspelt or takes_default) and _asks_for_production(chosen)


def _asks_for_production(chosen: Sequence[str]) -> bool:
    return any(is_production_name(name) for name in chosen)


def _without_production(
    task: ProjectTask, project: LoadedProject, selected: Sequence[Selected]
) -> list[Selected]:
    """Add the production profile that the configuration still expects, or say that none is left."""
    names = list(dict.fromkeys(one.profile.name for one in selected))
    expected: list[str] = []
    is_for_another_tool = project.profiles.optional and task.beside_other_tool
    if project.config.folder == project.root.folder and not is_for_another_tool:
        for name in project.config.root.at("profile").table:
            is_new = not any(same_profile(name, other) for other in [*names, *expected])
            if is_production_name(name) and is_new:
                expected.append(name)
    added = [resolve_profile(task, project, own_name(project.profiles, name)) for name in expected]
    if any(profile.production for profile in added):
        return [*selected, *map(Selected, added)]

    deleted = deleted_production_profiles(task.repository, project)
    fact = Computed(
        SINGLE_PROFILE, project.profiles.origin, detail=NoProductionProfile(names, deleted)
    )
    if project.profiles.no_production and not deleted:
        fact = project.profiles.no_production
    profile, started = selected[0]
    return [Selected(profile.with_facts([fact])._replace(unchecked=True), started), *selected[1:]]
