"""Says whether one profile or one run is production, and why. It reads no file."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.engine.config.files import Config
from prodgate.engine.projects.loading import (
    SINGLE_PROFILE,
    has_one_configuration,
    is_known,
    options_of,
    own_name,
)
from prodgate.engine.projects.runs import StartedRun
from prodgate.model import Run, Unknown, is_development_name, is_production_name, same_profile
from prodgate.tools.protocol import Launch, ProfileList


class Status(NamedTuple):
    """Whether the production rules apply."""

    production: bool
    reason: str  # a clause that follows "because"


class PipelineRun(NamedTuple):
    """A run that starts a pipeline, with its profile and its status."""

    run: Run
    launch: Launch
    profiles: ProfileList  # those that the run sees
    profile: str | None  # None if it sees only one configuration, which has no name
    status: Status


def profile_status(config: Config, profiles: ProfileList, name: str) -> Status:
    stated = options_of(config, profiles, name).get("production")
    if stated is not None:
        return Status(bool(stated.value), "prodgate's configuration says so")
    if profiles.production is not None and is_known(profiles, name):
        if name in profiles.production:
            return Status(True, f"it is the project's {profiles.noun} for production")
        return Status(False, f"it is not the project's {profiles.noun} for production")
    if is_production_name(name):
        return Status(True, "its name says so")
    if name in profiles.in_production_mode:
        return Status(True, "it sets its tool's production mode")
    if is_development_name(name):
        return Status(False, "its name has a development word")
    return Status(True, "its name has no development word")


def pipeline_runs(
    config: Config, profiles: ProfileList, runs: Sequence[StartedRun]
) -> list[PipelineRun]:
    """The runs of a project that the configuration does not rule out."""
    decided = []
    for started in runs:
        one = pipeline_run(config, profiles, started)
        if started.listed_by is not None or not _is_ruled_out(config, one):
            decided.append((one, _is_last_resort(started)))

    if not any(one.status.production and not last_resort for one, last_resort in decided):
        return [one for one, _ in decided]
    outranked = Status(False, "it is a bare image, and the project has another production run")
    kept = []
    for one, last_resort in decided:
        if last_resort:
            one = one._replace(status=outranked)
        kept.append(one)
    return kept


def pipeline_run(config: Config, profiles: ProfileList, started: StartedRun) -> PipelineRun:
    """The configuration decides first, then the profile that a run selects, and then its place."""
    run, launch, listed_by = started
    seen = launch.profiles or profiles
    name = launch.profile
    if name is None and not has_one_configuration(seen):
        name = seen.default or own_name(seen, SINGLE_PROFILE)

    if listed_by is not None:
        name = _listed_profile(started, seen, name, listed_by)
        names = [listed_by, name or SINGLE_PROFILE]
        production = any(profile_status(config, seen, one).production for one in names)
        status = Status(production, f"the configuration lists this run under `{listed_by}`")
    elif run.production and run.doubts.about(Unknown.COMMAND):
        status = Status(True, "this run's command is in doubt, and its trigger or place says so")
    elif name is not None and launch.selected:
        status = profile_status(config, _known_profiles(seen, profiles), name)
        status = status._replace(reason=f"this run selects it, and {status.reason}")
    elif run.production:
        status = Status(True, "this run selects no profile, and its trigger or place says so")
    else:
        status = Status(False, "this run selects no profile, and its trigger or name is not so")
    return PipelineRun(run, launch, seen, name, status)


def _listed_profile(
    started: StartedRun, seen: ProfileList, name: str | None, listed_by: str
) -> str | None:
    if name is None:
        if same_profile(listed_by, SINGLE_PROFILE):
            return None
        return listed_by
    if started.launch.selected or started.run.complete:
        return name
    return own_name(seen, listed_by)  # It may choose its profile out of sight.


def _known_profiles(of_run: ProfileList, of_project: ProfileList) -> ProfileList:
    """A run that sees no list of profiles is judged by the project's, or else by the name alone."""
    for profiles in (of_run, of_project):
        if not has_one_configuration(profiles):
            return profiles
    return ProfileList(of_run.origin)


def _is_last_resort(started: StartedRun) -> bool:
    return started.run.fallback and not started.launch.selected and started.listed_by is None


def _is_ruled_out(config: Config, one: PipelineRun) -> bool:
    """Whether a run would count for a profile whose `runs` lists only others."""
    tables = [options_of(config, one.profiles, one.profile or SINGLE_PROFILE)]
    if not one.launch.selected:
        if not one.status.production:
            return False
        tables.append(config.profile(SINGLE_PROFILE))
    return any("runs" in table.table for table in tables)
