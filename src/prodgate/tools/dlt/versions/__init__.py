"""The dlt release that a project has: its fields, its built-in sources and its behaviour."""

from prodgate.tools.dlt.versions.features import Feature
from prodgate.tools.dlt.versions.release import (
    NEWEST,
    BuiltInSource,
    Capabilities,
    DltRelease,
    SourceArgument,
)
from prodgate.tools.dlt.versions.required_fields import RequiredFields
from prodgate.tools.dlt.versions.selection import release_of

__all__ = [
    "NEWEST",
    "BuiltInSource",
    "Capabilities",
    "DltRelease",
    "Feature",
    "RequiredFields",
    "SourceArgument",
    "release_of",
]
