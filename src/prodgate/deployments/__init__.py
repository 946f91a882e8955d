"""Finds the runs of a repository in its workflows, container files and jobs."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from prodgate.deployments.discovery import find_files
from prodgate.model import Computed, Run
from prodgate.workspace import ConfigFile, Snapshot


class Deployments(NamedTuple):
    """What the deployment files of a repository start."""

    runs: Sequence[Run]
    unreadable: Sequence[Computed]  # the files that cannot be parsed or followed
    files: Mapping[str, ConfigFile]  # how each file that holds a run's origins was read


def find_runs(
    snapshot: Snapshot, programs: Collection[str], searched: Collection[str] = ()
) -> Deployments:
    """Every command that starts Python, or one of `programs`.

    The workflows of a `searched` folder count too, as if that folder were the repository.
    """
    files = find_files(snapshot, searched)
    if not any(files):
        return Deployments((), (), {})

    from prodgate.deployments.platforms import Platforms
    from prodgate.deployments.repository import RepositoryScan

    repository = RepositoryScan(snapshot, programs, files)
    runs = Platforms(repository).runs()
    return Deployments(runs, list(repository.unreadable.values()), repository.files)
