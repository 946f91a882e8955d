"""The values that nothing read, and those that another value outranked."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from prodgate.model import Cause, Ignored, Node, Origin, dotted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.providers.lookup import VARIABLES, Keys, Lookup, Place, variable_name
from prodgate.workspace import Environment, is_yaml

_LOOKS_OURS = re.compile(
    rf"(?i)(?:dlt_+)?(?:{'|'.join(fields.TOP_LEVEL)}|destinations|source|credentials)_"
)


class UnusedKey(NamedTuple):
    """A value under `root`; or a variable, whose `path` is its name, split and in lower case.

    `unopened` says what to do if it lies in a file that dlt does not open.
    """

    path: Keys
    node: Node
    root: Node | None = None
    unopened: str = ""

    @property
    def is_variable(self) -> bool:
        return self.root is None

    def origin(self, depth: int) -> Origin:
        """The place of the table `depth` keys down, so that it is reported once."""
        return (self.root.at(*self.path[:depth]) if self.root else self.node).origin.of_name

    def name(self, depth: int | None = None) -> str:
        return (
            str(self.node.origin.variable) if self.is_variable else self._spelt(self.path[:depth])
        )

    def describe(self) -> str:
        where = "" if self.node.origin.from_shell else f" ({self.node.origin.describe()})"
        return f"`{self.name()}`{where}"

    def how_to_move(self, depth: int, right: Keys) -> str:
        """What to type so that `right` replaces the first `depth` keys."""
        if self.is_variable:
            return f"rename it to `{variable_name((*right, *self.path[depth:]))}`"
        if self._is_yaml or (len(right) < 2 and depth == len(self.path)):
            return f"move it to `{self._spelt(right)}`"
        if depth < len(self.path):
            return f"rename it to `[{fields.toml_path(right)}]`"
        renamed = "" if right[-1] == self.path[-1] else f" as `{right[-1]}`"
        return f"move it under `[{fields.toml_path(right[:-1])}]`{renamed}"

    @property
    def _is_yaml(self) -> bool:
        source = self.node.origin.source
        return source is not None and is_yaml(source.path)

    def _spelt(self, path: Keys) -> str:
        return dotted(
            ("destinations", *path[1:]) if self._is_yaml and path[0] == "destination" else path
        )


@lru_cache(maxsize=16)
def _in_dlt_style(environment: Environment) -> list[str]:
    return [
        name for name in environment.variables if "__" in name.strip("_") or _LOOKS_OURS.match(name)
    ]


def has_dlt_variable(environment: Environment) -> bool:
    """Developers export `RUNTIME__*` once for all their projects, so it says nothing about this one."""
    sections = {"CREDENTIALS", *map(str.upper, fields.TOP_LEVEL)} - {"RUNTIME"}
    return any(sections.intersection(name.split("__")[:2]) for name in _in_dlt_style(environment))


def values_under(root: Node) -> Iterator[UnusedKey]:
    for path, node in root.leaves():
        if path and node.value not in (None, {}):
            yield UnusedKey(tuple(map(str, path)), node, root)


def variables_of(environment: Environment, anchor: Origin) -> Iterator[UnusedKey]:
    for name in _in_dlt_style(environment):
        yield UnusedKey(
            tuple(name.lower().split("__")), environment.get(name, anchor) or Node(None)
        )


def find_strays(lookup: Lookup, anchor: Origin) -> list[UnusedKey]:
    in_files = [
        stray
        for index, layer in enumerate(lookup.layers)
        for stray in values_under(layer.root)
        if lookup.is_untouched(Place(index, stray.path))
    ]
    variables = variables_of(lookup.environment, anchor)
    return [
        *in_files,
        *(stray for stray in variables if lookup.is_untouched(Place(VARIABLES, (stray.name(),)))),
    ]


def outranked(lookup: Lookup, is_profiles_own: Callable[[Origin], bool]) -> Iterator[Ignored]:
    """Only a variable or the profile's own file is meant to win. A bare name, such as `USER`, serves other programs."""
    for place, (loser, winner) in lookup.outranked.items():
        name = dotted(place.path)
        meant_to_win = "__" in name if place.layer == VARIABLES else is_profiles_own(loser.origin)
        if meant_to_win and place not in lookup.read and loser.to_python() != winner.to_python():
            reason = f"{winner.origin.describe()} outranks it"
            yield Ignored(
                f"`{name}`", loser.origin.of_name, reason, "delete one of the two", Cause.OUTRANKED
            )
