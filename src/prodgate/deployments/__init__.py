"""Finds the runs of a repository in its workflows, container files and jobs."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from prodgate.deployments.discovery import Candidates, DeploymentFiles
from prodgate.deployments.registry import SOURCES
from prodgate.model import Computed, Run
from prodgate.workspace import ConfigFile, Snapshot

if TYPE_CHECKING:
    from prodgate.deployments.platforms import Platforms


class Deployments(NamedTuple):
    """What the deployment files of a repository start."""

    runs: Sequence[Run]
    unreadable: Sequence[Computed]  # the files that cannot be parsed or followed
    files: Mapping[str, ConfigFile]  # how each file that holds a run's origins was read
    unread_production: Sequence[Computed] = ()  # those of `unreadable` that may start production


def find_runs(
    snapshot: Snapshot, programs: Collection[str], searched: Collection[str] = ()
) -> Deployments:
    """Every command that starts Python, or one of `programs`.

    The workflows of a `searched` folder count too, as if that folder were the repository.
    """
    candidates = Candidates(snapshot, searched)
    files = {source.name: source.find_files(candidates) for source in SOURCES}
    if not any(files.values()):
        return Deployments((), (), {})

    platforms = open_platforms(snapshot, programs, files)
    repository = platforms.repository
    runs: list[Run] = []
    for source in SOURCES:
        if source.runs and files[source.name]:
            runs += source.runs(platforms, files[source.name])
    unreadable = repository.unreadable
    in_production = [
        unreadable[key] for key in unreadable if key not in repository.outside_production
    ]
    return Deployments(runs, list(unreadable.values()), repository.files, in_production)


def open_platforms(
    snapshot: Snapshot, programs: Collection[str], files: DeploymentFiles | None = None
) -> "Platforms":
    """What follows commands. Without `files`, it knows of no other deployment file."""
    from prodgate.deployments.platforms import Handler, Platforms
    from prodgate.deployments.repository import RepositoryScan

    handlers: dict[str, Handler] = {}
    for source in SOURCES:
        if source.run_command:
            handlers |= dict.fromkeys(source.programs, source.run_command)
    files = files or {source.name: () for source in SOURCES}
    return Platforms(RepositoryScan(snapshot, programs, files), handlers)
