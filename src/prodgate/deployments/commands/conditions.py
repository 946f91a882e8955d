"""The shell's `test` command, where its answer is the same each time."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from prodgate.deployments.command_line import CommandLine, Result, Status
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text
from prodgate.workspace import is_dotenv


def negated(status: Status) -> Status:
    if status is Status.SUCCESS:
        return Status.FAILURE
    if status is Status.FAILURE:
        return Status.SUCCESS
    return Status.UNKNOWN


def run_test(process: Process, command: CommandLine) -> Result:
    words = command.arguments
    if words and words[0].value == "!":
        return Result(negated(_evaluate(process, words[1:])), EMPTY)
    return Result(_evaluate(process, words), EMPTY)


def _evaluate(process: Process, words: Sequence[Text]) -> Status:
    if not all(word.is_certain for word in words):
        return Status.UNKNOWN
    match [word.value for word in words]:
        case [text] | ["-n", text]:
            return _status(holds=bool(text))
        case ["-z", text]:
            return _status(holds=not text)
        case [left, "=" | "==", right]:
            return _status(holds=fnmatchcase(left, right))
        case [left, "!=", right]:
            return _status(holds=not fnmatchcase(left, right))
        case ["-f" | "-e" | "-s" | "-r", path]:
            return _file_exists(process, path)
    return Status.UNKNOWN


def _file_exists(process: Process, path: str) -> Status:
    absolute = process.absolute(path)
    if absolute and process.machine.files.has_file(absolute):
        return Status.SUCCESS
    # Any program may have made another file, but an env file comes only from a step in sight.
    if absolute and is_dotenv(path) and process.is_complete:
        return Status.FAILURE
    return Status.UNKNOWN


def _status(*, holds: bool) -> Status:
    if holds:
        return Status.SUCCESS
    return Status.FAILURE
