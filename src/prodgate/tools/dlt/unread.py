"""Explains the settings that nothing read: misplaced, misspelt, outranked, or simply not ours to judge."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from prodgate.files import Environment
from prodgate.model import Cause, KeyPath, Node, Origin, UnknownKey, Unread, closest, dotted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.lookup import VARIABLES, Lookup, Place, variable_name

_TOP_LEVEL = (*fields.SECTIONS, "destination", "sources", "pipelines")
_OURS = re.compile(rf"(?i)(?:dlt_+)?(?:{'|'.join(_TOP_LEVEL)}|destinations|source|credentials)_")
_MISNAMED = {"destinations": "destination", "staging": "destination", "source": "sources", "pipeline": "pipelines"}
_DRIVER_OPTIONS = re.compile(r"(?i)ssl\w*|encrypt|trust_?server_?certificate|application_name|options|charset")
# Keys that other programs use too, so that finding one in the wrong section proves nothing.
_COMMON_WORDS = frozenset({"version", "encoding", "delimiter", "compression", "progress", "api_key", "flavor"})
_Verdict = Unread | UnknownKey | None


class Stray(NamedTuple):
    """A value that nothing read. A variable's `path` is its name, split and in lower case."""

    path: KeyPath
    node: Node
    root: Node | None

    @property
    def is_variable(self) -> bool:
        return self.root is None

    def origin(self, depth: int) -> Origin:
        """The place of the table `depth` keys down, so that it is reported once."""
        return (self.root.at(*map(str, self.path[:depth])) if self.root else self.node).origin.of_name

    def name(self, depth: int) -> str:
        return str(self.node.origin.variable) if self.is_variable else dotted(self.path[:depth])

    def describe(self) -> str:
        where = "" if self.is_variable else f" ({self.node.origin.describe()})"
        return f"`{self.name(len(self.path))}`{where}"


@lru_cache(maxsize=16)
def variables_in_dlt_style(environment: Environment) -> list[str]:
    return [name for name in environment.variables if "__" in name.strip("_") or _OURS.match(name)]


def has_dlt_variable(environment: Environment) -> bool:
    parts = (name.split("__") for name in variables_in_dlt_style(environment))
    return any(len(p) > 1 and {"CREDENTIALS", *map(str.upper, _TOP_LEVEL)}.intersection(p[:2]) for p in parts)


def strays(lookup: Lookup, anchor: Origin) -> list[Stray]:
    found = []
    for index, layer in enumerate(lookup.layers):
        for path, node in layer.root.leaves():
            if path and node.value not in (None, {}) and lookup.is_untouched(Place(index, path)):
                found.append(Stray(path, node, layer.root))
    for name in variables_in_dlt_style(lookup.environment):
        if lookup.is_untouched(Place(VARIABLES, (name,))) and (variable := lookup.environment.get(name, anchor)):
            found.append(Stray(tuple(name.lower().split("__")), variable, None))
    return found


def outranked(lookup: Lookup, is_profiles_own: Callable[[Origin], bool]) -> Iterator[Unread]:
    for place, (loser, winner) in lookup.outranked.items():
        matters = place.layer == VARIABLES or is_profiles_own(loser.origin)
        if matters and place not in lookup.read and loser.plain() != winner.plain():
            reason = f"{winner.origin.describe()} outranks it"
            yield Unread(
                f"`{dotted(place.path)}`", loser.origin.of_name, reason, "delete one of the two", Cause.OUTRANKED
            )


@cache
def _homes() -> dict[str, str]:
    """The section in which each of dlt's own keys belongs."""
    sections = reversed([*fields.SECTIONS, "pipelines"])
    return {key: name for name in sections for key in fields.section(name)["properties"] if key not in _COMMON_WORDS}


