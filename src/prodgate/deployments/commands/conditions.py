"""The shell's tests, where their answer is the same each time."""

import operator
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from prodgate.deployments.command_line import CommandLine, Result, Status
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text
from prodgate.workspace import is_dotenv

_NUMBER = r"(?:0|[1-9][0-9]{0,17})"
_COMPARISON = rf"{_NUMBER} -(?:eq|ne|[lg][te]) {_NUMBER}"


def negated(status: Status) -> Status:
    if status is Status.SUCCESS:
        return Status.FAILURE
    if status is Status.FAILURE:
        return Status.SUCCESS
    return Status.UNKNOWN


def run_test(process: Process, command: CommandLine) -> Result:
    return Result(_evaluate(process, command.arguments), EMPTY)


def test_expression(process: Process, words: Sequence[tuple[Text, str]]) -> Status:
    """`[[ ... ]]`. Each word comes with its form as a pattern."""
    patterns = [pattern for _, pattern in words]
    if not patterns or any(re.search(r"[()]", pattern) for pattern in patterns):
        return Status.UNKNOWN
    for joint, decisive in (("||", Status.SUCCESS), ("&&", Status.FAILURE)):
        if joint in patterns:
            index = patterns.index(joint)
            sides = {test_expression(process, each) for each in (words[:index], words[index + 1 :])}
            if decisive in sides:
                return decisive
            if Status.UNKNOWN in sides:
                return Status.UNKNOWN
            return negated(decisive)
    return _evaluate(process, [word for word, _ in words], patterns[-1])


def _evaluate(process: Process, words: Sequence[Text], pattern: str | None = None) -> Status:
    if not all(word.is_certain for word in words):
        return Status.UNKNOWN
    match [word.value for word in words]:
        case [left, "=" | "==" | "!=" as sign, right]:
            is_equal = left == right
            if pattern is not None:
                is_equal = fnmatchcase(left, pattern)
            return _status(holds=is_equal == (sign != "!="))
        case [left, sign, right] if re.fullmatch(_COMPARISON, f"{left} {sign} {right}"):
            return _status(holds=getattr(operator, sign[1:])(int(left), int(right)))
        case ["!", _, *_]:
            return negated(_evaluate(process, words[1:], pattern))
        case [text] | ["-n", text]:
            return _status(holds=bool(text))
        case ["-v", name] if name.isidentifier() and (process.get(name) or EMPTY).is_certain:
            return _status(holds=process.get(name) is not None)
        case ["-z", text]:
            return _status(holds=not text)
        case ["-f" | "-e" | "-s" | "-r" | "-d" as kind, path]:
            return _exists(process, kind, path)
    return Status.UNKNOWN


def _exists(process: Process, kind: str, path: str) -> Status:
    absolute = process.absolute(path)
    if absolute is None or not path:
        return Status.UNKNOWN
    files = process.files
    if kind in ("-d", "-e") and files.is_folder(absolute) and not files.removed:
        return Status.SUCCESS
    if absolute in files.written and (files.written[absolute].is_conditional or kind == "-s"):
        return Status.UNKNOWN
    if files.has_file(absolute):
        if kind == "-s":
            return _status(holds=bool((files.read(absolute) or EMPTY).value))
        return _status(holds=kind != "-d")
    # Any program may have made another file, but an env file comes only from a step in sight.
    if is_dotenv(path) and process.is_complete:
        return Status.FAILURE
    return Status.UNKNOWN


def _status(*, holds: bool) -> Status:
    if holds:
        return Status.SUCCESS
    return Status.FAILURE
