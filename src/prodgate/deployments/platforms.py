"""What the sources of runs share while they read one repository."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import run_command
from prodgate.deployments.process import Process
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import Text
from prodgate.model import Origin, Run, Source
from prodgate.workspace import ProjectFiles

if TYPE_CHECKING:
    from prodgate.deployments.containers.images import Images

Handler = Callable[["Platforms", Process, CommandLine], Result]


class Platforms:
    """The shell and the images that each source is given."""

    def __init__(
        self,
        repository: RepositoryScan,
        handlers: Mapping[str, Handler],
        libraries: Collection[str],
        servers: Collection[str],
    ) -> None:
        self.repository = repository
        self.libraries = libraries  # the packages of the tools that Python code can start
        self.runs: list[Run] = []  # those of the sources so far
        self._handlers = handlers  # by program: the source that follows its commands
        self.servers = servers  # the programs whose runs may start other runs

    def run_script(self, process: Process, script: Text) -> Result:
        from prodgate.deployments.shell.interpreter import run_script

        return run_script(process, script)

    def run_command(self, process: Process, command: CommandLine) -> Result:
        """The run of a server, or of a script that may be one, keeps the state of its shell."""
        runs = process.machine.runs
        count, before = len(runs), None
        if command.program in self.servers or self._may_serve(command):
            before = fork(process)
        if command.program in self._handlers:
            result = self._handlers[command.program](self, process, command)
        else:
            result = run_command(process, command)
        if before and len(runs) > count and runs[count].process is None:
            runs[count] = runs[count]._replace(process=before)
        return result

    def task_runs(self) -> list[Run]:
        """The runs without the workers, and without the images that a task turned out to start."""
        runs = [run for run in self.runs if run.program not in self.servers]
        runs = [run for run in runs if not (run.fallback and run.name in self.images.used)]
        # The file of a laptop's worker is not searched for secrets, unless it has a run itself.
        laptops = [run for run in self.runs if run.program in self.servers and not run.production]
        paths = {run.name.partition(":")[0] for run in laptops}
        for path in paths.difference(run.origin.path for run in runs):
            self.repository.files.pop(path, None)
        return runs

    def _may_serve(self, command: CommandLine) -> bool:
        """With Prefect, a script may serve flows."""
        if "prefect" not in self.servers:
            return False
        return any(word.value == "-m" or word.value.endswith(".py") for word in command.words)

    @cached_property
    def tool_names(self) -> list[str]:
        return sorted({*self.repository.programs, *self.libraries}.difference(self.servers))

    @cached_property
    def python_files(self) -> ProjectFiles:
        return ProjectFiles(self.repository.snapshot, "", (), None, (), self.tool_names)

    def origin_of(self, path: str, start: int = 0, end: int = 0) -> Origin:
        """A span of a file's text."""
        return Origin(Source(path, self.repository.snapshot.peek(path) or ""), (), start, end)

    @cached_property
    def images(self) -> "Images":
        from prodgate.deployments.containers.images import Images

        return Images(self.repository, self)


def fork(process: Process) -> Process:
    """A process like this one, on a machine of its own that has run nothing yet."""
    other = process.subshell()
    other.variables = process.exported()
    other.depth = 0
    other.machine = process.machine.copy()
    return other
