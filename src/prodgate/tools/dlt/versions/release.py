"""One minor release of dlt, as the resolver sees it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Origin, Release
from prodgate.schema_validation import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.versions.features import SINCE, Feature
from prodgate.tools.dlt.versions.required_fields import RequiredFields, required_fields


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
    arguments: Sequence[SourceArgument]  # in the order of the signature


class Capabilities(NamedTuple):
    """The files that a destination can load."""

    file_formats: Sequence[str] = ()  # without staging
    staging_file_formats: Sequence[str] = ()  # empty if it does not support staging


_LOGIN = SourceArgument("credentials", "url", required=True, secret=True)
_SCHEMA = SourceArgument("schema", "string")
_FILES = (
    SourceArgument("bucket_url", "string", required=True),
    SourceArgument("credentials", "class", secret=True),
    SourceArgument("file_glob", "string"),
)
_TABLES = (_LOGIN, _SCHEMA, SourceArgument("metadata"), SourceArgument("table_names", "array"))
_TABLE = (_LOGIN, SourceArgument("table", "string"), _SCHEMA)
_ENDPOINTS = (
    SourceArgument("client", "object", required=True),
    SourceArgument("resources", "array", required=True),
    SourceArgument("resource_defaults", "object"),
)


class DltRelease(NamedTuple):
    """The minor release of dlt 1 that a project or a run is taken to have."""

    minor: int
    pinned: bool = False
    origin: Origin | None = None  # the line that pins it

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
        return fields.section(name)

    def destinations(self) -> Mapping[str, Schema]:
        """The schema of each built-in destination."""
        return fields.destinations()

    def connection_string(self) -> Schema:
        return fields.connection_string()

    def required_fields(self, destination: str, bucket_url: str = "") -> RequiredFields:
        return required_fields(destination, bucket_url, self.minor)

    def capabilities(self, destination: str) -> Capabilities | None:
        """None if they are not known."""
        return None

    def naming_conventions(self) -> Sequence[str]:
        """The built-in ones. A name with a dot is a module of the project."""
        return ("direct", "duck_case", "snake_case", "sql_ci_v1", "sql_cs_v1")

    def built_in_sources(self) -> Mapping[str, BuiltInSource]:
        return {
            "sql_database": BuiltInSource("source", "sql_database", "sql_database", _TABLES),
            "sql_table": BuiltInSource("resource", "sql_database", "sql_table", _TABLE),
            "filesystem": BuiltInSource("resource", "filesystem", "filesystem", _FILES),
            "readers": BuiltInSource("source", "filesystem", "readers", _FILES),
            "rest_api": BuiltInSource("source", "rest_api", "rest_api", _ENDPOINTS),
        }

    def other_releases_with(self, *path: str) -> Release | None:
        """The releases that have a field or destination which this one lacks; None if none has.

        The path is `SECTION, KEY`, or `"destination", TYPE` and any keys below that.
        """
        return None


NEWEST = DltRelease(31)
