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
    searched: Sequence[ConfigFile] = ()  # files to search for secrets, such as a chart's values


def find_runs(
    snapshot: Snapshot,
    programs: Collection[str],
    searched: Collection[str] = (),
    libraries: Collection[str] = (),
    manifests: Sequence[str] = (),
) -> Deployments:
    """Every command that starts Python, or one of `programs`.

    The workflows of a `searched` folder count too, as if that folder were the repository.
    An orchestrator's task in Python is a run if it uses one of the packages in `libraries`.
    `manifests` are the texts that Helm or Kustomize has rendered.
    """
    candidates = Candidates(snapshot, searched, manifests)
    files = {source.name: source.find_files(candidates) for source in SOURCES}
    if not any(files.values()):
        return Deployments((), (), {})

    platforms = open_platforms(snapshot, programs, files, libraries)
    repository = platforms.repository
    for source in SOURCES:
        if source.runs and files[source.name]:
            found = source.runs(platforms, files[source.name])
            platforms.runs += found
    runs = platforms.task_runs()
    unreadable = repository.unreadable
    in_production = [
        unreadable[key] for key in unreadable if key not in repository.outside_production
    ]
    return Deployments(
        runs, list(unreadable.values()), repository.files, in_production, repository.searched
    )


def open_platforms(
    snapshot: Snapshot,
    programs: Collection[str],
    files: DeploymentFiles | None = None,
    libraries: Collection[str] = (),
) -> "Platforms":
    """What follows commands. Without `files`, it knows of no other deployment file."""
    from prodgate.deployments.platforms import Handler, Platforms
    from prodgate.deployments.repository import RepositoryScan

    handlers: dict[str, Handler] = {}
    for source in SOURCES:
        if source.run_command:
            handlers |= dict.fromkeys(source.programs, source.run_command)
    files = files or {source.name: () for source in SOURCES}
    servers = [name for source in SOURCES if files[source.name] for name in source.servers]
    repository = RepositoryScan(snapshot, [*programs, *servers], files)
    return Platforms(repository, handlers, libraries, servers)
