"""What one step of the resolver tells later steps. Rules never see these."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from prodgate.model import Node, Origin
from prodgate.tools.dlt.code.usage import KeyRead
from prodgate.tools.dlt.facts import Keys, NeededValue, Uncertainty
from prodgate.tools.dlt.providers.lookup import Hit
from prodgate.tools.dlt.providers.search import Search


class SoughtKeys(NamedTuple):
    """Keys that dlt looks for, whether or not it finds them."""

    search: Search
    keys: Collection[str]  # for a table of dlt's own, with the schema of each
    found: Mapping[str, Node] = MappingProxyType({})


class Contest(NamedTuple):
    """The values that were found for one key, and the one that dlt takes."""

    hits: Sequence[Hit]
    winner: Node


class OpenTable(NamedTuple):
    """The table of something whose fields are not known, so that any key in it may be read."""

    path: Keys


class DestinationName(NamedTuple):
    """A destination in use."""

    name: str
    kind: str  # empty unless it is a built-in type


class LoadRoute(NamedTuple):
    """How a pipeline's files get to its destination."""

    destination: str  # its type
    file_format: Node  # the one that code asks for


class SourceSection(NamedTuple):
    """A table under `sources`, and the arguments that dlt looks for in it."""

    name: str
    arguments: Collection[str]


class Sharing(Enum):
    """What `show` does with a second table at one path."""

    NUMBER = auto()  # if its values differ, it is shown under a numbered name
    KEEP_FIRST = auto()
    KEEP_LAST = auto()


class ReceivedValues(NamedTuple):
    """The values that a pipeline, destination or source really gets, for `show`."""

    path: Keys
    table: Mapping[str, Node]
    origin: Origin
    sharing: Sharing = Sharing.KEEP_FIRST


class RequiredKeys(NamedTuple):
    """Keys that something cannot do without. `value.keys` are those that were not found."""

    value: NeededValue
    origin: Origin
    search: Search
    found: Sequence[Node] = ()
    whole_search: Search | None = None  # for one string that could replace them all
    doubt: Uncertainty | None = None
    through: str | None = None  # an unset variable by which code would pass them

    def met_by(self, node: Node | None) -> "RequiredKeys":
        """The same requirement of one key, once the search for it has ended."""
        if node is None:
            return self
        return self._replace(value=self.value._replace(keys=[]), found=[node])


class OptionalRead(NamedTuple):
    """A key that reached code reads with `get`."""

    path: Keys
    read: KeyRead
    is_set: bool


RECORD_TYPES = (
    SoughtKeys,
    Contest,
    OpenTable,
    DestinationName,
    LoadRoute,
    SourceSection,
    ReceivedValues,
    RequiredKeys,
    OptionalRead,
)
