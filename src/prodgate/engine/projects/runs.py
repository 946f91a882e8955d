"""Gives each run to the project that it starts, and tells which profile it uses there."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.engine.config.errors import refuse
from prodgate.engine.config.files import Config
from prodgate.engine.projects.discovery import ProjectRoot
from prodgate.engine.projects.loading import (
    SINGLE_PROFILE,
    LoadedProject,
    has_one_configuration,
    is_production,
    load_project,
    options_of,
    own_name,
)
from prodgate.engine.projects.repository import Repository
from prodgate.model import Run, did_you_mean, same_profile
from prodgate.tools.protocol import Launch, ProfileList, Tool
from prodgate.workspace import RunFiles, ancestors


class PipelineRun(NamedTuple):
    """A run that starts a pipeline."""

    run: Run
    launch: Launch
    profiles: ProfileList  # those that the run sees
    profile: str | None  # None if it sees only one configuration, which has no name
    production: bool
    guessed: bool  # whether only its trigger and its name make it production or not


class RunIndex:
    """The runs of one repository, by the project that each may start."""

    def __init__(self, repository: Repository, roots: Sequence[ProjectRoot]) -> None:
        self._repository = repository
        self._roots = roots
        self._runs: dict[tuple[str, str], list[Run]] = {}
        self._stray_runs: dict[tuple[str, str], list[Run]] = {}
        for tool in dict.fromkeys(root.tool for root in roots):
            self._add_runs(tool)

    def candidates(self, root: ProjectRoot) -> Sequence[Run]:
        """The runs that look for their settings in a project. Not all start a pipeline."""
        if root.alone or root.targets:
            return ()
        return self._runs.get((root.tool.name, root.folder), ())

    def pipeline_runs(self, project: LoadedProject) -> list[PipelineRun]:
        found = []
        for started in self._launched(project):
            if started.run.fallback and started.guessed and self._tools_in_production:
                started = started._replace(production=False)
            found.append(started)
        return found

    def stray_runs(self, project: LoadedProject) -> Iterator[Run]:
        """The production runs near a project that may start another one, which is out of sight."""
        root = project.root
        if root.alone or root.targets:
            return
        for run in self._stray_runs.get((root.tool.name, root.folder), ()):
            started = launch_run(self._repository, project, run)
            if started is not None and started.production:
                yield run

    def has_production_run(self, tool: Tool) -> bool:
        """Whether a workflow, service or job starts any of a tool's projects in production."""
        return tool.name in self._tools_in_production

    @cached_property
    def production_scripts(self) -> set[str]:
        """The scripts that production starts, whichever project's settings they read."""
        runs = self._repository.deployments.runs
        return {run.script for run in runs if run.script and run.production}

    @cached_property
    def _tools_in_production(self) -> set[str]:
        names: set[str] = set()
        for root in self._roots:
            runs = self.candidates(root)
            if root.tool.name in names or not runs:
                continue
            for started in self._launched(load_project(self._repository, root, runs)):
                if started.production and not (started.run.fallback and started.guessed):
                    names.add(root.tool.name)
        return names

    def _launched(self, project: LoadedProject) -> Iterator[PipelineRun]:
        config = project.config
        key = ("stated runs", config)
        stated = self._repository.snapshot.cached(key, lambda: self._stated_runs(config))
        for run in self.candidates(project.root):
            started = launch_run(self._repository, project, run)
            if started is not None:
                started = _as_stated(project, started, stated.get(run.name))
            if started is not None:
                yield started

    def _stated_runs(self, config: Config) -> dict[str, str]:
        """By the name of a run, the profile that lists it under `runs`."""
        stated = {}
        for profile, table in config.root.at("profile").table.items():
            for entry in table.at("runs").items:
                file, colon, job = entry.text.partition(":")
                wanted = config.path(file) + colon + job
                if wanted not in self._run_names:
                    help = did_you_mean(wanted, self._run_names.keys(), "write FILE or FILE:JOB")
                    refuse(entry.origin, "this names no run of the repository", help)
                stated.update(dict.fromkeys(self._run_names.get(wanted, ()), profile))
        return stated

    @cached_property
    def _run_names(self) -> dict[str, list[str]]:
        by_spelling: dict[str, list[str]] = {}
        for run in self._repository.deployments.runs:
            for spelling in spellings(run.name):
                by_spelling.setdefault(spelling, []).append(run.name)
        return by_spelling

    def _add_runs(self, tool: Tool) -> None:
        folders = [root.folder for root in self._roots if root.tool is tool]
        # By folder, the first project at or below it.
        first_below: dict[str, str] = {}
        for folder in sorted(folders):
            for above in ancestors(folder):
                first_below.setdefault(above, folder)
        for run in self._repository.deployments.runs:
            if run.program in tool.programs or run.missing_script:
                home = self._project_folder(tool, run, first_below)
                if home is not None:
                    self._runs.setdefault((tool.name, home), []).append(run)
                else:
                    self._add_run_without_project(tool, run, first_below)

    def _add_run_without_project(self, tool: Tool, run: Run, first_below: dict[str, str]) -> None:
        """Gives a command that starts in a folder with no project to the nearest project."""
        if run.program not in tool.programs or tool.script_marker or tool.takes_targets:
            return  # Such a tool can start a pipeline from any folder.
        snapshot = self._repository.snapshot
        folder = tool.run_folder(snapshot, run)
        if folder is None or self._has_project_below(tool, folder):
            return
        home = next(first_below[above] for above in ancestors(folder) if above in first_below)
        runs = self._runs
        if RunFiles(snapshot, run).may_have_unseen_project(folder):
            runs = self._stray_runs
        runs.setdefault((tool.name, home), []).append(run)

    def _has_project_below(self, tool: Tool, folder: str) -> bool:
        """Such a project was not chosen for this check, so its runs are not checked either."""
        repository = self._repository
        if not repository.snapshot.has_folder(folder):
            return False
        return any(tool in repository.tools_at(below) for below in repository.snapshot.walk(folder))

    def _project_folder(self, tool: Tool, run: Run, first_below: dict[str, str]) -> str | None:
        repository = self._repository
        folder = tool.run_folder(repository.snapshot, run)
        if folder is not None:
            marked = repository.marked_root(tool, folder)
            if marked is not None:
                return marked
        # It starts where the tool finds no settings, so it is checked in the project it meant.
        if run.script is None:
            return first_below.get(folder or "")
        for above in ancestors(posixpath.dirname(run.script)):
            if first_below.get(above) == above or tool in repository.tools_at(above):
                return above
        return None


