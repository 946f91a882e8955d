"""Chooses the dlt release of a project or a run."""

from prodgate.model import Run
from prodgate.tools.dlt.versions.release import NEWEST, DltRelease
from prodgate.workspace import Snapshot, packages


def release_of(snapshot: Snapshot, root: str, run: Run | None = None) -> DltRelease:
    """The release that a run installs, else the one that the project lists, else the newest."""
    version = packages(snapshot, root, "dlt").versions.get("dlt") or ""
    major, _, rest = version.partition(".")
    minor = rest.partition(".")[0]
    if major == "1" and minor.isdigit() and int(minor) <= NEWEST.minor:
        return DltRelease(int(minor), pinned=True)
    return NEWEST
