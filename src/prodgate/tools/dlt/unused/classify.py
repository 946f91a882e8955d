"""Says whether a stray value is misplaced, misspelt, or simply not dlt's."""

import re
from collections.abc import Collection, Mapping
from functools import cache, cached_property

from prodgate.model import Ignored, UnknownKey, closest
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.flow import Flow
from prodgate.tools.dlt.providers.lookup import Keys, Lookup, variable_name
from prodgate.tools.dlt.resolve.destination_types import DestinationTypes
from prodgate.tools.dlt.unused.near_misses import squashed
from prodgate.tools.dlt.unused.unused_keys import UnusedKey

Verdict = Ignored | UnknownKey | None

_DRIVER_OPTIONS = re.compile(
    r"(?i)ssl\w*|encrypt|trust_?server_?certificate|application_name|options|charset"
)
# Keys that other programs use too, so that finding one in the wrong section proves nothing.
_COMMON_WORDS = frozenset({
    *("api_base_url", "api_key", "auth_token", "invite_code", "organization_id", "run_id", "workspace_id"),
    *("compression", "delimiter", "encoding", "flavor", "progress", "quoting", "version"),
})  # fmt: skip
_WITHOUT_BARE_KEYS = ("runtime", "data_writer", "schema", "providers")
_VERY_CLOSE = 0.85


class InUse:
    """The names in use, with each destination's type and each source's arguments, and the code that uses them."""

    def __init__(
        self,
        lookup: Lookup,
        pipelines: Collection[str],
        types: DestinationTypes,
        sources: Mapping[str, Collection[str]],
        flow: Flow,
    ) -> None:
        self.lookup, self.flow = lookup, flow
        self.pipelines, self.sources = pipelines, sources
        self.types, self.destinations = types, types.known

    @cached_property
    def tables_in_code(self) -> set[str]:
        """The first keys of the dotted paths that the code has as strings."""
        return {text.partition(".")[0] for text in self.flow.texts if "." in text}

    @cached_property
    def reads_files(self) -> bool:
        """Code that opens the TOML files itself may keep any table of its own in them."""
        return any(
            text.rpartition("/")[2] in ("config.toml", "secrets.toml") for text in self.flow.texts
        )


def verdict(stray: UnusedKey, used: InUse) -> Verdict:
    """A key that the code has as a string may be read in a way that is not followed."""
    if stray.name() in used.flow.texts:
        return None
    return (_misspelt_variable(stray, used.lookup) if stray.is_variable else None) or _Case(
        stray, used
    ).verdict()


def _misspelt_variable(stray: UnusedKey, lookup: Lookup) -> Ignored | None:
    name = stray.name()
    flat = squashed(name).removeprefix("dlt")
    for search, keys in lookup.asked:
        paths = (
            path
            for key in keys
            if flat.endswith(key.replace("_", "").lower())
            for path in search.paths(key)
        )
        for right in (
            variable_name(path) for path in paths if len(path) > 1 and squashed(*path) == flat
        ):
            if right != name:
                reason = "dlt joins the upper-case keys with two underscores, and adds no prefix"
                return Ignored(f"`{name}`", stray.origin(0), reason, f"rename it to `{right}`")
    return None


@cache
def _homes() -> dict[str, str]:
    """The section in which each of dlt's own keys belongs; the last one named, if several have it."""
    sections = [*fields.SECTIONS, "pipelines"]
    return {key: name for name in sections for key in _keys(name) if key not in _COMMON_WORDS}


def _keys(section: str) -> Collection[str]:
    keys: Collection[str] = fields.section(section)["properties"]
    return keys


