"""What a source of runs provides."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from prodgate.deployments.discovery import Candidates
from prodgate.model import KeyPath, Run

if TYPE_CHECKING:
    from prodgate.deployments.platforms import Handler, Platforms


class RunSource(NamedTuple):
    """A platform or an orchestrator whose files start commands."""

    name: str
    # This is all that runs in a repository without such files, so it must be quick.
    find_files: Callable[[Candidates], Sequence[str]]
    # The runs of the files that it found. None if only another source reads them.
    runs: "Callable[[Platforms, Sequence[str]], list[Run]] | None" = None
    # The programs with which a command of any source starts this one's runs, and how they do.
    programs: tuple[str, ...] = ()
    run_command: "Handler | None" = None
    # The programs that are its workers. It turns their runs into those of its tasks.
    servers: tuple[str, ...] = ()
    # Whether a key of its files sounds like a secret, but is no secret of production.
    is_only_a_name: Callable[[KeyPath], bool] | None = None
