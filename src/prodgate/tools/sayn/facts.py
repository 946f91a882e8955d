"""What the SAYN reader tells its checks. Everything here is data."""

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
    TASK_CYCLE = auto()
    TASK_WAITS_FOR_ITSELF = auto()
    PRINTED_NULL = auto()
    UNDECLARED_NAME = auto()  # a profile or a variable sets it, and project.yaml lacks it
    NO_PARAMETERS = auto()  # the profile has no such map, while a variable sets a parameter
    UNKNOWN_VARIABLE = auto()
    PROFILE_VARIABLE = auto()
    DROPPED_VARIABLE = auto()
    DROPPED_VARIABLE_OF_RUN = auto()
    ABSENT_FIELDS = auto()
    MISPLACED_KEY_FILE = auto()
    UNKNOWN_OPTION = auto()
    STRAY_ARGUMENT = auto()
    DEVELOPMENT_BY_DEFAULT = auto()


# Files and settings.


class UnreadFile(NamedTuple):
    """A file that SAYN passes over because of its name."""

    name: str
    origin: Origin
    right_name: str
    is_leftover: bool  # a file of the right name lies beside it


class CredentialSupply(NamedTuple):
    """The detail of the need for one of `required_credentials`."""

    near_miss: Origin | None = None  # a variable of a similar name that the run sets
    is_unused: bool = False  # no task can ask for it, so SAYN runs without it


# Tasks.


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
    PARAMETER_IN_CAPITALS = auto()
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
