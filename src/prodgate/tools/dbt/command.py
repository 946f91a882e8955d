"""The command line of a run."""

from collections.abc import Mapping
from typing import NamedTuple

from prodgate.model import Node, Run

# The commands that connect, and whether each one reads the whole project first.
_CONNECTING = {
    "build": True,
    "clone": True,
    "compile": True,
    "debug": False,
    "docs generate": True,
    "retry": True,
    "run": True,
    "run-operation": True,
    "seed": True,
    "show": True,
    "snapshot": True,
    "source freshness": True,
    "test": True,
}
_OTHER_COMMANDS = ("clean", "deps", "init", "list", "ls", "parse", "serve")
_COMPILING_MODELS = ("build", "compile", "run")
_SELECTING = ("--select", "-s", "--models", "--model", "-m", "--exclude", "--selector")
_WITH_VALUE = frozenset(
    {
        *_SELECTING,
        *("--target", "-t", "--profile", "--profiles-dir", "--project-dir", "--vars", "--args"),
        *("--sample", "--state", "--defer-state", "--threads", "--target-path", "--resource-type"),
        *("--log-format", "--log-level", "--log-path", "--warn-error-options"),
        *("--event-time-start", "--event-time-end"),
    }
)


class Command(NamedTuple):
    """A dbt command that connects. A flag without a value has the value `True`."""

    name: str
    operation: str | None  # the macro of `run-operation`
    options: Mapping[str, Node]
    unknown_argument: Node | None  # one that is out of sight, and may hold any option

    @property
    def reads_project(self) -> bool:
        return _CONNECTING[self.name]

    @property
    def compiles_every_model(self) -> bool:
        return self.name in _COMPILING_MODELS and self.options.keys().isdisjoint(_SELECTING)


def read_command(run: Run) -> Command | None:
    """None for a command that connects to nothing."""
    options: dict[str, Node] = {}
    words = []
    unknown_argument = None
    previous_option = ""
    arguments = iter(run.arguments)
    for argument in arguments:
        name, sign, value = argument.text.partition("=")
        if name == "-t":
            name = "--target"
        if argument.unseen and previous_option not in _SELECTING:
            unknown_argument = argument
        elif not name.startswith("-"):
            words.append(argument.text)
            continue
        elif sign:
            options[name] = Node(value, argument.origin)
        elif name in _WITH_VALUE:
            options[name] = next(arguments, Node("", argument.origin))
        else:
            options[name] = Node(True, argument.origin)
        previous_option = name
    command = _command_name(words)
    if command is None or "--help" in options or "--version" in options:
        return None
    operation = None
    if command == "run-operation" and words[-1].isidentifier():
        operation = words[-1]
    return Command(command, operation, options, unknown_argument)


def _command_name(words: list[str]) -> str | None:
    for index, word in enumerate(words):
        if word in _OTHER_COMMANDS:
            return None
        for name in (word, " ".join(words[index : index + 2])):
            if name in _CONNECTING:
                return name
    return None


def project_option(run: Run) -> Node | None:
    """The option or variable that tells a run where its project is."""
    command = read_command(run)
    if command and "--project-dir" in command.options:
        return command.options["--project-dir"]
    return run.variables.get("DBT_ENGINE_PROJECT_DIR") or run.variables.get("DBT_PROJECT_DIR")


def project_folder(run: Run) -> str | None:
    """The folder in which a run looks for dbt_project.yml; None if that is not known."""
    option = project_option(run)
    if option is None:
        return run.directory
    if option.unseen:
        return None
    folder = run.locate(option.text)
    if folder is None or folder.startswith(("/", "~")):
        return None
    return folder
