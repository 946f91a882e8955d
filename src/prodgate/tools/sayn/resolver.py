"""Resolves one profile of a SAYN project, as `sayn run` or `sayn run -p NAME` would."""

from collections.abc import Iterator, Mapping

from prodgate.model import (
    Computed,
    Connection,
    Fact,
    Fault,
    Need,
    Node,
    Origin,
    Reference,
    State,
    is_development_name,
    is_production_name,
)
from prodgate.tools.protocol import ProfileRequest, Resolution
from prodgate.tools.sayn import detect, layers, runs
from prodgate.tools.sayn.command import SaynCommand, parse_command
from prodgate.tools.sayn.credentials import credential_facts, is_database
from prodgate.tools.sayn.facts import (
    CREDENTIAL_PREFIX,
    CredentialSupply,
    Referent,
    SaynFault,
    Unknowable,
)
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.usage import TaskUsage, task_usage
from prodgate.tools.sayn.variables import (
    DecodedVariables,
    decode_variables,
    name_after,
    sayn_variable_names,
)
from prodgate.tools.shared import options_of

_NO_VARIABLES = DecodedVariables({}, {}, {})


def default_profile(settings: Node) -> str | None:
    """The profile that SAYN takes without `-p`. None if there are no profiles."""
    profiles = settings.at("profiles").table
    name = settings.at("default_profile").text
    if name in profiles:
        return name
    return next(iter(profiles), None)


