"""dlt's lookup order, written once. It also remembers what was read, and so what never was."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from prodgate.model import KeyPath, Node, Origin
from prodgate.workspace import Environment

Keys = tuple[str, ...]
VARIABLES = -1


class Layer(NamedTuple):
    """One provider: its files, merged."""

    root: Node
    holds_secrets: bool


class Place(NamedTuple):
    """A key in a layer, by the layer's index; or a variable, as `VARIABLES` and its name."""

    layer: int
    path: KeyPath


class Search(NamedTuple):
    """Where dlt looks for a key: in these sections, first under each pipeline name and then without."""

    sections: tuple[Keys, ...]
    affects: Origin
    pipelines: Keys = ()
    preferred: int = 0

    @property
    def best(self) -> Keys:
        """The section that help recommends."""
        return self.sections[self.preferred]

    @classmethod
    def narrowing(cls, section: Keys, affects: Origin, pipelines: Keys = ()) -> "Search":
        """A section, then each shorter one down to the bare key."""
        return cls(
            tuple(section[:length] for length in range(len(section), -1, -1)), affects, pipelines
        )

    def inside(self, table: str) -> "Search":
        return self._replace(sections=tuple((*section, table) for section in self.sections))

    def rounds(self, key: str) -> Iterator[list[Keys]]:
        for prefix in (*((name,) for name in self.pipelines), ()):
            yield [(*prefix, *section, key) for section in self.sections]

    def paths(self, key: str) -> list[Keys]:
        return [path for paths in self.rounds(key) for path in paths]


class Hit(NamedTuple):
    place: Place
    node: Node
    holds_secrets: bool


def variable_name(path: KeyPath) -> str:
    return "__".join(map(str, path)).upper()


def _ending(name: str) -> str:
    return name.rpartition("__")[2].strip("_").lower()


@lru_cache(maxsize=16)
def _endings(environment: Environment) -> frozenset[str]:
    return frozenset(map(_ending, environment.variables))


@lru_cache(maxsize=16)
def _beginnings(environment: Environment) -> frozenset[str]:
    return frozenset(
        name[: match.start()]
        for name in environment.variables
        for match in re.finditer("(?=__)", name)
    )


def _keys(node: Node) -> Iterator[str]:
    for key, child in node.table.items():
        yield key
        yield from _keys(child)


class Lookup:
    def __init__(self, layers: Sequence[Layer], environment: Environment) -> None:
        self.layers, self.environment = layers, environment
        self.read: set[Place] = set()
        self.outranked: dict[Place, tuple[Node, Node]] = {}
        self.asked: list[tuple[Search, Sequence[str]]] = []
        # Most fields are set nowhere; knowing every last key answers those at once.
        self._keys, self._endings = (
            [set(_keys(layer.root)) for layer in layers],
            _endings(environment),
        )
        self.last_keys = self._endings.union(*self._keys)

    def hits(self, key: str, search: Search) -> list[Hit]:
        """Every value that dlt could find, strongest first: by pipeline prefix, then provider, then section."""
        return [
            hit for paths in search.rounds(key) for hit in self._hits(key, paths, search.affects)
        ]

    def _hits(self, key: str, paths: Sequence[Keys], affects: Origin) -> Iterator[Hit]:
        for name in map(variable_name, paths) if _ending(key) in self._endings else ():
            if node := self.environment.get(name, affects):
                yield Hit(Place(VARIABLES, (name,)), node, True)
        for index, (root, holds_secrets) in enumerate(self.layers):
            for path in paths if key in self._keys[index] else ():
                if (node := root.get(*path)) and node.value is not None:
                    yield Hit(Place(index, path), node, holds_secrets)

    def take(self, hits: Sequence[Hit], given: Node | None = None) -> Node | None:
        """The value that wins, with what it overrode. One `given` in code beats them all."""
        nodes = [*([given] if given else []), *(hit.node for hit in hits)]
        if not nodes:
            return None
        for hit in hits:
            if hit.node is nodes[0] or nodes[0].unseen:
                self.read.add(hit.place)
            else:
                self.outranked.setdefault(hit.place, (hit.node, nodes[0]))
        winner = nodes[0]
        for weaker in nodes[1:]:
            winner = winner.overriding(weaker)
        return winner

    def is_untouched(self, place: Place) -> bool:
        tables = (
            Place(place.layer, place.path[:length]) for length in range(1, len(place.path) + 1)
        )
        return not any(table in self.read or table in self.outranked for table in tables)

    def table(self, path: Keys) -> Node | None:
        """The strongest layer's table at exactly this path."""
        tables = (layer.root.get(*path) for layer in self.layers)
        return next((node for node in tables if node and isinstance(node.value, dict)), None)

    def has_prefix(self, name: str) -> bool:
        return name in self.last_keys or name.upper() in _beginnings(self.environment)

    def names_under(self, section: str) -> list[str]:
        """The tables of a section, in files and in variables."""
        in_files = (
            k for layer in self.layers for k, v in layer.root.at(section).table.items() if v.table
        )
        parts = (name.lower().split("__") for name in self.environment.variables if "__" in name)
        return list(
            dict.fromkeys([*in_files, *(p[1] for p in parts if len(p) > 2 and p[0] == section)])
        )

    def possible_pipelines(self) -> Keys:
        """The prefixes that a pipeline whose name is computed may have."""
        inner = ("destination", "sources")
        tops = (item for layer in self.layers for item in layer.root.table.items())
        in_files = (key for key, node in tops if any(name in node.table for name in inner))
        parts = (name.lower().split("__") for name in self.environment.variables if "__" in name)
        return tuple(dict.fromkeys([*in_files, *(p[0] for p in parts if p[1] in inner)]))
