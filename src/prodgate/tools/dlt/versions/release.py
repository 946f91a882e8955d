"""One minor release of dlt, as the resolver sees it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Release, Run
from prodgate.model.packages import UncoveredVersion
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.versions.history import CONFIG, LIBRARY, NEWEST_MINOR, REST_API, document
from prodgate.tools.dlt.versions.required_fields import RequiredFields, required_fields
from prodgate.tools.releases import ReleaseTable, VersionSpan, choose_version
from prodgate.workspace import Snapshot, packages

_RELEASES = ReleaseTable("dlt", major=1, oldest=0, newest=NEWEST_MINOR)


class DltRelease(NamedTuple):
    """The minor release of dlt 1 that a project or a run is taken to have."""

    minor: int
    pinned: bool = False
    uncovered: UncoveredVersion | None = None  # then it is only the nearest known release

    def has(self, feature: int) -> bool:
        return self.minor >= feature

    def lacking(self, feature: int) -> Release:
        """The releases without a feature, for a fact that holds only for them."""
        return Release(f"dlt before 1.{feature}", self.pinned)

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

    def naming_conventions(self) -> Sequence[str]:
        """The built-in ones. A name with a dot is a module of the project."""
        names: Sequence[str] = document(LIBRARY, self.minor)["naming_conventions"]
        return names

    def built_in_sources(self) -> Mapping[str, Schema]:
        """The description of each source and resource that comes with dlt."""
        sources: Mapping[str, Schema] = document(LIBRARY, self.minor)["sources"]
        return sources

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
        span = VersionSpan(minors[0], minors[-1])
        if span.last == NEWEST_MINOR:
            span = VersionSpan(span.first)
        return Release(_RELEASES.describe(span), self.pinned)


NEWEST = DltRelease(NEWEST_MINOR)


def release_of(snapshot: Snapshot, root: str, run: Run | None = None) -> DltRelease:
    """The newest release that a run's packages allow, or else the project's dependency files."""
    version = choose_version(_RELEASES, packages(snapshot, root, "dlt", run).limits_of("dlt"))
    return DltRelease(version.minor, version.pinned, version.uncovered)


def _has_field(minor: int, path: Sequence[str]) -> bool:
    schema = document(CONFIG, minor)
    for key in path:
        fields = schema.get("additionalProperties", schema).get("properties", {})
        if key not in fields:
            return False
        schema = fields[key]
    return True
