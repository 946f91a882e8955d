"""What the evaluation of a template finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from prodgate.analysis.jinja.template import Position
from prodgate.analysis.jinja.values import concatenate
from prodgate.model import Origin


class Argument(NamedTuple):
    """One argument of a call."""

    keyword: str | None
    value: Any
    position: Position
    is_unpacked: bool = False  # it is `*args` or `**kwargs`, which may give any parameter


class Call(NamedTuple):
    """A call of one of the tool's functions. It is `certain` outside every unknown branch."""

    name: str
    arguments: Sequence[Argument]
    position: Position
    certain: bool

    def argument(self, index: int, keyword: str | None = None) -> Argument | None:
        """The argument that is given at an index, or else by its keyword."""
        if index < len(self.arguments) and self.arguments[index].keyword is None:
            return self.arguments[index]
        for argument in self.arguments:
            if keyword is not None and argument.keyword == keyword:
                return argument
        return None


class NameKind(Enum):
    VARIABLE = auto()
    KEY = auto()  # a key of a dictionary; the name is its dotted path
    IMPORT = auto()
    FILTER = auto()


class UndefinedName(NamedTuple):
    """A name that is not defined. As a value, it is a fault only once something uses it."""

    kind: NameKind
    name: str
    position: Position
    defined: Collection[str]

    @property
    def origin(self) -> Origin:
        return self.position.origin_of(self.name.rpartition(".")[2])


class InvalidTemplate(NamedTuple):
    """A template with a syntax error, or one that is nested too deeply to follow."""

    origin: Origin
    too_deep: bool = False


class Include(NamedTuple):
    """A file that a template includes, imports or extends, and that could not be loaded."""

    name: str | None  # None if the name is not known
    origin: Origin
    optional: bool


class NameComparison(NamedTuple):
    """A comparison of a name with a literal text, or with a member of a literal list."""

    text: str
    position: Position


@dataclass
class Evaluation:
    """What a template would print, call and fail on."""

    output: list[Any] = field(default_factory=list)  # the printed values, in order
    calls: list[Call] = field(default_factory=list)
    other_calls: list[Call] = field(default_factory=list)  # of dotted names that nothing defines
    undefined: list[UndefinedName] = field(default_factory=list)
    invalid: list[InvalidTemplate] = field(default_factory=list)
    failed_includes: list[Include] = field(default_factory=list)
    names_read: set[str] = field(default_factory=set)
    printed_as_none: set[str] = field(default_factory=set)

    @property
    def text(self) -> str | None:
        """The rendered text, if it is known."""
        text = concatenate(*self.output)
        if isinstance(text, str):
            return text
        return None

    @property
    def fault_count(self) -> int:
        return len(self.undefined) + len(self.invalid) + len(self.failed_includes)
