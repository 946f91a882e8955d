"""The dlt release that a project has: its fields, its built-in sources and its behaviour."""

from prodgate.tools.dlt.versions.features import Feature
from prodgate.tools.dlt.versions.release import NEWEST, DltRelease, release_of

__all__ = ["NEWEST", "DltRelease", "Feature", "release_of"]
