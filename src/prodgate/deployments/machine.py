"""A runner or a container, and the processes in it, as far as their commands can be foreseen."""

import posixpath
import re
from collections.abc import Callable, Sequence
from copy import copy
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import NamedTuple, Protocol

from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import Content, Filesystem, is_settings_file
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import COMPUTED, EMPTY, HOLE, Text
from prodgate.model import Fact, Install, Origin, Run

MAX_COMMANDS = 10_000
MAX_DEPTH = 40

_SHELL_VARIABLES = ("HOME", "HOSTNAME", "LANG", "PATH", "PWD")


class Status(Enum):
    """How a command ends."""

    SUCCESS = auto()
    FAILURE = auto()
    UNKNOWN = auto()  # a test that may go either way
    LIKELY_SUCCESS = auto()  # an ordinary program


class Result(NamedTuple):
    """How a command ends, and what it prints."""

    status: Status = Status.LIKELY_SUCCESS
    output: Text = COMPUTED


SILENT = Result(output=EMPTY)


class CommandLine(NamedTuple):
    """A program's name and its arguments, after expansion."""

    words: Sequence[Text]
    origin: Origin
    stdin: Text = COMPUTED

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0].value).removesuffix(".exe")

    @property
    def arguments(self) -> Sequence[Text]:
        return self.words[1:]

    def with_words(self, words: Sequence[Text]) -> "CommandLine":
        return CommandLine(words, self.origin, self.stdin)


class Variable(NamedTuple):
    """A variable's value, and where it was set."""

    text: Text
    origin: Origin = Origin()
    exported: bool = True

    @classmethod
    def assigned(cls, name: Text, value: Text, *, exported: bool = True) -> "Variable":
        """The variable of a `NAME=value` inside a command or a longer text."""
        at_name, at_value = name.origin, value.origin
        if at_value.source is not at_name.source:
            at_value = at_name
        spans = (at_value.start, at_value.end, at_name.start, at_name.end)
        return cls(value, Origin(at_name.source, (), *spans), exported)


class Job(NamedTuple):
    """The job, service or object that commands belong to."""

    name: str
    production: bool = False
    fallback: bool = False
    scheduled: bool = False


class Shell(Protocol):
    """Follows scripts and commands. Commands such as `make` use it to start others."""

    def run_script(self, process: "Process", script: Text) -> Result: ...

    def run_command(self, process: "Process", command: CommandLine) -> Result: ...


class Machine:
    """What lasts from one command of a job to the next."""

    def __init__(self, repository: RepositoryScan, shell: Shell) -> None:
        self.repository = repository
        self.shell = shell
        self.files = Filesystem(repository)
        self.home = "/root"
        self.platform_variables: list[str] = list(_SHELL_VARIABLES)
        self.identities: list[str] = []
        self.installs: list[Install] = []
        self.complete = True
        self.has_unseen_files = False
        self.is_discarded = False  # whether its files are lost when the job ends
        self.runs: list[Run] = []
        self.history: list[str] = []  # the arguments of each command; a `HOLE` may use any file
        self.cached_paths: list[str] = []
        self.commands_left = MAX_COMMANDS

    def copy(self) -> "Machine":
        """Another machine that starts with the same files and packages."""
        other = Machine(self.repository, self.shell)
        other.files = self.files.copy()
        other.home = self.home
        other.platform_variables = list(self.platform_variables)
        other.installs = list(self.installs)
        other.complete = self.complete
        other.has_unseen_files = self.has_unseen_files
        return other

    def add_unseen_step(self, origin: Origin) -> None:
        """Notes something that may have set any variable, file or package."""
        self.complete = False
        self.has_unseen_files = True
        self.installs.append(Install(origin, unseen=True))
        self.history.append(HOLE)

    def may_have_made(self, name: str) -> bool:
        """Whether an earlier command may have created a file of this name."""
        return self.has_unseen_files or any(name in entry for entry in self.history)

    def keeps_file(self, since: int, path: str) -> bool:
        """Whether a file outlives the job, or a command after the one at `since` may use it."""
        if not self.is_discarded:
            return True
        parts = path.split("/")
        for entry in [*self.cached_paths, *self.history[since:]]:
            for word in entry.split():
                name = posixpath.basename(word.rstrip("/"))
                if name in (HOLE, ".") or any(fnmatchcase(part, name) for part in parts):
                    return True
        return False


