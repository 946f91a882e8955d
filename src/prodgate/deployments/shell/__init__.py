"""Follows shell scripts without running them."""

from prodgate.deployments.commands import run_command
from prodgate.deployments.machine import Command, Process, Result
from prodgate.deployments.text import Text


class Bash:
    """The shell of every machine. Its parser loads when the first script is met."""

    def run_script(self, process: Process, script: Text) -> Result:
        from prodgate.deployments.shell.interpreter import run_script

        return run_script(process, script)

    def run_command(self, process: Process, command: Command) -> Result:
        return run_command(process, command)
