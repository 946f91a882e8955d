"""What the sources of runs share while they read one repository."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import run_command
from prodgate.deployments.process import Process
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import Text

if TYPE_CHECKING:
    from prodgate.deployments.containers.images import Images

Handler = Callable[["Platforms", Process, CommandLine], Result]


class Platforms:
    """The shell and the images that each source is given."""

    def __init__(self, repository: RepositoryScan, handlers: Mapping[str, Handler]) -> None:
        self.repository = repository
        self._handlers = handlers  # by program: the source that follows its commands

    def run_script(self, process: Process, script: Text) -> Result:
        from prodgate.deployments.shell.interpreter import run_script

        return run_script(process, script)

    def run_command(self, process: Process, command: CommandLine) -> Result:
        if command.program in self._handlers:
            return self._handlers[command.program](self, process, command)
        return run_command(process, command)

    @cached_property
    def images(self) -> "Images":
        from prodgate.deployments.containers.images import Images

        return Images(self.repository, self)
