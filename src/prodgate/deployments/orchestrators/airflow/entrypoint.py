"""The entry point of Airflow's image, which the command `airflow` stands for."""

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands import run_command
from prodgate.deployments.process import Process
from prodgate.deployments.text import Text


def run_airflow(process: Process, command: CommandLine) -> Result:
    """It installs more packages, and starts Python or a shell if it is asked to."""
    more = process.variables.pop("_PIP_ADDITIONAL_REQUIREMENTS", None)
    if more and more.text.value:
        words = [Text.plain("pip"), Text.plain("install"), *more.text.split()]
        process.run_command(CommandLine(words, more.origin))
        return process.run_command(command)
    if command.arguments and command.arguments[0].value in ("airflow", "bash", "python"):
        return process.run_command(command.with_words(command.arguments))
    return run_command(process, command)
