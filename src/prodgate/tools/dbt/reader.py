"""A dbt project, opened. prodgate's profiles are the targets of the project's dbt profile."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from prodgate.model import Computed, Fact, Need, Origin, Run, State
from prodgate.tools.dbt.code.index import CodeIndex
from prodgate.tools.dbt.code.syntax import syntax_faults
from prodgate.tools.dbt.command import project_folder, read_command
from prodgate.tools.dbt.detect import PROFILES_FILE
from prodgate.tools.dbt.facts import (
    MisnamedProfilesFile,
    NoProductionTarget,
    OutsideProject,
    RunMode,
    Unknown,
)
from prodgate.tools.dbt.invocation import Invocation
from prodgate.tools.dbt.model_paths import unused_paths
from prodgate.tools.dbt.project import Project
from prodgate.tools.dbt.project_file import project_faults
from prodgate.tools.dbt.resolver import Resolver
from prodgate.tools.dbt.selection import Selection, named_for_production
from prodgate.tools.dbt.yaml_files import yaml_file
from prodgate.tools.protocol import Launch, ProfileList, ProfileRequest, Reader, Resolution
from prodgate.workspace import ConfigFile, Environment, ProjectFiles, ancestors

_MODES = ("empty", "sample", "full-refresh")
_OFF = ("false", "0", "no", "off", "f", "n")


class DbtReader(Reader):
    def __init__(self, project_files: ProjectFiles) -> None:
        self._project = Project(project_files)

    @cached_property
    def _index(self) -> CodeIndex:
        return CodeIndex(self._project)

    @cached_property
    def _facts_of_every_target(self) -> list[Fact]:
        return [
            *syntax_faults(self._project, self._index),
            *unused_paths(self._project, self._index.files),
        ]

    def config_files(self) -> Iterable[ConfigFile]:
        return map(yaml_file, dict.fromkeys(self._project.settings_paths()))

    def profile_list(self, environment: Environment) -> ProfileList:
        invocation = Invocation(self._project, environment, None)
        return self._profile_list(invocation, Selection(invocation))

    def _profile_list(self, invocation: Invocation, selection: Selection) -> ProfileList:
        origin = self._project.written.at("profile").origin
        if project_faults(self._project) or selection.faults():
            return ProfileList(origin)
        if self._project.is_package and self._project.is_checked_through_installer:
            return ProfileList(origin)
        if not selection.targets:
            no_production = self._no_target(invocation)
            return ProfileList(origin, production=(), optional=True, no_production=no_production)
        origin = selection.profile.at("outputs").origin
        names = list(selection.targets)
        default = selection.target_of_run.text
        if default not in names:
            default = next(iter(selection.production or names))
        others = []
        for name, profile in selection.profiles.items():
            if named_for_production(profile.at("outputs").table):
                others.append(name)
        detail = NoProductionTarget(names, others)
        return ProfileList(
            origin,
            defined=names,
            checked=names,
            default=default,
            production=selection.production,
            optional=True,
            no_production=Computed("production", origin, essential=invocation.live, detail=detail),
        )

    def _no_target(self, invocation: Invocation) -> Computed:
        """Why a project has no target in sight."""
        written = self._project.written
        if self._project.is_package or "profile" not in written.table:
            return Computed("production", written.at("name").origin, detail=Unknown.PACKAGE)
        origin = written.at("profile").origin
        return Computed(
            "production", origin, essential=invocation.live, detail=Unknown.PROFILES_FILE
        )

    def launch(self, run: Run, environment: Environment) -> Launch | None:
        if read_command(run) is None:
            return None
        invocation = Invocation(self._project, environment, run)
        selection = Selection(invocation)
        profiles = self._profile_list(invocation, selection)
        target = selection.target_of_run
        is_chosen = selection.is_target_chosen and not target.unseen
        # `resolve` reports a default that names no target, at its line in profiles.yml.
        name = profiles.default
        if selection.requested_target and target.text:
            name = target.text
        return Launch(self._project.root, name, is_chosen, profiles)

    def resolve(self, request: ProfileRequest) -> Resolution:
        invocation = Invocation(self._project, request.environment, request.run)
        selection = Selection(invocation)
        origin = self._project.written.at("profile").origin
        faults = project_faults(self._project) or self._start_faults(invocation, selection)
        if faults:
            return Resolution(origin, faults, secrets_in_sight=True)
        if not selection.targets:
            return self._resolve_without_target(request, invocation, selection)
        if request.name not in selection.targets:
            origin = selection.profile.at("outputs").origin
            return Resolution(origin, [selection.target_reference(request.name, origin)])
        return self._resolve_target(request, invocation, selection)

    def _start_faults(self, invocation: Invocation, selection: Selection) -> list[Fact]:
        """Why dbt would stop before it chooses a target."""
        run = invocation.run
        if run is not None and run.complete and not invocation.has_unknown_arguments:
            folder = project_folder(run)
            if folder is not None and self._project.root not in ancestors(folder):
                return [OutsideProject(run.origin, self._project.root)]
        missing_file = selection.missing_file()
        if missing_file is not None:
            return [missing_file]
        return selection.faults()

    def _resolve_target(
        self, request: ProfileRequest, invocation: Invocation, selection: Selection
    ) -> Resolution:
        origin = selection.targets[request.name].origin
        is_production = request.name in selection.production
        if "production" in request.options.table:
            is_production = bool(request.options.at("production").value)
        is_in_use = is_production or request.asked_for or request.run is not None
        facts: list[Fact] = []
        if request.run is not None or not request.asked_for:
            facts += selection.default_target_facts()
        if request.run is not None and not all(isinstance(fact, Need) for fact in facts):
            return Resolution(origin, facts)
        resolver = Resolver(invocation, selection, self._index, request.name, is_in_use)
        resolved = resolver.resolve(environment_is_complete=request.environment.complete)
        facts += [*resolved.facts, *self._facts_of_every_target]
        if is_in_use:
            facts += _run_modes(invocation, origin)
            facts += invocation.variables.ignored_options(origin)
        return Resolution(origin, facts, resolved.values, secrets_in_sight=resolved.has_source)

    def _resolve_without_target(
        self, request: ProfileRequest, invocation: Invocation, selection: Selection
    ) -> Resolution:
        """Checks the project's own files."""
        project = self._project
        origin = project.written.at("profile").origin
        is_in_use = not project.is_package and "profile" in project.written.table
        resolver = Resolver(invocation, selection, self._index, None, is_in_use)
        resolved = resolver.resolve(environment_is_complete=request.environment.complete)
        facts = [*resolved.facts, *self._facts_of_every_target]
        if not _sees_variables(request, facts):
            facts = [fact for fact in facts if not isinstance(fact, Need)]
        if project.files.has("profiles.yaml") and not project.files.has(PROFILES_FILE):
            path = project.files.path("profiles.yaml")
            facts.append(MisnamedProfilesFile(project.files.origin_of(path)))
        unchecked = not (project.is_package and project.is_checked_through_installer)
        if unchecked:
            facts.append(self._no_target(invocation))
        return Resolution(
            origin, facts, resolved.values, secrets_in_sight=True, unchecked=unchecked
        )


def _sees_variables(request: ProfileRequest, facts: Iterable[Fact]) -> bool:
    """Whether the variables in sight are meant for a project whose target is kept elsewhere.

    A hosted dbt keeps its variables with its target, and a declaration may be for another tool.
    """
    if request.live or (request.run is not None and request.run.complete):
        return True
    if any(item.text.startswith("DBT_") for item in request.options.at("provides").items):
        return True
    return any(isinstance(fact, Need) and fact.state is State.DECLARED for fact in facts)


def _run_modes(invocation: Invocation, target: Origin) -> Iterator[RunMode]:
    for mode in _MODES:
        variable = invocation.variables.option(mode.upper().replace("-", "_"), target)
        if variable and variable.text and variable.text.lower() not in _OFF:
            yield RunMode(mode, variable.origin.variable or mode, variable.origin)
        # A job may exist to rebuild everything, so `--full-refresh` itself is left alone.
        command = invocation.command
        if command and mode != "full-refresh" and f"--{mode}" in command.options:
            yield RunMode(mode, f"--{mode}", command.options[f"--{mode}"].origin)