def spellings(run_name: str) -> set[str]:
    """The ways to name a run: in full, by its job alone (any matrix value), or by its file."""
    file, colon, job = run_name.partition(":")
    return {run_name, file + colon + job.partition(" ")[0], file}


def missing_scripts(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.missing_script]


def launch_run(repository: Repository, project: LoadedProject, run: Run) -> PipelineRun | None:
    """What a run starts in a project. None if it starts no pipeline."""
    if run.missing_script:
        return None
    environments = repository.environments
    launch = project.reader.launch(run, environments.of_run(run, environments.undeclared))
    if launch is None:
        return None
    profiles = launch.profiles or project.profiles
    name = launch.profile
    if name is None and not has_one_configuration(profiles):
        name = profiles.default or own_name(profiles, SINGLE_PROFILE)
    if name is not None and launch.selected:
        production = _selects_production(project, profiles, name)
        return PipelineRun(run, launch, profiles, name, production, guessed=False)
    return PipelineRun(run, launch, profiles, name, run.production, guessed=True)


def _selects_production(project: LoadedProject, profiles: ProfileList, name: str) -> bool:
    """A run that sees no list of profiles is judged by the project's, or else by the name alone."""
    if has_one_configuration(profiles):
        profiles = project.profiles
    if has_one_configuration(profiles):
        profiles = ProfileList(profiles.origin)
    return is_production(project.config, profiles, name)


def _as_stated(
    project: LoadedProject, started: PipelineRun, listed_by: str | None
) -> PipelineRun | None:
    """A run as the configuration has it. None if its profile lists other runs instead."""
    config = project.config
    if listed_by is None:
        name = started.profile or SINGLE_PROFILE
        table = options_of(config, started.profiles, name)
        is_its_run = started.production or not started.guessed
        if is_its_run and table.get("runs") is not None:
            return None
        if started.production and started.guessed and _production_lists_runs(config):
            return None
        return started

    profile = started.profile
    production = is_production(config, started.profiles, listed_by)
    # A run that is not complete may choose its profile out of sight.
    is_open = not started.launch.selected and not started.run.complete
    if profile is not None and is_open:
        profile = own_name(started.profiles, listed_by)
    if profile is None and not same_profile(listed_by, SINGLE_PROFILE):
        profile = listed_by
    return started._replace(profile=profile, production=production, guessed=False)


def _production_lists_runs(config: Config) -> bool:
    return config.profile(SINGLE_PROFILE).get("runs") is not None
