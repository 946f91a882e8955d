"""The command line of a run."""

from collections.abc import Mapping
from typing import NamedTuple

from prodgate.arguments import OptionTable, RunArguments, declare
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
_WRITING = ("build", "run", "seed", "snapshot")
_SELECTING = declare(
    values="--selector",
    lists="-s|--select -m|--models --model --exclude --resource-type --resource-types "
    "--exclude-resource-type --exclude-resource-types",
)
_WITH_VALUE = declare(
    values="-t|--target --profile --profiles-dir --project-dir --vars --args --sample --state "
    "--defer-state --threads --target-path --log-format --log-level --log-path "
    "--warn-error-options --event-time-start --event-time-end -r|--record-timing-info"
)
_OPTIONS = OptionTable(_SELECTING | _WITH_VALUE)


class Command(NamedTuple):
    """A dbt command that connects. A flag without a value has the value `True`."""

    name: str
    word: Node  # the argument that holds the name, or its first word
    operation: str | None  # the macro of `run-operation`
    options: Mapping[str, Node]
    unknown_argument: Node | None  # one that is out of sight, and may hold any option

    @property
    def reads_project(self) -> bool:
        return _CONNECTING[self.name]

    @property
    def writes(self) -> bool:
        return self.name in _WRITING

    def includes(self, other: str) -> bool:
        """Whether it compiles everything that a bare `run`, `snapshot` or `test` would."""
        is_unfiltered = self.options.keys().isdisjoint(_SELECTING) and not self.unknown_argument
        return self.name in (other, "build", "compile") and is_unfiltered


def read_command(run: Run) -> Command | None:
    """None for a command that connects to nothing."""
    arguments = RunArguments(run.arguments, _OPTIONS)
    options: dict[str, Node] = {}
    for name, word, values, _ in arguments.given:
        options[name] = next(iter(values), Node(True, word.origin))
    words = [word.text for word in arguments.rest if not word.unseen]
    unknown_argument = next((word for word in reversed(arguments.rest) if word.unseen), None)
    command = _command_name(words)
    if command is None or "--help" in options or "--version" in options:
        return None
    operation = None
    if command == "run-operation" and words[-1].isidentifier():
        operation = words[-1]
    word = next(argument for argument in run.arguments if argument.text == command.split()[0])
    return Command(command, word, operation, options, unknown_argument)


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
