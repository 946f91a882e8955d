"""Chooses what to check in a project: which profiles, and each with which runs."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from prodgate.engine.history import deleted_production_profiles
from prodgate.engine.plan import ProjectTask
from prodgate.engine.project import (
    SINGLE_PROFILE,
    LoadedProject,
    has_one_configuration,
    is_known,
    is_production,
    options_of,
    own_name,
)
from prodgate.engine.resolving import asked_profiles, resolve_profile
from prodgate.engine.runs import PipelineRun, launch_run, missing_scripts, spellings
from prodgate.model import (
    Computed,
    Fact,
    Facts,
    Need,
    NoProductionProfile,
    Profile,
    UnreachedScripts,
    is_development_name,
    is_production_name,
    is_read_only_name,
    same_profile,
)
from prodgate.workspace import View


class Selected(NamedTuple):
    """A resolved profile, and the run that it was resolved for."""

    profile: Profile
    started: PipelineRun | None = None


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
        selected += _with_runs(task, project, name, own, runs)
    for started in runs:
        if started.profile and started.profile not in names and _is_wanted(started, chosen):
            profile = resolve_profile(task, project, started.profile, started)
            selected.append(Selected(profile, started))

    # A project that only its tool's own rule keeps from being production is asked for in vain.
    is_settled = bool(chosen) and not (
        project.profiles.no_production and _asks_for_production(chosen)
    )
    if not is_settled and not any(
        one.profile.production or one.profile.unchecked for one in selected
    ):
        return _without_production(task, project, selected)
    return selected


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
    is_astray = not started.launch.selected or not is_known(started.profiles, started.profile or "")
    return started.production and is_astray and _asks_for_production(chosen)


def _asks_for_production(chosen: Sequence[str]) -> bool:
    return any(is_production_name(name) for name in chosen)


def _with_runs(
    task: ProjectTask,
    project: LoadedProject,
    name: str,
    own: Sequence[PipelineRun],
    every_run: Sequence[PipelineRun],
) -> list[Selected]:
    """Resolve a profile for each of its runs, and for the code that none of them reaches."""
    selected = [Selected(resolve_profile(task, project, name, one), one) for one in own]
    in_production = [started for started in every_run if started.production]
    has_one_name = has_one_configuration(project.profiles)
    if in_production and has_one_name and project.profiles.optional:
        return selected  # The runs bring the profiles that the repository lacks.
    if not is_production(project.config, project.profiles, name):
        return selected or [Selected(resolve_profile(task, project, name))]

    has_own_run = any(started.production for started in own)
    if not has_own_run and not (has_one_name and in_production):
        return [*selected, Selected(_without_own_run(task, project, name, in_production))]

    unreached = _unreached_scripts(task, project, in_production)
    if unreached and not _starts_only_from_runs(task, project, name, has_own_run=True):
        selected.append(Selected(resolve_profile(task, project, name, scripts=unreached)))
    elif unreached and selected:
        profile, started = selected[0]
        selected[0] = Selected(profile.with_facts([_unreached(project, unreached)]), started)
    return selected


def _without_own_run(
    task: ProjectTask, project: LoadedProject, name: str, in_production: Sequence[PipelineRun]
) -> Profile:
    """Resolve a production profile that no run uses: whole, unless nothing can start it."""
    # A script that forgets to select the profile is the one fault, and its run reports that.
    is_forgotten = all(one.run.script and not one.launch.selected for one in in_production)
    if is_forgotten and _starts_only_from_runs(task, project, name, bool(in_production)):
        return _settings_only(task, project, name, _unreached_scripts(task, project, in_production))
    return resolve_profile(task, project, name)


def _starts_only_from_runs(
    task: ProjectTask, project: LoadedProject, name: str, has_own_run: bool = False
) -> bool:
    """Whether the runs in sight are all of production, so that other scripts are leftovers."""
    candidates = task.runs.candidates(project.root)
    if not task.repository.deployments.runs or task.repository.deployments.unreadable:
        return False
    options = options_of(project.config, project.profiles, name)
    if any(options.at(key).items for key in ("provides", "env-files", "destinations", "targets")):
        return False
    if options.at("runs").value == [] or project.root.named:
        return False
    was_renamed = any(run.production and not run.may_fail for run in missing_scripts(candidates))
    if not (has_own_run or was_renamed or task.runs.has_production_run(project.root.tool)):
        return False
    return project.root.tool.script_marker is not None and not project.reader.has_orchestrator()


def _unreached_scripts(
    task: ProjectTask, project: LoadedProject, runs: Sequence[PipelineRun]
) -> list[str]:
    unreached = set(project.reader.pipeline_scripts())
    for started in runs:
        unreached.difference_update(started.launch.reaches)
    own_scripts = {run.script for run in task.runs.candidates(project.root)}
    started_elsewhere = (unreached & task.runs.production_scripts) - own_scripts
    return sorted(unreached - started_elsewhere)


def _unreached(project: LoadedProject, scripts: Sequence[str]) -> Computed:
    origin = project.files.origin_of(scripts[0])
    return Computed(scripts[0], origin, detail=UnreachedScripts(scripts))


def _settings_only(
    task: ProjectTask, project: LoadedProject, name: str, unreached: Collection[str]
) -> Profile:
    """Check the files of a project that no production run starts. It needs nothing."""
    if not project.reader.pipeline_scripts():
        # Production is elsewhere in the repository, so a project without pipelines is no error.
        profile = resolve_profile(task, project, name)
        is_unchecked = any(fact.essential for fact in profile.facts(Computed))
        facts = Facts(_as_minor(fact) for fact in profile.facts)
        return profile._replace(facts=facts, unchecked=is_unchecked)

    profile = resolve_profile(task, project, name, scripts=())
    kept = [fact for fact in profile.facts if not isinstance(fact, Need | Computed)]
    if unreached:
        kept.append(_unreached(project, sorted(unreached)))
    return profile._replace(facts=Facts(kept), unchecked=bool(unreached))


def _as_minor(fact: Fact) -> Fact:
    if isinstance(fact, Computed):
        return fact._replace(essential=False)
    return fact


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
