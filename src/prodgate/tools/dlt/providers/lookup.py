"""dlt's providers, and the order in which it asks them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.model import Node, Origin
from prodgate.tools.dlt.facts import Keys, variable_name
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.providers.variable_index import SECTIONS_OF_A_PIPELINE, index_of, last_key
from prodgate.workspace import Environment

ENVIRONMENT = -1  # stands for the index of a file provider


class FileProvider(NamedTuple):
    """The merged files of one provider: secrets, config or dlt.yml."""

    root: Node
    holds_secrets: bool


class KeyAddress(NamedTuple):
    """A key of a file provider, or a variable: `ENVIRONMENT` and a path of just its name."""

    provider: int
    path: Keys


class Hit(NamedTuple):
    """A value that a search finds."""

    address: KeyAddress
    node: Node
    holds_secrets: bool

    @property
    def is_table(self) -> bool:
        return isinstance(self.node.value, dict)


class Providers:
    """The variables and the files that dlt reads, strongest first."""

    def __init__(self, environment: Environment, files: Sequence[FileProvider]) -> None:
        self.environment = environment
        self.files = files
        # Most fields are set nowhere. An index of the last keys answers those at once.
        self._file_keys = [set(_keys_below(provider.root)) for provider in files]
        self._all_file_keys = set[str]().union(*self._file_keys)
        self._variables = index_of(environment)

    def may_have(self, key: str) -> bool:
        """Whether any path ends in a key."""
        return key in self._all_file_keys or key in self._variables.endings

    def hits(self, key: str, search: Search) -> list[Hit]:
        """Every value that dlt could find, strongest first."""
        hits: list[Hit] = []
        for paths in search.rounds(key):
            if last_key(key) in self._variables.endings:
                hits += self._in_variables(paths, search.affects)
            hits += self._in_files(key, paths)
        return hits

    def _in_variables(self, paths: Sequence[Keys], affects: Origin) -> Iterator[Hit]:
        for path in paths:
            name = variable_name(path)
            node = self.environment.get(name, affects)
            if node:
                yield Hit(KeyAddress(ENVIRONMENT, (name,)), node, holds_secrets=True)

    def _in_files(self, key: str, paths: Sequence[Keys]) -> Iterator[Hit]:
        for index, provider in enumerate(self.files):
            if key not in self._file_keys[index]:
                continue
            for path in paths:
                node = provider.root.get(*path)
                if node and node.value is not None:
                    yield Hit(KeyAddress(index, path), node, provider.holds_secrets)

    def table(self, path: Keys) -> Node | None:
        """The strongest provider's table at exactly this path."""
        for provider in self.files:
            node = provider.root.get(*path)
            if node and isinstance(node.value, dict):
                return node
        return None

    def has_variable_below(self, path: Keys) -> bool:
        return variable_name(path) in self._variables.prefixes

    def has_settings_of(self, pipeline: str) -> bool:
        """Whether any key may have a pipeline's name in front."""
        return pipeline in self._all_file_keys or self.has_variable_below((pipeline,))

    def names_under(self, section: str) -> list[str]:
        """The names of the tables in a section, in files and in variables."""
        names = []
        for provider in self.files:
            names += [name for name, node in provider.root.at(section).table.items() if node.table]
        names += self._variables.tables.get(section, ())
        return list(dict.fromkeys(names))

    @cached_property
    def possible_pipelines(self) -> Keys:
        """The names that a pipeline whose name is computed may have."""
        names = []
        for provider in self.files:
            for name, node in provider.root.table.items():
                if any(section in node.table for section in SECTIONS_OF_A_PIPELINE):
                    names.append(name)
        names += self._variables.pipelines
        return tuple(dict.fromkeys(names))


def _keys_below(node: Node) -> Iterator[str]:
    for key, child in node.table.items():
        yield key
        yield from _keys_below(child)