class SaynResolver:
    """One request for a profile, with the settings and the command that it sees."""

    def __init__(self, layout: SaynLayout, request: ProfileRequest) -> None:
        self._layout = layout
        self._request = request
        self._run = request.run
        self._environment = request.environment
        self._command = SaynCommand()
        if request.run:
            self._command = parse_command(request.run) or SaynCommand()
        self._settings = layout.settings_of_run(request.files)
        self._profiles = self._settings.root.at("profiles").table
        settings_path = layout.files.path(detect.SETTINGS_FILE)
        self._has_unseen_settings = request.files.is_unseen(settings_path)
        # With no profile, any parameter variable is accepted.
        no_profile = Node({"parameters": Node({})}, layout.marker)
        self._profile = self._profiles.get(request.name, no_profile)

    def resolve(self) -> Resolution:
        layout = self._layout
        origin = self._profile.origin
        faults = list(self._file_faults()) or list(self._profile_faults())
        if faults:
            return Resolution(origin, faults)

        names = sayn_variable_names(self._environment)
        misspelt = self._misspelt_credentials(names)
        names = [name for name in names if name not in misspelt.values()]
        variables = decode_variables(names, self._environment, layout)
        applied = self._applied_variables(variables, names)
        faults = list(variables.faults) or list(layers.merge_faults(layout, self._profile, applied))
        if faults:
            return Resolution(origin, faults)

        values = layers.merge_layers(layout, self._settings.root, self._profile, applied)
        usage = task_usage(layout, values, self._command, self._request)
        facts = [
            *self._file_facts(),
            *variables.unknown,
            *self._dropped(variables, applied),
            *layers.naming_facts(values),
            *usage.facts,
            *self._credential_needs(values, usage, misspelt),
            *self._credential_facts(values, usage),
            *self._run_facts(values, usage),
        ]
        in_sight = bool(self._profiles or variables.values())
        return Resolution(origin, facts, values, in_sight, has_pipeline=usage.has_tasks)

    @property
    def _is_default(self) -> bool:
        """Whether SAYN gets no `-p`, which is when it applies the variables."""
        if self._run:
            return self._command.profile is None
        name = self._request.name
        return name not in self._profiles or name == default_profile(self._settings.root)

    def _file_faults(self) -> Iterator[Fact]:
        """What stops SAYN while it reads its files."""
        layout = self._layout
        if layout.project_path is None:
            misnamed = [
                file for file in layout.misnamed_files() if file.right_name == detect.PROJECT_FILE
            ]
            yield from misnamed
            if not misnamed and layout.task_paths and layout.files.named is None:
                name = detect.PROJECT_FILE
                yield Reference("file", name, layout.marker, (), detail=Referent.FILE)
        for file in (self._settings, layout.project, *layout.task_files.values()):
            yield from file.faults

    def _profile_faults(self) -> Iterator[Reference]:
        """The profile that is asked for, if SAYN does not find it."""
        given = self._command.profile
        name = self._request.name
        if self._run and given and given.text:
            origin = self._run.origin
            detail = Referent.ASKED_PROFILE
            if self._profiles and given.text not in self._profiles:
                yield Reference("profile", given.text, origin, self._profiles, detail=detail)
            elif not self._profiles and self._run.complete and not self._has_unseen_settings:
                detail = Referent.PROFILE_WITHOUT_SETTINGS
                yield Reference("profile", given.text, origin, (), detail=detail)
        elif self._profiles and name not in self._profiles and not self._declares_credentials():
            origin = self._settings.root.at("profiles").origin
            yield Reference("profile", name, origin, self._profiles, detail=Referent.ASKED_PROFILE)

    def _declares_credentials(self) -> bool:
        states = map(self._state_of_variable, self._layout.required)
        return State.DECLARED in states

    def _state_of_variable(self, credential: str) -> State:
        variable = CREDENTIAL_PREFIX + credential
        state = self._environment.state(variable)
        if state is State.MISSING:
            return self._environment.state(variable.upper())
        return state

    def _misspelt_credentials(self, names: list[str]) -> dict[str, str]:
        """The near misses among a complete run's variables. Each is reported as its credential."""
        if not (self._run and self._run.complete and self._is_default):
            return {}
        if self._has_unseen_settings:
            return {}
        required = self._layout.required
        in_use = {name for name in names if name_after(CREDENTIAL_PREFIX, name) in required}
        supplied = {name_after(CREDENTIAL_PREFIX, name) for name in in_use}
        supplied.update(self._profile.at("credentials").table)
        misspelt = {}
        for credential in [name for name in required if name not in supplied]:
            other = self._environment.near_miss(CREDENTIAL_PREFIX + credential, in_use)
            if other and other.variable in names:
                misspelt[credential] = other.variable
                in_use.add(other.variable)
        return misspelt

    def _applied_variables(self, variables: DecodedVariables, names: list[str]) -> DecodedVariables:
        if self._is_default:
            return variables
        if self._run is None or self._profiles:
            return _NO_VARIABLES
        # The run's settings.yaml is out of sight, and declarations stand for it.
        declared = [name for name in names if name not in self._run.variables]
        return decode_variables(declared, self._environment, self._layout)

    def _dropped(self, variables: DecodedVariables, applied: DecodedVariables) -> Iterator[Fault]:
        if self._is_default:
            return
        kept = {node.origin.variable for node in applied.values()}
        # A declared credential stands for the settings.yaml that a fresh clone lacks.
        for node in variables.credentials.values():
            is_of_run = self._run and node.origin.variable in self._run.variables
            if node.unseen and not is_of_run:
                kept.add(node.origin.variable)
        kind = SaynFault.DROPPED_VARIABLE
        if self._run:
            kind = SaynFault.DROPPED_VARIABLE_OF_RUN
        for node in variables.values():
            if node.origin.variable not in kept:
                yield Fault(kind, node.origin.of_name, [str(node.origin.variable)])

    def _file_facts(self) -> Iterator[Fact]:
        layout = self._layout
        for file in (self._settings, layout.project, *layout.task_files.values()):
            yield from file.case_duplicates
        yield from layout.misnamed_files()
        yield from layout.unread_task_files()

    def _credential_needs(
        self, values: Node, usage: TaskUsage, misspelt: Mapping[str, str]
    ) -> Iterator[Need | Computed]:
        for name, entry in self._layout.required.items():
            need = self._credential_need(name, entry.origin, values.get("credentials", name))
            need = need._replace(stops=name in usage.used)
            may_be_unused = need.state is State.MISSING and name != values.at("default_db").text
            if may_be_unused and name not in usage.used and usage.shows_every_use:
                need = need._replace(detail=CredentialSupply(is_unused=True))
            if name in misspelt:
                near_miss = self._environment.variables[misspelt[name]].origin
                yield need._replace(stops=True, detail=CredentialSupply(near_miss))
            elif not (self._run and may_be_unused):
                yield need
            elif self._command.has_unseen_arguments:
                yield Computed(name, self._run.origin, detail=Unknowable.CREDENTIAL_OF_RUN)
            elif name in usage.used or not usage.is_narrowed:
                yield need

    def _credential_need(self, name: str, origin: Origin, supplied: Node | None) -> Need:
        variables: tuple[str, ...] = ()
        state = State.MISSING
        if supplied:
            state = State.SET
            if supplied.unseen:
                state = State.DECLARED
            if supplied.origin.variable:
                variables = (supplied.origin.variable,)
        elif self._has_unseen_settings:
            state = State.DECLARED
        elif self._is_default or not self._profiles:
            variables = (CREDENTIAL_PREFIX + name,)
            covers = self._environment.covers
            if covers(variables[0]) or covers(variables[0].upper()):
                state = State.DECLARED
        return Need(name, origin, variables, state, detail=CredentialSupply())

    def _credential_facts(self, values: Node, usage: TaskUsage) -> Iterator[Fact]:
        for name, credential in values.at("credentials").table.items():
            if credential.unseen:
                continue
            yield from credential_facts(name, credential, self._environment)
            yield Connection(
                f"credential `{name}`",
                credential.at("type"),
                options_of(credential),
                writes=name in usage.written and is_database(credential),
                namespace=layers.namespace(values, name),
            )

    def _run_facts(self, values: Node, usage: TaskUsage) -> Iterator[Fact]:
        if self._run is None:
            return
        yield from self._command.faults
        if self._command.profile and self._command.profile.unseen:
            yield Computed("profile", self._run.origin, detail=Unknowable.PROFILE_OF_RUN)
        for_production = next(filter(is_production_name, self._profiles), None)
        if for_production and self._falls_back_to_development(values):
            names = [self._request.name, for_production]
            yield Fault(SaynFault.DEVELOPMENT_BY_DEFAULT, self._run.origin, names)
        yield from runs.files_out_of_reach(self._layout, self._run)
        used = {*usage.used, values.at("default_db").text}
        yield from runs.missing_drivers(self._layout, self._run, values.at("credentials"), used)

    def _falls_back_to_development(self, values: Node) -> bool:
        # Variables that replace the profile's credentials may be how this run means to work.
        if any(node.origin.variable for node in values.at("credentials").table.values()):
            return False
        return self._is_default and is_development_name(self._request.name)
