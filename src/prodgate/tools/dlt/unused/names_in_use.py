"""An index of the names and paths that a project really uses."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property

from prodgate.analysis.python.facts import PackageImport
from prodgate.model import Computed, Node, Unreadable, words
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import CodeUsage
from prodgate.tools.dlt.facts import Keys
from prodgate.tools.dlt.resolve.records import DestinationName, SoughtKeys, SourceSection
from prodgate.tools.dlt.resolve.usage import ResolvedUsage

# Other programs use these keys too, so finding one in the wrong section proves nothing.
_COMMON_WORDS = frozenset({
    "api_base_url", "api_key", "auth_token", "invite_code", "organization_id", "run_id",
    "workspace_id", "compression", "delimiter", "encoding", "flavor", "progress", "quoting",
    "version",
})  # fmt: skip
_LONGEST_KEY = 100


def letters_of(*keys: str) -> str:
    """Keys without their case and their separators."""
    return re.sub(r"[\W_]+", "", "".join(keys)).lower()


class NamesInUse:
    """The pipelines, destinations and sources of one profile, and the keys that they ask for."""

    def __init__(self, resolved: ResolvedUsage, code: CodeUsage) -> None:
        self.context = resolved.context
        self.release = resolved.context.release
        self.pipelines = set(resolved.pipelines)
        self.strings_in_code = code.strings
        self.records = resolved.records
        self._read_paths = {read.path for read in resolved.usage.reads}
        self._code = code
        self._paths_ending_in = cache(self._find_paths_ending_in)
        self._paths_by_letters = cache(self._index_paths_by_letters)

    @cached_property
    def destinations(self) -> dict[str, str]:
        """The built-in type of each destination. It is empty for any other type."""
        types = {name: "" for name, kind in self.context.declared_types.items() if kind.value}
        for name, kind in self.records(DestinationName):
            types[name] = kind or types.get(name, "")
        return types

    @cached_property
    def sources(self) -> dict[str, set[str]]:
        """The arguments that are read from each table under `sources`."""
        arguments: dict[str, set[str]] = {}
        for section in self.records(SourceSection):
            arguments.setdefault(section.name, set()).update(section.arguments)
        return arguments

    @cached_property
    def tables_in_code(self) -> set[str]:
        """The first keys of the dotted paths that the code has as strings."""
        return {text.partition(".")[0] for text in self.strings_in_code if "." in text}

    @cached_property
    def reads_any_key(self) -> bool:
        """Whether code computes a key, or is in a script that could not be read."""
        if None in self._read_paths:
            return True
        return any(isinstance(fact, Unreadable) for fact in self._code.facts)

    @property
    def code_opens_files(self) -> bool:
        """Code that opens the TOML files itself may keep any table of its own in them."""
        return self.context.inputs.layout.code_opens_settings

    @cached_property
    def home_sections(self) -> dict[str, str]:
        """The section of each of dlt's own keys. If several have a key, it is the last of them."""
        homes = {}
        for section in (*fields.SECTIONS, "pipelines"):
            for key in self.keys_of(section):
                if key not in _COMMON_WORDS:
                    homes[key] = section
        return homes

    def may_be_out_of_sight(self, section: str, name: str) -> bool:
        """Whether a destination or source that is not followed may read the table of this name."""
        if section == "destination":
            has_unknown = any(fact.essential for fact in self.records(Computed))
            return has_unknown or self.destinations.get(name) == ""
        return "*" in self.sources or (name not in self.sources and name in self._imported_names)

    @cached_property
    def _imported_names(self) -> set[str]:
        """The words in the names of imported packages, any of which may be a source's section."""
        names: set[str] = set()
        for fact in self._code.facts:
            if isinstance(fact, PackageImport):
                names.update(fact.module.split("."), words(fact.module))
        return names

    def keys_of(self, section: str) -> Collection[str]:
        keys: Collection[str] = self.release.section(section)["properties"]
        return keys

    def is_sought(self, path: Keys) -> bool:
        """Whether dlt looks at exactly this path."""
        return path in self._paths_ending_in(path[-1])

    def values_at(self, path: Keys) -> Iterator[Node]:
        """The value, or else the default, that each search through a path ends with."""
        key = path[-1]
        for search, keys, found in self._searches.get(key, ()):
            if path not in search.paths(key):
                continue
            default = None
            if isinstance(keys, Mapping):
                default = keys[key].get("default")
            yield found.get(key) or Node(default)

    def is_in_read_table(self, path: Keys) -> bool:
        """Whether code reads a whole table that holds this path."""
        return any(path[:length] in self._read_paths for length in range(1, len(path)))

    def sought_path_spelt_like(self, letters: str) -> Keys | None:
        """A path of several keys at which dlt looks, and which has these letters."""
        for start in range(max(0, len(letters) - _LONGEST_KEY), len(letters)):
            for key in self._keys_by_letters.get(letters[start:], ()):
                path = self._paths_by_letters(key).get(letters)
                if path:
                    return path
        return None

    def _find_paths_ending_in(self, key: str) -> Collection[Keys]:
        paths: dict[Keys, None] = {}
        for sought in self._searches.get(key, ()):
            paths.update(dict.fromkeys(sought.search.paths(key)))
        return paths

    def _index_paths_by_letters(self, key: str) -> dict[str, Keys]:
        paths: dict[str, Keys] = {}
        for path in self._paths_ending_in(key):
            if len(path) > 1:
                paths.setdefault(letters_of(*path), path)
        return paths

    @cached_property
    def _searches(self) -> dict[str, list[SoughtKeys]]:
        """The searches for each key."""
        searches: dict[str, list[SoughtKeys]] = {}
        for sought in self.records(SoughtKeys):
            for key in sought.keys:
                searches.setdefault(key, []).append(sought)
        return searches

    @cached_property
    def _keys_by_letters(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for key in self._searches:
            keys.setdefault(letters_of(key), []).append(key)
        return keys
