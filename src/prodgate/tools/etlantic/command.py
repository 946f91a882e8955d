"""Reads the command line `etlantic run TARGET --profile NAME`."""

from prodgate.arguments import OptionTable, RunArguments, declare
from prodgate.model import Run
from prodgate.tools.etlantic.detect import NAME
from prodgate.tools.etlantic.facts import RunCommand
from prodgate.workspace import Snapshot

_OPTIONS = OptionTable(
    declare(values="-p|--profile --workspace --format --run-one --run-until --intent")
)


def parse_command(run: Run) -> RunCommand | None:
    """What a run asks of ETLantic's command line. None if it is no `etlantic run`."""
    if run.program != NAME:
        return None
    arguments = RunArguments(run.arguments, _OPTIONS)
    if arguments.subcommand != "run" or arguments.has("--help", "--version", "--preview"):
        return None
    return RunCommand(
        target=next(iter(arguments.rest[1:]), None),
        profile=arguments.last("--profile"),
        workspace=arguments.last("--workspace") or run.variables.get("ETLANTIC_WORKSPACE"),
        ephemeral=arguments.has("--ephemeral"),
    )


def workspace_folder(snapshot: Snapshot, run: Run) -> str | None:
    """The folder in which a run looks for etlantic.toml and profiles/."""
    command = parse_command(run)
    if command and command.workspace and command.workspace.text:
        return run.locate(command.workspace.text)
    return run.directory