class Judge(NamedTuple):
    """What is in use, against which a stray value is judged. `in_code` says whether the Python mentions a text."""

    lookup: Lookup
    pipelines: Collection[str]
    destinations: Mapping[str, str]
    sources: Mapping[str, Collection[str]]
    in_code: Callable[[str], bool]

    def verdict(self, stray: Stray) -> _Verdict:
        if stray.is_variable and (misspelt := self._misspelt_variable(stray)):
            return misspelt
        skip = int(stray.path[0] in self.pipelines and stray.path[0] not in _TOP_LEVEL and len(stray.path) > 2)
        path = tuple(map(str, stray.path[skip:]))
        if len(path) < 2 or self.in_code(stray.name(len(stray.path))):
            return None
        if path[0] == "destination":
            return self._in_destination(stray, path, skip)
        if path[0] == "sources":
            return self._in_sources(stray, path, skip)
        if path[0] == "pipelines":
            return self._in_pipelines(stray, path, skip)
        if path[0] in fields.SECTIONS:
            return self._in_section(stray, path, skip)
        return None if self.in_code(f"{path[0]}.") else self._outside(stray, path, skip)

    def _misspelt_variable(self, stray: Stray) -> Unread | None:
        name = stray.name(0)
        flat = re.sub(r"[\W_]+", "", name).upper().removeprefix("DLT")
        for search, keys in self.lookup.asked:
            for key in (key for key in keys if flat.endswith(key.replace("_", "").upper())):
                for right in map(variable_name, search.paths(key)):
                    if "__" in right and right != name and re.sub(r"[\W_]+", "", right) == flat:
                        reason = "dlt joins the upper-case keys with two underscores, and adds no prefix"
                        unread = Unread(f"`{name}`", stray.origin(0), reason, f"rename it to `{right}`")
                        return None if self.in_code(name) else unread
        return None

    def _misplaced(self, stray: Stray, depth: int, right: KeyPath) -> Unread:
        """`right` replaces the first `depth` keys."""
        if stray.is_variable:
            fix = f"rename it to `{variable_name((*right, *stray.path[depth:]))}`"
        elif depth < len(stray.path):
            fix = f"rename it to `[{dotted(right)}]`"
        else:
            fix = f"move it under `[{dotted(right[:-1])}]`" + (
                "" if right[-1] == stray.path[-1] else f" as `{right[-1]}`"
            )
        return Unread(f"`{stray.name(depth)}`", stray.origin(depth), "dlt does not look for it there", fix)

    def _unknown(self, stray: Stray, depth: int, known: Collection[str]) -> UnknownKey | None:
        key = str(stray.path[depth - 1])
        if self.in_code(f'"{key}"') or self.in_code(f"'{key}'"):
            return None
        if stray.is_variable:
            known = [variable_name((*stray.path[: depth - 1], other, *stray.path[depth:])) for other in known]
        return UnknownKey(stray.name(depth) if stray.is_variable else key, stray.origin(depth), known)

    def _in_section(self, stray: Stray, path: tuple[str, ...], skip: int) -> _Verdict:
        if path[1] == "data_writer" and len(path) > 2:
            path, skip = path[1:], skip + 1
        known = fields.section(path[0])["properties"]
        if skip and path == ("runtime", "log_level"):
            return self._misplaced(stray, len(stray.path), path)
        if path[1] in known or path[1] in ("schema", "destination", "sources") or path[0] == "providers":
            return None
        if home := _homes().get(path[1]):
            right = (path[0], home) if home == "data_writer" and path[0] in ("extract", "normalize") else (home,)
            return self._misplaced(stray, skip + 2, (*right, path[1]))
        return self._unknown(stray, skip + 2, known)

    def _in_pipelines(self, stray: Stray, path: tuple[str, ...], skip: int) -> _Verdict:
        known, name = fields.section("pipelines")["properties"], path[1]
        if len(path) == 2:
            return None if name in known else self._unknown(stray, skip + 2, known)
        if path[2] in known or (self.pipelines and name not in self.pipelines):
            return None
        if path[2] in ("destination", "staging") and len(path) == 3:
            return self._misplaced(stray, skip + 3, ("pipelines", name, f"{path[2]}_type"))
        if path[2] in _TOP_LEVEL:
            return self._misplaced(stray, skip + 3, (name, path[2]))
        if home := _homes().get(path[2]):
            return self._misplaced(stray, skip + 3, (name, home, path[2]))
        return self._unknown(stray, skip + 3, known)

    def _in_destination(self, stray: Stray, path: tuple[str, ...], skip: int) -> _Verdict:
        if path[1] not in self.destinations or len(path) < 3:
            return None
        known = fields.destinations()[self.destinations[path[1]]]["properties"]
        credentials = known["credentials"]["properties"]
        if path[2] == "credentials" and len(path) > 3 and path[3] not in credentials:
            if "query" in credentials and _DRIVER_OPTIONS.fullmatch(path[3]):
                return self._misplaced(stray, skip + 4, (*path[:3], "query", path[3]))
            if path[3] in known:
                return self._misplaced(stray, skip + 4, (*path[:2], path[3]))
            return self._unknown(stray, skip + 4, credentials)
        if path[2] in known or path[2] in ("destination_type", "capabilities"):
            return None
        if path[2] in credentials:
            return self._misplaced(stray, skip + 3, (*path[:2], "credentials", path[2]))
        return self._unknown(stray, skip + 3, [*known, "destination_type"])

    def _in_sources(self, stray: Stray, path: tuple[str, ...], skip: int) -> _Verdict:
        """A project's own code reads keys here in many ways, so only a near miss of an argument is reported."""
        arguments = self.sources.get(path[1], ())
        if len(path) > 2 and path[-1] not in arguments and closest(path[-1], arguments, cutoff=0.85):
            return None if self.in_code(path[-1]) else self._unknown(stray, len(stray.path), arguments)
        return None

    def _outside(self, stray: Stray, path: tuple[str, ...], skip: int) -> _Verdict:
        head, rest = path[0], path[1:]
        is_destination = rest[0] in self.destinations or rest[0] in fields.destinations()
        if head == "pipeline" and rest[-1] in fields.section("pipelines")["properties"]:
            return self._misplaced(stray, skip + 1, ("pipelines",))
        if (
            head == "destinations"
            or (head == "staging" and is_destination)
            or (head == "source" and rest[0] in self.sources)
        ):
            return self._misplaced(stray, skip + min(2, len(rest)), (_MISNAMED[head], *rest[:-1][:1]))
        if head in self.destinations and rest[0] in fields.destinations()[self.destinations[head]]["properties"]:
            return self._misplaced(stray, skip + 1, ("destination", head))
        if rest[0] in self.sources.get(head, ()) and head not in self.pipelines:
            return self._misplaced(stray, skip + 1, ("sources", head))
        if head not in self.pipelines and closest(head, _TOP_LEVEL, cutoff=0.85):
            return self._unknown(stray, skip + 1, _TOP_LEVEL)
        return None


def probably_meant(stray: Stray, what: str) -> Unread:
    depth = max(1, min(len(stray.path) - 1, 3))
    reason = f"dlt does not look there for {what}"
    return Unread(f"`{stray.name(depth)}`", stray.origin(depth), reason, "move or rename it", Cause.PROBABLE)
