"""`subprocess` and `os.system`, which start other programs."""

from functools import partial
from typing import NamedTuple

from prodgate.analysis.python.interpreter.context import CodeContext
from prodgate.analysis.python.interpreter.paths import RepositoryPath, join_paths
from prodgate.analysis.python.interpreter.runtime import OutsideCall, Runtime
from prodgate.analysis.python.interpreter.values import (
    INHERITED,
    NONE,
    UNKNOWN,
    KnownFunction,
    PythonCall,
    Sentinel,
    Table,
    Value,
    entries_of,
    function,
    items_of,
    truth,
)
from prodgate.analysis.python.libraries.dotenv import EnvFiles
from prodgate.analysis.python.libraries.environ import ENVIRON, Environ
from prodgate.analysis.python.module import Expr

_STARTING = [
    f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")
]
_STARTING_A_SHELL = ("subprocess.getoutput", "subprocess.getstatusoutput", "os.system", "os.popen")
STARTERS = (*_STARTING, *_STARTING_A_SHELL)
WORKING_FOLDER = ("os", "working folder")  # a key of `Runtime.process`


class ChildProcess(NamedTuple):
    """A program that code starts."""

    expr: Expr
    words: list[Value]
    is_script: bool  # whether its only word is a whole command line
    folder: Value  # it holds None for the folder that the parent started in
    variables: dict[str, Value]  # those that code sets; one may be `ABSENT`
    inherits: bool  # whether it also gets the variables that the parent started with
    has_unseen_variables: bool
    context: CodeContext


class Processes:
    """Notes each child process, with the folder and the variables that it gets."""

    def __init__(self, runtime: Runtime, files: EnvFiles) -> None:
        self._runtime = runtime
        self._files = files
        self.children: list[ChildProcess] = []
        self._starter = KnownFunction(self._start)
        self._shell_starter = KnownFunction(partial(self._start, in_shell=True))

    def names(self) -> dict[str, Value]:
        names = dict.fromkeys(_STARTING, Value(self._starter))
        names |= dict.fromkeys(_STARTING_A_SHELL, Value(self._shell_starter))
        names |= dict.fromkeys(("os.getcwd", "pathlib.Path.cwd"), function(self._working_folder))
        names["os.chdir"] = function(self._change_folder)
        return names

    def ignore(self) -> None:
        """Spares a tool the code that only builds commands. Call it before the program starts."""
        self._starter.is_plain = self._shell_starter.is_plain = True

    def _working_folder(self, call: PythonCall) -> Value:
        start = Value(RepositoryPath(self._files.from_working_folder("")))
        return self._runtime.process.get(WORKING_FOLDER, start).otherwise(start)

    def _change_folder(self, call: PythonCall) -> Value:
        self._runtime.outside_calls.append(OutsideCall("os.chdir", call, self._runtime.context))
        folder = join_paths(self._working_folder(call), call.argument(0, "path"))
        self._runtime.store(self._runtime.process, WORKING_FOLDER, folder)
        return NONE

    def _start(self, call: PythonCall, *, in_shell: bool = False) -> Value:
        runtime = self._runtime
        runtime.outside_calls.append(OutsideCall("subprocess.run", call, runtime.context))
        if self._starter.is_plain:
            return UNKNOWN
        runtime.events += 1
        folder = call.keywords.get("cwd", NONE)
        if folder.data is None:
            folder = runtime.process.get(WORKING_FOLDER, NONE)
        elif WORKING_FOLDER in runtime.process:
            folder = join_paths(self._working_folder(call), folder)
        entries = self._entries(call.keywords.get("env", NONE))
        variables = {name: value for name, value in entries.items() if isinstance(name, str)}
        is_unseen = call.open or (Sentinel.OTHER_KEYS in entries and INHERITED not in entries)
        inherits = is_unseen or INHERITED in entries
        is_unseen = is_unseen or (inherits and (ENVIRON, Sentinel.OTHER_KEYS) in runtime.process)
        in_shell = in_shell or truth(call.keywords.get("shell", NONE)) is True
        command = call.argument(0, "args")
        context = runtime.context
        if len(command.options) > 1:
            context = context._replace(handed_on=True)
        for option in command.options:
            words, is_script = [option], True
            if type(option.data) is Table:
                words, is_open = items_of(option)
                words += [UNKNOWN] * is_open
                is_script = in_shell and len(words) == 1
            started = (words, is_script, folder, variables, inherits, is_unseen)
            self.children.append(ChildProcess(call.expr, *started, context))
        return UNKNOWN

    def _entries(self, given: Value) -> dict[object, Value]:
        """What `env=` holds, with all that code has set if it takes in `os.environ`."""
        entries: dict[object, Value] = {INHERITED: NONE}
        if given.data is not None and not isinstance(given.data, Environ):
            entries = {**entries_of(given)}
        if INHERITED in entries or Sentinel.OTHER_KEYS in entries:
            for key, value in self._runtime.process.items():
                if isinstance(key, tuple) and key[0] == ENVIRON:
                    entries.setdefault(key[1], value)
        return entries
