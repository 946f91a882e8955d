"""dlt's providers, and the order in which it asks them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.model import Node, Origin
from prodgate.tools.dlt.facts import Keys, variable_name
from prodgate.tools.dlt.providers.file_index import FileIndex
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.providers.variable_index import index_of, last_key
from prodgate.workspace import Environment

ENVIRONMENT = -1  # stands for the index of a file provider


class FileProvider(NamedTuple):
    """The merged files of one provider: secrets, config or dlt.yml."""

    content: FileIndex
    holds_secrets: bool

    @property
    def root(self) -> Node:
        return self.content.root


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
        self._file_keys = [provider.content.keys for provider in files if provider.content.keys]
        self._variables = index_of(environment)

    def may_have(self, key: str) -> bool:
        """Whether any path ends in a key. Most fields are set nowhere, and need no search."""
        return key in self._variables.endings or self._is_in_a_file(key)

    def _is_in_a_file(self, key: str) -> bool:
        for keys in self._file_keys:
            if key in keys:
                return True
        return False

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
            if key not in provider.content.keys:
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
        return self._is_in_a_file(pipeline) or self.has_variable_below((pipeline,))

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
            names += provider.content.pipelines
        names += self._variables.pipelines
        return tuple(dict.fromkeys(names))
