"""What the SAYN reader tells its checks. Everything here is data."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Fact, Node, Origin

PARAMETER_PREFIX = "SAYN_PARAMETER_"
CREDENTIAL_PREFIX = "SAYN_CREDENTIAL_"


class SaynFault(Enum):
    """A fault that needs nothing but its place, and perhaps some names."""

    UNQUOTED_TEMPLATE = auto()  # YAML reads `{{ name }}` as a map
    PRESET_CYCLE = auto()
    CREDENTIAL_IS_NO_MAP = auto()
    FIELD_IS_A_TAG = auto()
    MALFORMED_DATE = auto()
    OPTION_WITHOUT_VALUE = auto()
    NESTED_TASK_FILE = auto()
    FROM_PROD_WITHOUT_SCHEMA = auto()
    THIRD_PRESET = auto()  # its names are those of the child, the parent and the grandparent
    NO_TASK_SELECTED = auto()
    EMPTY_SELECTOR = auto()
    SELECTOR_ON_BOTH_SIDES = auto()


# Files and settings.


class UnreadFile(NamedTuple):
    """A file that SAYN passes over because of its name."""

    name: str
    origin: Origin
    right_name: str
    is_leftover: bool  # a file of the right name lies beside it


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


class CredentialInUse(NamedTuple):
    """A credential that the profile supplies, and whose fields are in sight."""

    name: str
    fields: Node


class CredentialSupply(NamedTuple):
    """The detail of the need for one of `required_credentials`."""

    near_miss: Origin | None = None  # a variable of a similar name that the run sets
    is_unused: bool = False  # no task can ask for it, so SAYN runs without it


class MissingCredentialFields(NamedTuple):
    """The detail of the need for fields without which a credential cannot connect."""

    fields: Sequence[str]


# Tasks.


class TaskCycle(NamedTuple):
    """Tasks that wait for one another. The first name is also the last."""

    names: Sequence[str]
    origin: Origin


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


# Runs.


class BadArgument(NamedTuple):
    """An argument that `sayn run` refuses."""

    argument: Node
    known_options: Collection[str]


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
