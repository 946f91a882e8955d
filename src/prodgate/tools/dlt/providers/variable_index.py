"""An index of the names of an environment's variables. Many projects may share one."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from prodgate.tools.dlt import fields
from prodgate.workspace import Environment

SECTIONS_OF_A_PIPELINE = ("destination", "sources")

_FIRST_WORDS = (*fields.TOP_LEVEL, "destinations", "source", "credentials")
_STARTS_LIKE_DLT = re.compile(rf"(?i)(?:dlt_+)?(?:{'|'.join(_FIRST_WORDS)})_")
# Developers export `RUNTIME__*` once for all their projects, so it says nothing about this one.
_SECTIONS_OF_A_PROJECT = {"CREDENTIALS", *map(str.upper, fields.TOP_LEVEL)} - {"RUNTIME"}
# A list of variables that is longer than this is shared by many projects.
_MOST_OF_ONE_PROJECT = 300


class VariableIndex:
    """The names of the variables, by the parts that dlt's lookup needs."""

    def __init__(self, names: Iterable[str]) -> None:
        self.endings: set[str] = set()  # the last key of each name, in lower case
        self.prefixes: set[str] = set()  # each start of a name that two underscores follow
        self.tables: dict[str, list[str]] = {}  # the names of the tables under each section
        self.pipelines: list[str] = []  # the names that stand in front of a section
        self.has_project_settings = False
        self._in_dlt_style: list[str] = []
        self._by_owner: dict[str, list[str]] = {}
        for name in names:
            self._add(name)

    def _add(self, name: str) -> None:
        self.endings.add(last_key(name))
        if "__" not in name.strip("_") and not _STARTS_LIKE_DLT.match(name):
            return
        for separator in re.finditer("(?=__)", name):
            self.prefixes.add(name[: separator.start()])
        if _SECTIONS_OF_A_PROJECT.intersection(name.split("__")[:2]):
            self.has_project_settings = True

        first, *rest = name.lower().split("__")
        owner = ""
        if rest and rest[0] in SECTIONS_OF_A_PIPELINE:
            self.pipelines.append(first)
        if rest and first not in fields.TOP_LEVEL:
            owner = first
        elif len(rest) > 1:
            self.tables.setdefault(first, []).append(rest[0])
            owner = rest[0]
        self._in_dlt_style.append(name)
        self._by_owner.setdefault(owner, []).append(name)

    def in_dlt_style(self, owners: Collection[str]) -> list[str]:
        """The names that look like dlt's.

        Of a long list, it gives only those for a pipeline, source or destination among `owners`.
        """
        if len(self._in_dlt_style) <= _MOST_OF_ONE_PROJECT:
            return self._in_dlt_style
        names: list[str] = []
        for owner in sorted({"", *owners}):
            names += self._by_owner.get(owner, ())
        return names


def index_of(environment: Environment) -> VariableIndex:
    return environment.cached(VariableIndex, lambda: _index_of_names(tuple(environment.variables)))


@lru_cache(maxsize=8)
def _index_of_names(names: tuple[str, ...]) -> VariableIndex:
    """The jobs of one workflow often get the same variables."""
    return VariableIndex(names)


def last_key(name: str) -> str:
    return name.rpartition("__")[2].strip("_").lower()
