"""What the engine asks of a tool."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from prodgate.files import ConfigFile, Environment, Repository, Site
from prodgate.model import Fact, Field, KeyPath, Node, Origin

if TYPE_CHECKING:
    from prodgate.documents.python import Codebase, Module


class Catalogue(NamedTuple):
    """A project's profiles. With none `defined` or `built_in`, it has one configuration under any name."""

    origin: Origin
    defined: Sequence[str] = ()
    built_in: Sequence[str] = ()
    checked: Sequence[str] = ()  # what a bare `validate` checks
    default: str | None = None  # what the tool takes when it is given none
    named: str | None = None  # the profile in the file that the user named
    templates: Collection[str] = ()  # built-in profiles that write nowhere


class Resolution(NamedTuple):
    """`production` is the tool's own opinion. `secrets_in_sight` means that one of their sources is visible."""

    origin: Origin
    facts: Sequence[Fact]
    values: Node | None = None  # None if the tool could not load the profile
    production: bool = False
    secrets_in_sight: bool = False


class Reader(Protocol):
    """One project, opened."""

    def catalogue(self, environment: Environment) -> Catalogue: ...

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution: ...

    def config_files(self) -> Iterable[ConfigFile]:
        """Every file of settings, whether or not the tool reads it."""
        ...


class Tool(Protocol):
    """A tool is a package with these names. It loads its reader only when a project is opened."""

    NAME: str
    TITLE: str
    MARKERS: str  # how a project is recognised, for the message that none was found
    PIPELINE_WORD: str | None  # is in every script that defines a pipeline, if a script can make a project
    TAKES_TARGETS: bool  # whether `module:Class` can choose among its pipelines
    SECRETS_FILES: tuple[str, ...]  # globs from the project's root
    SECRETS_ADVICE: str
    SETTINGS_FOLDER: str  # is read even when git ignores it whole, or it is a link

    def is_root(self, repository: Repository, folder: str) -> bool: ...

    def recognises(self, path: str, text: str, as_profile: bool) -> bool:
        """Whether a file that the user named is one of this tool's, by its content."""
        ...

    def defines_pipeline(self, module: "Module", code: "Codebase") -> bool: ...

    def field(self, key: KeyPath) -> Field: ...

    def open_project(self, site: Site) -> Reader: ...
