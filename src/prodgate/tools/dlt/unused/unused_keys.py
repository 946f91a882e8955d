"""Finds the values that nothing read, and those that another value outranked."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from prodgate.model import Facts, Fault, Node, Origin, dotted
from prodgate.tools.dlt.facts import DltFault, Keys, Misplacement, WrittenKey
from prodgate.tools.dlt.providers.file_index import FileIndex, Leaf, leaves_of
from prodgate.tools.dlt.providers.lookup import ENVIRONMENT, KeyAddress, Providers
from prodgate.tools.dlt.providers.variable_index import index_of
from prodgate.tools.dlt.resolve.records import Contest, OpenTable, SoughtKeys
from prodgate.workspace import Environment, is_yaml


class UnusedKey(NamedTuple):
    """A value in a file, or a variable, that no lookup found."""

    path: Keys  # for a variable, the parts of its name in lower case
    node: Node
    root: Node | None = None  # the top of its provider; None for a variable
    unopened: Misplacement | None = None  # set if dlt does not open its file

    @property
    def variable(self) -> str | None:
        if self.root:
            return None
        return self.node.origin.variable

    @property
    def name(self) -> str:
        return self.variable or dotted(self.path)

    def written(self, depth: int) -> WrittenKey:
        """The table that lies `depth` keys down on its path, so that a table is reported once."""
        if self.root is None:
            return WrittenKey(self.path, self.node.origin.of_name, self.variable)
        path = self.path[:depth]
        source = self.node.origin.source
        return WrittenKey(
            path,
            self.root.at(*path).origin.of_name,
            is_table=depth < len(self.path),
            in_project_file=source is not None and is_yaml(source.path),
        )


def keys_of_file(root: Node) -> Iterator[UnusedKey]:
    for path, node in leaves_of(root):
        yield UnusedKey(path, node, root)


def keys_of_variables(
    environment: Environment, affects: Origin, owners: Collection[str] = ()
) -> Iterator[UnusedKey]:
    for name in index_of(environment).in_dlt_style(owners):
        node = environment.get(name, affects)
        if node:
            node = node._replace(origin=node.origin._replace(variable=name))
            yield UnusedKey(tuple(name.lower().split("__")), node)


def find_unused_keys(
    providers: Providers,
    owners: Collection[str],
    found: set[KeyAddress],
    affects: Origin,
    leaves_to_examine: Callable[[FileIndex], Iterable[Leaf]],
) -> list[UnusedKey]:
    """The values that are not among those `found`, and not inside a table that is."""
    unused = []
    for index, provider in enumerate(providers.files):
        for path, node in leaves_to_examine(provider.content):
            lengths = range(1, len(path) + 1)
            if found.isdisjoint(KeyAddress(index, path[:length]) for length in lengths):
                unused.append(UnusedKey(path, node, provider.root))
    for key in keys_of_variables(providers.environment, affects, owners):
        if KeyAddress(ENVIRONMENT, (key.name,)) not in found:
            unused.append(key)
    return unused


def table_names(records: Facts) -> set[str]:
    """The name of every pipeline and table that a search goes through."""
    names: set[str] = set()
    for sought in records(SoughtKeys):
        names.update(sought.search.pipelines, *sought.search.sections)
    for table in records(OpenTable):
        names.update(table.path)
    return {name.lower() for name in names}


def find_outranked(contests: Iterable[Contest], profile: str) -> Iterator[Fault]:
    """The values that always lose, although they are meant to win."""
    winners = set()
    losers: dict[KeyAddress, tuple[Node, Node]] = {}
    for hits, winner in contests:
        for hit in hits:
            if hit.node is winner or winner.unseen:
                winners.add(hit.address)
            else:
                losers.setdefault(hit.address, (hit.node, winner))

    for address, (loser, winner) in losers.items():
        if address in winners or loser.to_python() == winner.to_python():
            continue
        origin = loser.origin
        if address.provider == ENVIRONMENT:
            # A bare name, such as `USER`, serves other programs.
            is_meant_to_win = "__" in address.path[0]
        else:
            is_in_its_file = posixpath.basename(origin.path).startswith(f"{profile}.")
            is_meant_to_win = is_in_its_file or origin.key[:2] == ("profiles", profile)
        if is_meant_to_win:
            names = [dotted(address.path), winner.origin.describe()]
            yield Fault(DltFault.OUTRANKED_VALUE, origin.of_name, names, related=winner.origin)