class Process:
    """A shell or a program, with its variables and working folder."""

    def __init__(self, machine: Machine, job: Job, directory: str | None) -> None:
        self.machine = machine
        self.job = job
        self.directory = directory
        self.variables: dict[str, Variable] = {}
        self.changed: set[str] = set()  # the variables that the shell has set or unset
        self.arguments: Sequence[Text] = ()  # `$0`, `$1` and so on
        self.pushed_folders: list[Text] = []
        self.functions: dict[str, Callable[[Process], Result]] = {}
        self.installs: Sequence[Install] = ()  # those of a launcher, such as `uv run --with`
        self.facts: Sequence[Fact] = ()
        self.caller: Origin | None = None  # the command in a deployment file that led here
        self.parent_scripts: frozenset[str] = frozenset()  # the Python files that started it
        self.complete = True
        self.may_fail = False
        self.is_conditional = False  # it may not be reached
        self.is_guarded = False  # a test in the shell decides whether it is reached
        self.exports_all = False
        self.to_export: frozenset[str] = frozenset()  # exported, and still without a value
        self.has_ended = False
        self.depth = 0

    def subshell(self) -> "Process":
        other = copy(self)
        other.changed = set()
        other.variables = dict(self.variables)
        other.functions = dict(self.functions)
        other.depth += 1
        return other

    def child(self, command: CommandLine) -> "Process":
        """A program that this one starts. It gets only the exported variables."""
        other = self.subshell()
        other.variables = self.exported()
        other.functions = {}
        other.exports_all = False
        other.to_export = frozenset()
        other.caller = self.caller or command.origin
        return other

    def exported(self) -> dict[str, Variable]:
        return {name: variable for name, variable in self.variables.items() if variable.exported}

    def run_script(self, script: Text) -> Result:
        return self.machine.shell.run_script(self, script)

    def run_command(self, command: CommandLine) -> Result:
        if not command.words or not self.may_continue(command.origin):
            return SILENT
        return self.machine.shell.run_command(self, command)

    def may_continue(self, origin: Origin) -> bool:
        """Counts one step. False if the job has taken too many, or is nested too deeply."""
        if self.take_step():
            return True
        self.give_up(origin)
        return False

    def take_step(self) -> bool:
        self.machine.commands_left -= 1
        return self.machine.commands_left >= 0 and self.depth <= MAX_DEPTH

    def give_up(self, origin: Origin) -> None:
        if self.machine.commands_left >= -1:
            self.cannot_follow(origin, Obstacle.TOO_LARGE)

    def cannot_follow(self, origin: Origin, obstacle: Obstacle) -> None:
        self.machine.complete = False
        self.machine.has_unseen_files = True
        self.report(origin, obstacle)

    def report(self, origin: Origin, obstacle: Obstacle) -> None:
        """Outside production, a command that may be no pipeline at all is not worth a finding."""
        if self.job.production or obstacle not in (Obstacle.COMPUTED_SCRIPT, Obstacle.INLINE_CODE):
            self.machine.repository.cannot_follow(self.caller or origin, obstacle)

    @property
    def script_name(self) -> Text:
        """The value of `$0`."""
        if not self.arguments:
            return COMPUTED
        return self.arguments[0]

    @property
    def is_complete(self) -> bool:
        return self.complete and self.machine.complete

    def get(self, name: str) -> Text | None:
        """A variable's value. None if it is certainly not set."""
        if name in self.variables:
            return self.variables[name].text
        if name == "HOME":
            return Text.plain(self.machine.home)
        if name == "PWD" and self.directory:
            return Text.plain(self.directory)
        if name == "PYTHONPATH":
            return None
        patterns = self.machine.platform_variables
        if not self.is_complete or any(fnmatchcase(name, pattern) for pattern in patterns):
            return COMPUTED
        return None

    def assign(self, name: Text, value: Text, *, export: bool = False) -> None:
        if not name.is_known:
            self.complete = False
        elif re.fullmatch(r"[\w.-]+", name.value):
            earlier = self.variables.get(name.value)
            exported = export or self.exports_all or name.value in self.to_export
            if earlier is not None and earlier.exported:
                exported = True
            self.put(name.value, Variable.assigned(name, value, exported=exported))

    def export(self, name: str) -> None:
        """Exports a variable, even if it gets its value only later."""
        if name in self.variables:
            self.put(name, self.variables[name]._replace(exported=True))
        else:
            self.to_export |= {name}

    def put(self, name: str, variable: Variable | None) -> None:
        """Sets a variable, or unsets it."""
        self.changed.add(name)
        if variable is None:
            self.variables.pop(name, None)
        else:
            self.variables[name] = variable

    def absolute(self, path: str) -> str | None:
        """None if the path or the working folder is unknown."""
        return absolute_path(path, self.directory, self.machine.home)

    def read(self, path: Text) -> Text | None:
        """A file's text. None if the file is absent, or its path is unknown."""
        absolute = self.absolute(path.value)
        if absolute is None:
            return None
        return self.machine.files.read(absolute)

    def write(self, path: Text, content: Content, *, append: bool = False) -> None:
        target = self.absolute(path.value)
        if target is None:
            if is_settings_file(path.value) or path.value.endswith(HOLE):
                self.machine.complete = False
            return
        files = self.machine.files
        earlier = files.written.get(target)
        is_conditional = self.is_conditional or (earlier is not None and earlier.is_conditional)
        if append:
            earlier = earlier or Content(content.origin, files.read(target) or EMPTY)
            content = Content(content.origin, content.text, after=earlier)
        elif self.is_conditional and earlier:
            content = Content(content.origin)
        else:
            content = Content(content.origin, content.text, content.copy_of)
        content.is_conditional = is_conditional
        files.written[target] = content


def absolute_path(path: str, directory: str | None, home: str) -> str | None:
    if path == "~" or path.startswith("~/"):
        path = home + path[1:]
    if HOLE in path or (directory is None and not path.startswith("/")):
        return None
    return posixpath.normpath("/" + posixpath.join(directory or "", path).lstrip("/"))
