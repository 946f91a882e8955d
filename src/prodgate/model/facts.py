"""What a tool learns while it resolves a profile. Rules judge these; none is a finding by itself.

A fact is data, never a sentence. A `Need`, `Reference` or `Computed` may have a `detail`: a value
of one of the tool's own types. Then that tool's checks word it, and the shared rule leaves it alone.
"""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from prodgate.model.values import KeyPath, Node, Origin


class Release(NamedTuple):
    """The versions of a tool that a fact holds for, and whether the project is pinned to one of them."""

    versions: str
    pinned: bool


class Unreadable(NamedTuple):
    """A file or variable that does not parse, or is past a limit."""

    reason: str
    origin: Origin
    fix: str


class Duplicate(NamedTuple):
    """The second occurrence of a key."""

    name: str
    origin: Origin
    first: Origin | None = None


class Mismatch(NamedTuple):
    """A value that is not what the tool, or a team's schema (`policy`), expects."""

    origin: Origin
    expected: str
    fix: str = ""
    absent: bool = False
    policy: str = ""
    stops: bool = False
    release: Release | None = None
    replacement: str | None = None  # the allowed choice that is closest to the value


class UnknownKey(NamedTuple):
    """A key or variable that the tool does not know. `otherwise` is what to do if it is no misspelling."""

    name: str
    origin: Origin
    known: Collection[str]
    refused: bool = False
    fix: str = ""
    otherwise: str = "delete it"
    replacement: str | None = None  # the right name, if that is known for certain


class Cause(StrEnum):
    MISPLACED = "misplaced"
    OUTRANKED = "outranked"
    PROBABLE = "probable"


class Ignored(NamedTuple):
    """A setting or file that has no effect where it is."""

    what: str
    origin: Origin
    reason: str
    fix: str
    cause: Cause = Cause.MISPLACED


class Spelling(NamedTuple):
    """A spelling that belongs to another version of the tool."""

    written: str
    origin: Origin
    release: Release
    effect: str
    fix: str
    refused: bool


class Reference(NamedTuple):
    """A use of a name, and the names that are defined."""

    kind: str  # one noun, such as `profile` or `credential`
    name: str
    origin: Origin
    defined: Collection[str]
    fix: str = ""  # TEMPORARY
    stops: bool = True  # whether the tool stops if the name is not defined
    detail: object = None


class Setting(NamedTuple):
    """A value that the tool really uses. The tool types a `secret` as one, and cannot log in without a `required` one."""

    path: KeyPath
    node: Node
    secret: bool = False
    required: bool = False


class State(StrEnum):
    SET = "set"
    DECLARED = "declared"
    MISSING = "missing"


class Role(StrEnum):
    """How the project asks for something."""

    VALUE = "value"
    BINDING = "binding"  # by a name that must be bound to it
    VARIABLE = "variable"  # by naming the variable


class Need(NamedTuple):
    """Something that a run cannot do without, and the variables that would supply it."""

    name: str  # a key's dotted path, or a variable's name
    origin: Origin
    variables: tuple[str, ...]
    state: State
    fix: str = ""  # TEMPORARY
    role: Role = Role.VALUE  # TEMPORARY
    stops: bool = True  # whether the tool stops without it, also outside production
    release: Release | None = None
    detail: object = None


class SecretInConfig(NamedTuple):
    """A secret-typed value in a layer from which the tool refuses to take it."""

    name: str
    origin: Origin
    fix: str
    is_table: bool = False


class Computed(NamedTuple):
    """Something that cannot be known without running code."""

    name: str  # a key's dotted path, a name in the code, or a file
    origin: Origin
    fix: str = ""  # TEMPORARY
    essential: bool = False  # it is the profile itself, its pipelines or where they write
    detail: object = None


class Connection(NamedTuple):
    """A place that the profile reads or writes.

    `options` holds its settings by their last key. Connections that are equal in kind, address
    options and `namespace` write to the same tables; None means that this cannot be known.
    """

    name: str
    kind: Node
    options: Mapping[str, Node]
    writes: bool = True
    namespace: tuple[object, ...] | None = ()


class Plugin(NamedTuple):
    """A package that the allowlist must admit, in each of the versions that it reports."""

    name: str
    keys: tuple[str, ...]
    reason: str
    reports: Mapping[str, Release | None]
    working_pin: str | None
    release: Release | None = None


class Allowlist(NamedTuple):
    """The plugins that a profile trusts: pins by normalised package name."""

    origin: Origin
    pins: Mapping[str, Node]
    plugins: tuple[Plugin, ...]
    pin_required: Release | None
    needs_no_pin: Collection[str]
    fix_if_empty: str


# Any named tuple: one of those above, or one that a tool defines for its own checks.
Fact = tuple[object, ...]
