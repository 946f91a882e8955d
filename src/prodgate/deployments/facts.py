"""What is wrong with a deployment file, or cannot be followed in it."""

from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Doubt, Node, Origin, Unreadable

# The new folder in which Airflow starts a shell.
EMPTY_FOLDER = "/temporary-folder"


class UnreadableFile(NamedTuple):
    """The detail of a deployment file that does not parse."""

    fault: Unreadable


class Obstacle(Enum):
    """The detail of a part of a deployment file that cannot be followed."""

    SHELL_SYNTAX = auto()
    COMPUTED_SCRIPT = auto()
    COMPUTED_CHILD = auto()  # a script that a Python script starts
    OUTSIDE_CHECKOUT = auto()
    OUTSIDE_PROJECT = auto()  # a tool's command, in a folder where no project is in sight
    INLINE_CODE = auto()
    MISSING_FILE = auto()
    MISSING_PARENT = auto()  # what a job or service extends
    MISSING_SERVICE = auto()
    UNKNOWN_INPUT = auto()  # one that a reusable workflow does not declare
    UNSEEN_TEMPLATE = auto()
    UNFILLED = auto()  # a placeholder in a manifest
    UNKNOWN_IMAGE = auto()
    NOT_JSON = auto()  # a Dockerfile's command that looks like a list
    ELSEWHERE = auto()  # a command that another repository's code, or another machine, runs
    UNKNOWN_FORM = auto()  # an option or a kind of object, so that the command is not found
    UNKNOWN_LAUNCHER = auto()  # a program that is given a Python file, or a recipe
    UNKNOWN_TASK = auto()  # of an orchestrator
    TOO_LARGE = auto()


class Cause(Enum):
    """Why a script certainly stops."""

    EXIT = auto()
    FAILED_TEST = auto()  # under `set -e`
    UNSET_VARIABLE = auto()  # under `set -u`, or in `${NAME:?}`
    WINDOWS_LINE_ENDS = auto()
    NOT_UTF8 = auto()
    NO_SHEBANG = auto()
    NOT_EXECUTABLE = auto()
    MISSPELT_PROGRAM = auto()
    MAKE_SYNTAX = auto()
    UP_TO_DATE = auto()  # a target of make that is also a file


class Stop(NamedTuple):
    """A line at which a job stops. It is followed further, so that its run is still checked."""

    origin: Origin
    cause: Cause
    name: str = ""  # of a variable, a file, a program or a target


class EmptyFile(NamedTuple):
    """A file of settings that a command writes from a variable which is not set."""

    name: str
    variable: str
    origin: Origin


class ExtraBraces(NamedTuple):
    """Closing braces after a workflow expression, which become part of a variable's value."""

    variable: str
    origin: Origin
    braces: Origin  # with the spaces in front of them


class MalformedExpression(NamedTuple):
    """A variable's value that looks like a workflow expression, but lacks a `$` or a brace."""

    variable: str
    origin: Origin
    expression: str  # such as `secrets.TOKEN`
    span: Origin  # the text to replace with the expression


class UnknownContext(NamedTuple):
    """A name at the start of a workflow expression that GitHub does not know."""

    name: str
    origin: Origin
    has_property: bool  # whether a dot follows, as in `secret.TOKEN`
    is_env: bool  # whether an `env:` in force sets a variable of this name
    contexts: tuple[str, ...]


class ForbiddenContext(NamedTuple):
    """A context in a place of a workflow where GitHub does not offer it."""

    name: str
    origin: Origin
    allowed: tuple[str, ...]


class NoCheckout(NamedTuple):
    """A command of a job that does not have the repository's files."""

    remedy: str


class SecretNotPassed(NamedTuple):
    """A secret that a reusable workflow uses, and that its caller does not pass down."""

    name: str
    origin: Origin
    call: Origin


class Unrendered(NamedTuple):
    """The detail of a Helm chart or Kustomize overlay whose output was not supplied."""

    kind: str
    command: str  # that which renders it


class MissingKey(NamedTuple):
    """A key that a container takes from a ConfigMap or Secret which lacks it."""

    kind: str
    key: Node
    keys: tuple[str, ...]
    doubt: Doubt | None


class MisspeltKey(NamedTuple):
    """A key of a job, service or container for which its platform refuses the file."""

    origin: Origin
    meant: str


class Unexpanded(NamedTuple):
    """A `$(NAME)` in a container's variable, where no earlier entry sets that name."""

    name: str
    origin: Origin


class Neighbours(NamedTuple):
    """The hosts that are services of the run's own Compose project."""

    hosts: frozenset[str]


class UrlHost(NamedTuple):
    """The host in a variable's URL, where another part of it, such as the password, is unseen."""

    variable: str
    host: Node


class UnusedEnvironment(NamedTuple):
    """A command that starts outside the virtual environment that has all of the job's packages."""

    command: Origin
    install: Origin
    has_own: bool = False  # whether the command has a virtual environment, but another one


class Fault(Enum):
    """Why an orchestrator cannot load a task, or start it."""

    EMPTY_VARIABLE = auto()  # its value is `None`
    DEFAULT_TARGET = auto()  # the variable that should choose the target is not set
    NO_TEMPLATE = auto()
    NO_MANIFEST = auto()
    NOT_CALLED = auto()  # a component names a function, and not what it returns


class TaskFault(NamedTuple):
    """A fault of a task, and the name of what it is about."""

    fault: Fault
    origin: Origin
    name: str
    doubt: Doubt | None = None


class GeneratedProfile(NamedTuple):
    """A profile for dbt that a task's library writes, from a connection that is out of sight."""

    adapter: str  # empty if it is not known
    origin: Origin
