"""Finds the runs of a repository in its workflows, container files and jobs."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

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
    """Every command that starts Python, or one of `programs`."""
    return Deployments((), (), {})
