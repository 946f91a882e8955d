"""Chooses the dlt release of a project or a run."""

from prodgate.model import Run
from prodgate.tools.dlt.versions.history import NEWEST_MINOR
from prodgate.tools.dlt.versions.release import DltRelease
from prodgate.tools.releases import ReleaseTable, choose_version
from prodgate.workspace import Snapshot, packages

_RELEASES = ReleaseTable("dlt", major=1, oldest=0, newest=NEWEST_MINOR)


def release_of(snapshot: Snapshot, root: str, run: Run | None = None) -> DltRelease:
    """The newest release that a run's packages allow, or else the project's dependency files."""
    version = choose_version(_RELEASES, packages(snapshot, root, "dlt", run).limits_of("dlt"))
    return DltRelease(version.minor, version.pinned, version.uncovered)
