"""What the ETLantic reader tells its checks. Everything here is data."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Node, Origin, Release
from prodgate.tools.etlantic import catalog as catalog
from prodgate.tools.etlantic import releases as releases


class ProfileSyntax(Enum):
    """The language that a profile is written in."""

    JSON = auto()
    TOML = auto()
    PYTHON = auto()


class AssetUse(NamedTuple):
    """One place where a pipeline reads or writes an asset."""

    name_node: Node
    writes: bool
    declared_with: str = ""  # the class or function that declares it, or `binding=`
    declared_at: Origin = Origin()
    conditional: bool = False  # the code may skip it
    in_subpipeline: bool = False

    @property
    def name(self) -> str:
        return self.name_node.text.strip()


class AssetBinding(NamedTuple):
    """What a profile binds an asset to."""

    node: Node  # the entry as it is written
    provider: Node
    location: Node
    writes: bool  # also true if no pipeline is in sight
    invalid_scheme: bool = False  # ETLantic takes such an address for memory


class RegisteredNames(NamedTuple):
    """The names that a project's code adds to ETLantic's, by kind."""

    names: Mapping[str, Collection[str]]
    computed: Mapping[str, Origin]  # the first place where code computes a name of that kind

    def has(self, kind: str, name: str) -> bool:
        return name in self.names.get(kind, ())

    def may_have(self, kind: str, name: str) -> bool:
        return kind in self.computed or self.has(kind, name)


class RequiredPlugin(NamedTuple):
    """A package that the allowlist must admit."""

    name: str
    keys: tuple[str, ...]  # any of these allowlist keys admits it
    selected_by: Node | None  # the engine or provider; None if it is only installed
    reported_versions: Mapping[str, Release | None]
    working_pin: str | None
    release: Release | None = None


class PluginAllowlist(NamedTuple):
    """The plugins that a profile trusts, and those that it must trust."""

    node: Node
    pins: Mapping[str, Node]  # by package name, as this version compares names
    required: Sequence[RequiredPlugin]
    suggestion: Mapping[str, str | None]  # an allowlist that works
    has_third_party: bool  # it may admit another maker's plugin, which can provide any name


class LoadedProfile(NamedTuple):
    """A profile that ETLantic loads, with the pipelines that run under it."""

    values: Node
    version: releases.EtlanticVersion
    syntax: ProfileSyntax
    file: str  # where it is edited; for a template, the file that would replace it
    template: str  # the built-in template that it is, if any
    project_profiles: Sequence[str]
    uses: Sequence[AssetUse]
    bindings: Mapping[str, AssetBinding]  # only those in use
    secrets: Mapping[str, Node]  # the references of those assets
    registered: RegisteredNames
    allowlist: PluginAllowlist


def in_production_mode(values: Node) -> bool:
    return values.at("security_mode").text == "production"


# Facts from loading a profile.


class Refusal(Enum):
    """Why ETLantic refuses a profile whose shape is right."""

    SYMBOLIC_LINK = auto()
    CONFLICTING_BINDINGS = auto()
    MALFORMED_ADDRESS = auto()
    LOGIN_IN_ADDRESS = auto()
    CREDENTIAL_KEY = auto()
    CREDENTIAL_TEXT = auto()
    DEEP_METADATA = auto()


MAX_METADATA_DEPTH = 8


class EtlanticFault(Enum):
    """A fault that does not keep a profile from loading."""

    OUTSIDE_ROOTS = auto()  # `safe_io.approved_roots` does not cover an asset's file or folder
    MOVED_FUNCTION = auto()  # it is imported from `etlantic`, and now lives in `etlantic.profile`
    UNFILLED_MEMORY = auto()  # an asset is read from memory, where nothing puts any rows
    INVALID_SCHEME = auto()  # ETLantic takes such an address for memory
    ABSENT_SOURCE = auto()
    REPEATED_VALUE = auto()  # a key is given twice, with the same value
    SHADOWED_FILE = auto()  # a profile file loses to another definition of the same name


class LegacyBindings(NamedTuple):
    """The key `bindings`, in a version that refuses or deprecates it."""

    bindings: Node
    assets: Node
    release: Release
    refused: bool


class YamlProfile(NamedTuple):
    """A profile file in YAML, which ETLantic's command line does not read."""

    origin: Origin
    name: str


# Facts about a run.


class RunCommand(NamedTuple):
    """An `etlantic run` command."""

    target: Node | None
    profile: Node | None
    workspace: Node | None
    ephemeral: bool


# The details of a `Reference` or a `Need`. That of an asset is its `LoadedProfile`.


class ProfileFileReference(NamedTuple):
    """The detail of a profile that etlantic.toml names."""

    is_entry: bool  # otherwise it is `default_profile`


class TargetReference(NamedTuple):
    """The detail of a pipeline that a command names."""

    file: str | None  # the file that lacks the class; None if there is no such file


class AssetSecret(NamedTuple):
    """The detail of the variable behind an asset's secret."""

    asset: str
    near_miss: Origin | None  # a variable of a similar name that nothing reads


# The details of a `Computed`.


class UnknownPart(Enum):
    """A part of a project that only a run could tell."""

    PIPELINE = auto()
    ASSET_NAME = auto()
    ASSET_PROVIDER = auto()
    BINDINGS = auto()
    CONDITIONAL_ASSET = auto()  # it has no binding, and the pipeline may or may not use it
    ALLOWLIST = auto()
    OPTIONAL_PLUGINS = auto()  # they are unlisted, and only an optional dependency installs them
    UNDECLARED_PLUGIN = auto()  # the profile selects it, and no dependency file lists it
    SECURITY_MODE = auto()
    APPROVED_ROOTS = auto()
    WRITTEN_PROFILE = auto()
    PROFILE_OF_RUN = auto()
    TARGET_OF_RUN = auto()
