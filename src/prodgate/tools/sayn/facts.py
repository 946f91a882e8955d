"""What the SAYN reader tells its checks. Everything here is data."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Fact, Node, Origin

PARAMETER_PREFIX = "SAYN_PARAMETER_"
CREDENTIAL_PREFIX = "SAYN_CREDENTIAL_"


# Files and settings.


class UnreadFile(NamedTuple):
    """A file that SAYN passes over because of its name or its folder."""

    name: str
    origin: Origin
    right_name: str | None  # None if it lies in a folder below tasks/


class ResolvedSettings(NamedTuple):
    """The values of a profile, once project.yaml, settings.yaml and the variables are merged."""

    values: Node
    profiles: Collection[str]  # every profile of settings.yaml
    by_default: bool  # nothing selects the profile, so the variables apply


class UndeclaredName(NamedTuple):
    """A parameter or credential that a profile or variable sets, and project.yaml lacks."""

    name: str
    origin: Origin
    declared: Collection[str]  # as they would be written there
    section: str  # the key of project.yaml that would declare it


class ProfileWithoutParameters(NamedTuple):
    """A profile that has no `parameters` map, while a variable sets a parameter."""

    origin: Origin


class UnknownSaynVariable(NamedTuple):
    """A variable that starts with `SAYN_`, and that SAYN does not read."""

    name: str
    origin: Origin
    known: Collection[str]


class DroppedVariable(NamedTuple):
    """A variable that SAYN decodes and then drops, because `-p` selects a profile."""

    origin: Origin


class CredentialThatIsNoMap(NamedTuple):
    """A credential variable that holds something other than a whole credential."""

    origin: Origin


class CredentialInUse(NamedTuple):
    """A credential that the profile supplies, and whose fields are in sight."""

    name: str
    fields: Node


class CredentialSupply(NamedTuple):
    """The detail of the need for one of `required_credentials`."""

    near_miss: Origin | None = None  # a variable of a similar name that the run sets


class MissingCredentialFields(NamedTuple):
    """The detail of the need for fields without which a credential cannot connect."""

    fields: Sequence[str]


# Tasks.


class PresetCycle(NamedTuple):
    """A preset that leads back to itself."""

    origin: Origin


class LostPreset(NamedTuple):
    """The third preset of a chain, which SAYN does not follow."""

    child: str
    parent: str
    grandparent: str
    origin: Origin


class TaskCycle(NamedTuple):
    """Tasks that wait for one another. The first name is also the last."""

    names: Sequence[str]
    origin: Origin


class TemplateReadAsMap(NamedTuple):
    """A `{{ name }}` that YAML reads as a map, where SAYN wants text."""

    origin: Origin


class BrokenTemplate(NamedTuple):
    """A template that Jinja cannot parse."""

    origin: Origin
    too_deep: bool


class PrintedNull(NamedTuple):
    """A null parameter that a template prints."""

    name: str
    origin: Origin


class RenderedTask(NamedTuple):
    """A task whose properties have the right shape, with its templates worked out."""

    kind: str
    properties: Node
    config: Node  # the arguments of `config()` in its SQL


class TaskTable(NamedTuple):
    """The properties that name a table which a task reads or writes."""

    database: str
    database_type: str
    properties: Node


class TaskSelectors(NamedTuple):
    """The selectors of `default_run` and of the command line."""

    include: Sequence[Node]
    exclude: Sequence[Node]
    origin: Origin
    leaves_no_task: bool = False

    def both_included_and_excluded(self) -> set[str]:
        return {node.text for node in self.include} & {node.text for node in self.exclude}


# Runs.


class BadArgument(NamedTuple):
    """An argument that `sayn run` refuses."""

    argument: Node
    known_options: Collection[str]


class MalformedDate(NamedTuple):
    """A date on the command line that is not written as YYYY-MM-DD."""

    option: str
    origin: Origin


class ProjectOutOfReach(NamedTuple):
    """A file of the project that a run does not find."""

    file: str
    project_root: str
    left_out: bool  # the run's image or checkout lacks it; otherwise the run starts elsewhere


# The details of a `Reference`.


class Referent(Enum):
    """What a name must stand for."""

    DEFAULT_PROFILE = auto()
    ASKED_PROFILE = auto()
    PROFILE_WITHOUT_SETTINGS = auto()
    DEFAULT_DATABASE = auto()
    PROFILE_CREDENTIAL = auto()
    TASK_DATABASE = auto()
    API_AS_DATABASE = auto()
    OWN_DATABASE = auto()
    PYTHON_CONNECTION = auto()
    PYTHON_CLASS = auto()
    PRESET = auto()
    PARENT_TASK = auto()
    SELECTOR = auto()
    FILE = auto()
    GROUP_FILES = auto()
    PARAMETER = auto()
    PYTHON_PARAMETER = auto()
    TEMPLATE_KEY = auto()
    TEMPLATE_FILTER = auto()
    TEMPLATE_IMPORT = auto()


# The details of a `Computed`.


class Unknowable(Enum):
    """A part of a project that only a run could tell."""

    GROUP_PATTERN = auto()
    GROUP_FOLDER = auto()
    GROUP_MODULE = auto()
    TASK_MODULE = auto()
    SQL_FILE = auto()
    INCLUDED_FILE = auto()
    DATABASE = auto()
    PROFILE_OF_RUN = auto()
    CREDENTIAL_OF_RUN = auto()


class FaultOfAnotherRun(NamedTuple):
    """A fault that this run never meets, but a data test or a full load would."""

    fault: Fact
    in_data_test: bool
