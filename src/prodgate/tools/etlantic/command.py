"""Reads the command line `etlantic run TARGET --profile NAME`."""

from prodgate.model import Node, Run
from prodgate.tools.etlantic.facts import RunCommand
from prodgate.workspace import Snapshot

PROGRAM = "etlantic"
_OPTIONS_WITH_VALUES = (
    "--profile",
    "-p",
    "--workspace",
    "--format",
    "--run-one",
    "--run-until",
    "--intent",
)
_OPTIONS_THAT_RUN_NOTHING = frozenset({"--help", "--version", "--preview"})


def parse_command(run: Run) -> RunCommand | None:
    """What a run asks of ETLantic's command line. None if it is no `etlantic run`."""
    if run.program != PROGRAM:
        return None
    positional = []
    flags = set()
    options: dict[str, Node] = {}
    arguments = iter(run.arguments)
    for argument in arguments:
        name, has_value, value = argument.text.partition("=")
        if not name.startswith("-"):
            positional.append(argument)
        elif name in _OPTIONS_WITH_VALUES and has_value:
            options[_long_name(name)] = Node(value, argument.origin)
        elif name in _OPTIONS_WITH_VALUES:
            options[_long_name(name)] = next(arguments, Node("", argument.origin))
        elif name.startswith("-p"):
            options["--profile"] = Node(argument.text.removeprefix("-p"), argument.origin)
        else:
            flags.add(name)
    if not positional or positional[0].text != "run" or flags & _OPTIONS_THAT_RUN_NOTHING:
        return None
    return RunCommand(
        target=next(iter(positional[1:]), None),
        profile=options.get("--profile"),
        workspace=options.get("--workspace") or run.variables.get("ETLANTIC_WORKSPACE"),
        ephemeral="--ephemeral" in flags,
    )


def workspace_folder(snapshot: Snapshot, run: Run) -> str | None:
    """The folder in which a run looks for etlantic.toml and profiles/."""
    command = parse_command(run)
    if command and command.workspace and command.workspace.text:
        return run.locate(command.workspace.text)
    return run.directory


def _long_name(option: str) -> str:
    if option == "-p":
        return "--profile"
    return option
