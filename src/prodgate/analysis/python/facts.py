"""What reached Python code needs, whatever the tool. The checks are in `rules/python/`."""

from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Doubt, Origin


class RequiredVariable(NamedTuple):
    """The detail of a `Need`: the code stops if this variable is not set."""

    in_sight: bool  # whether every source of production's variables is known
    settings_class: str = ""  # the pydantic class that has it as a field, if any
    near_miss: Origin | None = None  # a similar variable that no code mentions


class UnsetVariable(NamedTuple):
    """An optional read of a variable that is not set, while a similar one is."""

    name: str
    origin: Origin
    near_miss: Origin


class UnsetSecret(NamedTuple):
    """A secret's variable that is not set, so that the code passes None to a library."""

    name: str
    origin: Origin


class AbsentFile(NamedTuple):
    """A file that the code certainly opens, and that the run does not get."""

    path: str
    origin: Origin
    is_ignored: bool  # whether git ignores it


class VariableRead(NamedTuple):
    """A variable that reached code reads."""

    name: str
    origin: Origin


class PackageImport(NamedTuple):
    """An import from outside the project and the standard library, which certainly happens."""

    module: str  # `from a import b` gives `a.b`
    origin: Origin


class MissingModule(NamedTuple):
    """An import that certainly happens, of a project's module that the run does not get."""

    path: str
    origin: Origin
    is_ignored: bool  # whether git ignores the file
    doubt: Doubt | None  # what may install it all the same


class SkippedScript(NamedTuple):
    """The detail of a `Computed`: a script that prodgate cannot read, although Python may."""

    reason: str  # as the parser gives it
    advice: str


class Unfollowed(Enum):
    """Why the settings that a piece of code takes are unknown."""

    INSTALLED_FUNCTION = auto()  # it comes from an installed package
    SELF_FILLING_CLASS = auto()  # it fills in its own fields, or inherits them from a library
    COMPUTED_SECTION = auto()  # code computes the name that they are looked up under