class _Case:
    """One stray value. `keys` is its path after the pipeline's name, if it has that `prefix`."""

    def __init__(self, stray: UnusedKey, used: InUse) -> None:
        self.stray, self.used = stray, used
        head = stray.path[0]
        self.prefix = (
            (head,)
            if head in used.pipelines and head not in fields.TOP_LEVEL and stray.path[1:]
            else ()
        )
        self.keys = stray.path[len(self.prefix) :]

    def verdict(self) -> Verdict:
        head = self.keys[0]
        if len(self.keys) == 1:
            return None if self.used.reads_files else self._bare(head)
        if head in fields.SECTIONS:
            return self._in_section(2 if self.keys[1] == "data_writer" and self.keys[2:] else 1)
        judges = {
            "destination": self._in_destination,
            "sources": self._in_sources,
            "pipelines": self._in_pipelines,
        }
        if head in judges:
            return judges[head](*self.keys[1:])
        return (
            None
            if self.used.reads_files or head in self.used.tables_in_code
            else self._outside(head, self.keys[1])
        )

    def _misplaced(self, depth: int, *right: str, keep_prefix: bool = True) -> Ignored:
        """`right` replaces the first `depth` keys."""
        stray, depth = self.stray, depth + len(self.prefix)
        fix = stray.how_to_move(depth, (*self.prefix, *right) if keep_prefix else right)
        return Ignored(
            f"`{stray.name(depth)}`", stray.origin(depth), "dlt does not look for it there", fix
        )

    def _unknown(self, depth: int, known: Collection[str]) -> UnknownKey | None:
        stray, key, depth = self.stray, self.keys[depth - 1], depth + len(self.prefix)
        if key in self.used.flow.texts:
            return None
        if stray.is_variable:
            names = [
                variable_name((*stray.path[: depth - 1], other, *stray.path[depth:]))
                for other in known
            ]
            return UnknownKey(stray.name(), stray.origin(depth), names)
        return UnknownKey(key, stray.origin(depth), known)

    def _if_misspelt(self, depth: int, known: Collection[str]) -> UnknownKey | None:
        key = self.keys[depth - 1]
        return (
            self._unknown(depth, known)
            if key not in known and closest(key, known, _VERY_CLOSE)
            else None
        )

    def _bare(self, key: str) -> Verdict:
        if (home := _homes().get(key)) in _WITHOUT_BARE_KEYS:
            return self._misplaced(1, home, key, keep_prefix=home != "runtime")
        return self._if_misspelt(1, _keys("pipelines"))

    def _in_section(self, depth: int) -> Verdict:
        section, key = self.keys[depth - 1 : depth + 1]
        # dlt reads the log level once, so a pipeline's name counts only if that pipeline is the first use of dlt.
        if self.prefix and self.keys == ("runtime", "log_level"):
            return self._misplaced(2, *self.keys, keep_prefix=False)
        if (
            key in _keys(section)
            or key in ("schema", "destination", "sources")
            or section == "providers"
        ):
            return None
        if home := _homes().get(key):
            within = (
                (section,) if home == "data_writer" and section in ("extract", "normalize") else ()
            )
            return self._misplaced(depth + 1, *within, home, key)
        return self._unknown(depth + 1, _keys(section))

    def _in_pipelines(self, name: str, key: str = "", *below: str) -> Verdict:
        known = _keys("pipelines")
        if not key:
            return None if name in known else self._unknown(2, known)
        if self.used.pipelines and name not in self.used.pipelines:
            return self._if_misspelt(2, self.used.pipelines)
        if key in known:
            return None
        if key in ("destination", "staging") and not below:
            return self._misplaced(3, "pipelines", name, f"{key}_type")
        if key in fields.TOP_LEVEL or key in _homes():
            right = (key,) if key in fields.TOP_LEVEL else (_homes()[key], key)
            return self._misplaced(
                3, *(() if right[0] == "runtime" else (name,)), *right, keep_prefix=False
            )
        return self._unknown(3, known)

    def _in_destination(self, name: str, key: str = "", field: str = "", *_: str) -> Verdict:
        kind = self.used.destinations.get(name)
        if kind is not None and key == "type":
            unknown = self._unknown(3, ())
            return unknown and unknown._replace(fix="write `destination_type` instead")
        if kind is None and key:
            return self._other_destination(name)
        if not (kind and key):
            return None
        known = fields.destinations()[kind]["properties"]
        credentials = known["credentials"]["properties"]
        if key == "credentials" and field and field not in credentials:
            return self._in_credentials(name, field, known, credentials)
        if key in known or key in ("destination_type", "capabilities"):
            return None
        if key in credentials:
            return self._misplaced(3, "destination", name, "credentials", key)
        return self._unknown(3, [*known, "destination_type"])

    def _other_destination(self, name: str) -> Verdict:
        """One that has no type is of no use, unless it is a misspelling of one that has."""
        if self.used.types.has_one(name):
            return None
        return self._if_misspelt(
            2, [other for other, kind in self.used.destinations.items() if kind]
        )

    def _in_credentials(
        self, name: str, field: str, settings: Collection[str], known: Collection[str]
    ) -> Verdict:
        own: Keys = ("destination", name)
        if "query" in known and _DRIVER_OPTIONS.fullmatch(field):
            return self._misplaced(4, *own, "credentials", "query", field)
        return self._misplaced(4, *own, field) if field in settings else self._unknown(4, known)

    def _in_sources(self, name: str, *below: str) -> Verdict:
        """A project's own code reads keys here in many ways, so only a near miss of an argument is reported."""
        return self._if_misspelt(len(self.keys), self.used.sources.get(name, ())) if below else None

    def _outside(self, head: str, name: str) -> Verdict:
        used = self.used
        depth = min(2, len(self.keys) - 1)
        if head == "pipeline" and self.keys[-1] in _keys("pipelines"):
            return self._misplaced(1, "pipelines")
        if head == "destinations" or (
            head == "staging" and name in {*used.destinations, *fields.destinations()}
        ):
            return self._misplaced(depth, "destination", *self.keys[1:depth])
        if head == "source" and name in used.sources:
            return self._misplaced(depth, "sources", *self.keys[1:depth])
        if (kind := used.destinations.get(head)) and name in fields.destinations()[kind][
            "properties"
        ]:
            return self._misplaced(1, "destination", head)
        if name in used.sources.get(head, ()):
            return self._misplaced(1, "sources", head)
        return self._if_misspelt(1, fields.TOP_LEVEL)
