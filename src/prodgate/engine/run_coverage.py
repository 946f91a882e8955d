"""Resolves a profile for each of its runs, and decides what to do with code that none reaches."""

from collections.abc import Collection, Sequence

from prodgate.engine.plan import ProjectTask
from prodgate.engine.project import (
    LoadedProject,
    has_one_configuration,
    is_production,
    options_of,
)
from prodgate.engine.resolving import Selected, resolve_profile
from prodgate.engine.runs import PipelineRun, missing_scripts
from prodgate.model import (
    Computed,
    Fact,
    Facts,
    Need,
    Profile,
    ProfileWithoutRun,
    State,
    UnreachedScripts,
)


def resolve_with_runs(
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
    profile = resolve_profile(task, project, name)
    if not in_production or profile.verifiable or _may_start_elsewhere(task, project, name):
        return profile
    # Production's runs are in sight and none uses this profile, so its needs are nobody's.
    kept = [fact for fact in profile.facts if not isinstance(fact, Need)]
    if any(need.state is State.MISSING for need in profile.facts(Need)):
        kept.append(Computed(name, profile.origin, detail=ProfileWithoutRun(name)))
        profile = profile._replace(facts=Facts(kept), unchecked=True)
    return profile


def _may_start_elsewhere(task: ProjectTask, project: LoadedProject, name: str) -> bool:
    """Whether something besides the runs in sight may start a profile."""
    options = options_of(project.config, project.profiles, name)
    if any(options.at(key).items for key in ("provides", "env-files", "destinations", "targets")):
        return True
    if options.at("runs").value == [] or project.root.named:
        return True
    return bool(task.repository.deployments.unreadable) or project.reader.has_orchestrator()


def _starts_only_from_runs(
    task: ProjectTask, project: LoadedProject, name: str, has_own_run: bool = False
) -> bool:
    """Whether the runs in sight are all of production, so that other scripts are leftovers."""
    if not task.repository.deployments.runs or project.root.tool.script_marker is None:
        return False
    renamed = missing_scripts(task.runs.candidates(project.root))
    was_renamed = any(run.production and not run.may_fail for run in renamed)
    if not (has_own_run or was_renamed or task.runs.has_production_run(project.root.tool)):
        return False
    return not _may_start_elsewhere(task, project, name)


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
