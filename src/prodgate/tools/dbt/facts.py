"""The facts about a dbt project, for the checks in `rules/dbt/`."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Node, Origin

SECRET_PREFIX = "DBT_ENV_SECRET"


# The details of a `Need`


class VariableUse(NamedTuple):
    """An `env_var` with no default that is sure to be evaluated."""

    near_miss: Origin | None = None  # a variable with a similar name that nothing reads
    in_dotenv: Origin | None = None  # its line in a `.env` that this version of dbt does not load


class RequiredField(NamedTuple):
    """A field without which an adapter cannot load a target, or cannot connect."""

    adapter: str
    choices: Sequence[Sequence[str]]  # any one of these groups of fields will do
    near_miss: Origin | None = None  # an unknown key with a similar name


class RequiredProfilesFile(NamedTuple):
    """A run finds no profiles.yml."""

    looked_at: Sequence[str]
    elsewhere: str | None  # a file of the repository that defines the profile


# The details of a `Reference`


class ProfileName(NamedTuple):
    """The name of a profile in profiles.yml. It is empty if the project names none."""

    file: str


class TargetName(NamedTuple):
    """The name of a target of a profile."""

    profile: str
    is_default: bool


class VarScope(Enum):
    """Where a `var` may be defined, which depends on the file that uses it."""

    COMMAND = auto()  # only by `--vars`
    PROJECT_FILE = auto()  # also in vars.yml
    CODE = auto()  # also in dbt_project.yml


class VarUse(NamedTuple):
    """A `var` with no default that is sure to be evaluated."""

    scope: VarScope
    may_be_passed: bool = False  # a script or a page of the repository passes it with `--vars`


class JinjaName(NamedTuple):
    """A name or a filter in a template of profiles.yml."""

    is_filter: bool
    in_secret: bool  # the name may be a part of a password, so it must not be printed


# The details of a `Computed`


class Unknown(Enum):
    """Why something was not checked."""

    PROFILES_FILE = auto()  # no profiles.yml in sight defines the project's profile
    PACKAGE = auto()  # the project is only installed by others, and has no target of its own
    ADAPTER = auto()
    VALUE = auto()  # a template's value depends on more than variables
    SELECTION = auto()  # a run chooses its target or profile by a value that is out of sight
    VARIABLE_NAME = auto()  # the name that an `env_var` reads is computed
    FOLDER = auto()  # a template gives a folder of models or macros
    MANY_FILES = auto()  # too many files use a variable under a condition
    LARGE_FILE = auto()


class NoProductionTarget(NamedTuple):
    """The project's profile has only targets for development."""

    targets: Sequence[str]
    other_profiles: Sequence[str]  # those in the same file that have a production target


# Faults in templates


class InvalidJinja(NamedTuple):
    """A template that does not parse."""

    origin: Origin
    too_deep: bool


class UnquotedTemplate(NamedTuple):
    """`{{ ... }}` without quotes, which YAML takes for a map with a map as its key."""

    origin: Origin


class UnknownTag(NamedTuple):
    """A YAML tag such as `!env`."""

    origin: Origin


class UnrenderedCall(NamedTuple):
    """`env_var(...)` outside double braces, which stays text."""

    origin: Origin


class FailedConversion(NamedTuple):
    """A value that `as_number` or `as_bool` refuses."""

    origin: Origin
    filter: str


class NotANumber(NamedTuple):
    """A field that refuses the 0 which `int` makes of a variable's text."""

    origin: Origin
    variable: str


class SecretMisuse(Enum):
    """A use of a secret variable that dbt does not support."""

    CONVERTED = auto()  # a filter or an operator is applied to it
    SECOND = auto()  # it shares a value with another


class MisusedSecret(NamedTuple):
    """A secret variable in a template that cannot work with dbt's marker for it."""

    origin: Origin
    variable: str
    misuse: SecretMisuse


class RefusedSecret(NamedTuple):
    """A secret variable outside profiles.yml and packages.yml."""

    origin: Origin
    variable: str


class SecretDefault(NamedTuple):
    """A secret as the default of an `env_var`, in code that git would commit."""

    origin: Origin
    variable: str


# Targets


class TextValue(NamedTuple):
    """Text in a field that takes another type."""

    written: Node
    expected: str  # a JSON Schema type
    is_template: bool


class MisspeltAdapter(NamedTuple):
    """A `type` that names no adapter."""

    origin: Origin
    adapter: str | None  # the one that was probably meant


class ConflictingDatabase(NamedTuple):
    """A `database` that the adapter refuses, because another field decides it."""

    origin: Origin
    decided_by: str


class NamelessPath(NamedTuple):
    """A DuckDB `path` that is empty or ends in a folder, so that its database has no name."""

    origin: Origin


class DottedSchema(NamedTuple):
    """A `schema` with a catalog in front, which the adapter refuses."""

    origin: Origin


class Destination(NamedTuple):
    """Where a target writes, if that is written out and no macro renames it."""

    address: tuple[object, ...]
    origin: Origin


class RunMode(NamedTuple):
    """A variable or an option that changes what every model builds."""

    mode: str  # `empty`, `sample` or `full-refresh`
    name: str
    origin: Origin


class WritingCommand(NamedTuple):
    """A run's `build`, `run`, `seed` or `snapshot`."""

    word: Node  # the command's name among the run's arguments
    production_targets: Sequence[str]
    takes_other_default: bool  # it names no target, and the default is not for production
    is_certain: bool  # nothing suggests that a variable out of sight names the target


# The project


class NewerKey(NamedTuple):
    """A key of dbt_project.yml that the pinned version does not know yet."""

    name: str
    origin: Origin
    since: str
    older_name: str | None


class IgnoredVariable(NamedTuple):
    """One of dbt's own variables that the pinned version does not read yet."""

    name: str
    origin: Origin
    since: str


class MalformedRequirement(NamedTuple):
    """A `require-dbt-version` that dbt cannot read."""

    origin: Origin


class ExcludedVersion(NamedTuple):
    """A `require-dbt-version` that the pinned version does not satisfy."""

    origin: Origin
    version: str
    pinned_at: Origin


class UnusedConfigPath(NamedTuple):
    """A key under `models` that holds configuration and matches no model."""

    name: str
    origin: Origin
    known: Collection[str]
    project_name: str | None = None  # set if the key stands where this name should


class MisnamedProfilesFile(NamedTuple):
    """A profiles.yaml, which dbt does not read."""

    origin: Origin


class OutsideProject(NamedTuple):
    """A run that starts where dbt finds no project."""

    origin: Origin
    root: str


class ProjectFileLeftOut(NamedTuple):
    """A run whose image or checkout has no dbt_project.yml."""

    file: str
    root: str


class InvalidVars(NamedTuple):
    """A `--vars` that is no YAML mapping."""

    origin: Origin


class UnpinnedPackage(NamedTuple):
    """A Hub package with no version, or a git package that follows a branch."""

    origin: Origin
    from_hub: bool


class TargetComparison(NamedTuple):
    """A comparison of `target.name` with a spelling of production that no target has."""

    origin: Origin
    spelling: str
    target: str
    by_macro: str | None = None  # dbt's own macro that makes the comparison
