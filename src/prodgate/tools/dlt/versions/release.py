"""One minor release of dlt, as the resolver sees it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from prodgate.model import Release
from prodgate.model.packages import UncoveredVersion
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.versions.features import SINCE, Feature
from prodgate.tools.dlt.versions.history import CONFIG, LIBRARY, NEWEST_MINOR, REST_API, document
from prodgate.tools.dlt.versions.required_fields import (
    SOURCE_LOGIN,
    RequiredFields,
    required_fields,
)


class SourceArgument(NamedTuple):
    """An argument of a source or resource that comes with dlt."""

    name: str
    kind: str = ""  # a JSON type, `url` for a connection string, `class`, or empty for any
    injected: bool = True  # whether dlt looks it up in the configuration
    required: bool = False
    secret: bool = False
    default: str | int | float | None = None
    choices: Sequence[str] = ()


class BuiltInSource(NamedTuple):
    """A source or resource that comes with dlt. It is `dlt.sources.SECTION.NAME`."""

    kind: str  # `source` or `resource`
    section: str
    name: str
    arguments: Sequence[SourceArgument]  # those of the signature come first, in its order


class Capabilities(NamedTuple):
    """The files that a destination can load."""

    file_formats: Sequence[str] = ()  # without staging
    staging_file_formats: Sequence[str] = ()  # empty if it does not support staging


class DltRelease(NamedTuple):
    """The minor release of dlt 1 that a project or a run is taken to have."""

    minor: int
    pinned: bool = False
    uncovered: UncoveredVersion | None = None  # then it is only the nearest known release

    @property
    def name(self) -> str:
        return f"1.{self.minor}"

    def has(self, feature: Feature) -> bool:
        return self.minor >= SINCE[feature]

    def lacking(self, feature: Feature) -> Release:
        """The releases without a feature, for a fact that holds only for them."""
        return Release(f"dlt before 1.{SINCE[feature]}", self.pinned)

    def section(self, name: str) -> Schema:
        """The schema of a top-level section. For `pipelines`, it is that of one pipeline."""
        section: Schema = document(CONFIG, self.minor)["properties"][name]
        schema: Schema = section.get("additionalProperties", section)
        return schema

    def destinations(self) -> Mapping[str, Schema]:
        """The schema of each built-in destination."""
        destinations: Mapping[str, Schema] = self.section("destination")["properties"]
        return destinations

    def connection_string(self) -> Schema:
        schema: Schema = document(CONFIG, self.minor)["$defs"]["connection-string"]
        return schema

    def required_fields(self, destination: str, bucket_url: str = "") -> RequiredFields:
        return required_fields(destination, bucket_url, self.minor)

    def required_login_fields(self) -> RequiredFields:
        """Those of a source's argument that is a connection string."""
        return required_fields(SOURCE_LOGIN, "", self.minor)

    def capabilities(self, destination: str) -> Capabilities | None:
        """None for a destination that is not built in."""
        schema = self.destinations().get(destination)
        if schema is None:
            return None
        return Capabilities(schema["x-file-formats"], schema["x-staging-file-formats"])

    def naming_conventions(self) -> Sequence[str]:
        """The built-in ones. A name with a dot is a module of the project."""
        names: Sequence[str] = document(LIBRARY, self.minor)["naming_conventions"]
        return names

    def built_in_sources(self) -> Mapping[str, BuiltInSource]:
        return _built_in_sources(self.minor)

    def dependencies(self) -> Mapping[str, Sequence[str]]:
        """The packages that `dlt` and each `dlt[extra]` bring."""
        packages: Mapping[str, Sequence[str]] = document(LIBRARY, self.minor)["dependencies"]
        return packages

    def rest_api_schema(self) -> Schema:
        return document(REST_API, self.minor)

    def other_releases_with(self, *path: str) -> Release | None:
        """The releases that have a field or destination which this one lacks. None if none has.

        The path is `SECTION, KEY`, or `"destination", TYPE` and any keys below that.
        """
        minors = [minor for minor in range(NEWEST_MINOR + 1) if _has_field(minor, path)]
        if not minors or self.minor in minors:
            return None
        if minors[-1] == NEWEST_MINOR:
            return Release(f"dlt 1.{minors[0]} and later", self.pinned)
        if len(minors) == 1:
            return Release(f"dlt 1.{minors[0]}", self.pinned)
        return Release(f"dlt 1.{minors[0]} to 1.{minors[-1]}", self.pinned)


NEWEST = DltRelease(NEWEST_MINOR)


def _has_field(minor: int, path: Sequence[str]) -> bool:
    schema = document(CONFIG, minor)
    for key in path:
        fields = schema.get("additionalProperties", schema).get("properties", {})
        if key not in fields:
            return False
        schema = fields[key]
    return True


@cache
def _built_in_sources(minor: int) -> Mapping[str, BuiltInSource]:
    sources = {}
    for name, source in document(LIBRARY, minor)["sources"].items():
        injected = source["injected"]
        arguments = []
        # A source's configuration class may have more fields than its function has parameters.
        for key in dict.fromkeys([*source["signature"], *injected]):
            arguments.append(SourceArgument(key, injected=key in injected, **injected.get(key, {})))
        sources[name] = BuiltInSource(source["kind"], source["section"], name, arguments)
    return sources
