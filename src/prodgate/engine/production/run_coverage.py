"""Resolves a profile for each of its runs, and decides what to do with the code that none reaches.

That code is checked as a whole if something else may start it: an orchestrator, or whatever
prodgate.toml declares variables for. Otherwise it is a leftover, and gets one warning.
"""

from collections.abc import Sequence

from prodgate.deployments.facts import Obstacle
from prodgate.engine.production.resolving import Selected, resolve_profile
from prodgate.engine.projects.loading import (
    LoadedProject,
    has_one_configuration,
    is_production,
    options_of,
)
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.runs import PipelineRun, missing_scripts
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

_DECLARING_KEYS = ("provides", "env-files", "destinations", "targets")


def resolve_with_runs(
    task: ProjectTask,
    project: LoadedProject,
    name: str,
    own_runs: Sequence[PipelineRun],
    all_runs: Sequence[PipelineRun],
) -> list[Selected]:
    """`own_runs` are those of this profile, among `all_runs` of its project."""
    selected = _resolve(task, project, name, own_runs, all_runs)
    unchecked = []
    for stray in task.runs.stray_runs(project):
        unchecked.append(Computed(stray.name, stray.origin, detail=Obstacle.OUTSIDE_PROJECT))
    return _with_project_facts(selected, unchecked)


def _with_project_facts(selected: list[Selected], facts: Sequence[Fact]) -> list[Selected]:
    """Facts about the whole project go to its first profile, so that they are reported once."""
    if not facts or not selected:
        return selected
    (profile, run), *others = selected
    return [Selected(profile.with_facts(facts), run), *others]


def _resolve(
    task: ProjectTask,
    project: LoadedProject,
    name: str,
    own_runs: Sequence[PipelineRun],
    all_runs: Sequence[PipelineRun],
) -> list[Selected]:
    selected = [Selected(resolve_profile(task, project, name, run), run) for run in own_runs]
    production_runs = [run for run in all_runs if run.production]
    is_only_profile = has_one_configuration(project.profiles)
    if production_runs and is_only_profile and project.profiles.optional:
        return selected  # The runs write the profiles that the repository lacks.
    if not is_production(project.config, project.profiles, name):
        return selected or [Selected(resolve_profile(task, project, name))]

    if not production_runs:
        return [*selected, Selected(_with_no_production_run(task, project, name))]
    if not is_only_profile and not any(run.production for run in own_runs):
        return [*selected, Selected(_unused_profile(task, project, name, production_runs))]

    unreached = _unreached_scripts(task, project, production_runs)
    if unreached and _may_start_elsewhere(task, project, name):
        selected.append(Selected(resolve_profile(task, project, name, scripts=unreached)))
    elif unreached:
        return _with_project_facts(selected, [_leftovers(project, unreached)])
    return selected


def _with_no_production_run(task: ProjectTask, project: LoadedProject, name: str) -> Profile:
    """Resolve a production profile of a project that no production run starts."""
    tool = project.root.tool
    if tool.script_marker is None or not task.repository.deployments.runs:
        return resolve_profile(task, project, name)
    # A job whose script was renamed is a production run too, although it starts nothing.
    broken_runs = missing_scripts(task.runs.candidates(project.root))
    has_broken_run = any(run.production and not run.may_fail for run in broken_runs)
    is_production_in_sight = has_broken_run or task.runs.has_production_run(tool)
    if is_production_in_sight and not _may_start_elsewhere(task, project, name):
        return _settings_only(task, project, name, _unreached_scripts(task, project, ()))
    return resolve_profile(task, project, name)


def _unused_profile(
    task: ProjectTask, project: LoadedProject, name: str, production_runs: Sequence[PipelineRun]
) -> Profile:
    """Resolve a production profile while the production runs of its project use other ones."""
    if _may_start_elsewhere(task, project, name):
        return resolve_profile(task, project, name)
    if all(one.run.script and not one.launch.selected for one in production_runs):
        # The scripts forget to select it. That is one fault, which their runs report.
        unreached = _unreached_scripts(task, project, production_runs)
        return _settings_only(task, project, name, unreached)

    profile = resolve_profile(task, project, name)
    if profile.verifiable or all(need.state is not State.MISSING for need in profile.facts(Need)):
        return profile
    facts = [fact for fact in profile.facts if not isinstance(fact, Need)]
    facts.append(Computed(name, profile.origin, detail=ProfileWithoutRun(name)))
    return profile._replace(facts=Facts(facts), unchecked=True)


def _may_start_elsewhere(task: ProjectTask, project: LoadedProject, name: str) -> bool:
    """Whether something besides the runs that were found may start a profile."""
    options = options_of(project.config, project.profiles, name)
    if any(options.at(key).items for key in _DECLARING_KEYS):
        return True
    if options.at("runs").value == [] or project.root.named:
        return True
    return bool(task.repository.deployments.unreadable) or project.reader.has_orchestrator()


def _unreached_scripts(
    task: ProjectTask, project: LoadedProject, runs: Sequence[PipelineRun]
) -> list[str]:
    """The pipeline scripts that these runs do not reach, and that no other project's run starts."""
    unreached = set(project.reader.pipeline_scripts())
    for run in runs:
        unreached.difference_update(run.launch.reaches)
    own_scripts = {run.script for run in task.runs.candidates(project.root)}
    in_other_projects = (unreached & task.runs.production_scripts) - own_scripts
    return sorted(unreached - in_other_projects)


def _leftovers(project: LoadedProject, scripts: Sequence[str]) -> Computed:
    origin = project.files.origin_of(scripts[0])
    return Computed(scripts[0], origin, detail=UnreachedScripts(scripts))


def _settings_only(
    task: ProjectTask, project: LoadedProject, name: str, unreached: Sequence[str]
) -> Profile:
    """Check only the files of a profile. Nothing starts it, so it needs no values."""
    if not project.reader.pipeline_scripts():
        # Production is elsewhere in the repository, so a project without pipelines is no error.
        profile = resolve_profile(task, project, name)
        is_unchecked = any(fact.essential for fact in profile.facts(Computed))
        facts = Facts(_as_minor(fact) for fact in profile.facts)
        return profile._replace(facts=facts, unchecked=is_unchecked)

    profile = resolve_profile(task, project, name, scripts=())
    kept = [fact for fact in profile.facts if not isinstance(fact, Need | Computed)]
    if unreached:
        kept.append(_leftovers(project, unreached))
    return profile._replace(facts=Facts(kept), unchecked=bool(unreached))


def _as_minor(fact: Fact) -> Fact:
    if isinstance(fact, Computed):
        return fact._replace(essential=False)
    return fact
