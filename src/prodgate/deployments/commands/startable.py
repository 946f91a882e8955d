"""Finds a script that cannot start, because of the way in which it was saved."""

import posixpath
import re

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text, first_or

_CONVERTER = r"2unix|fromdos|iconv|recode|ff=unix|\\r|\\015|\r"


def check_text(process: Process, command: CommandLine, path: Text) -> None:
    """Notes line ends or an encoding that a shell cannot read."""
    source = _unchanged_source(process, path)
    if source is None:
        return
    snapshot = process.files.snapshot
    cause = None
    if b"\0" in snapshot.read(source)[:4]:
        cause = Cause.NOT_UTF8
    elif snapshot.has_windows_line_ends(source):
        cause = Cause.WINDOWS_LINE_ENDS
    if cause and not re.search(_CONVERTER, "\n".join(process.machine.command_lines)):
        process.stop_at(command.origin, cause, source)


def check_program(process: Process, command: CommandLine) -> None:
    """Notes why a file of the repository does not start by its path alone."""
    path, machine = command.words[0], process.machine
    source = _unchanged_source(process, path)
    if source is None:
        return
    if source.endswith(".py") and not _has_shebang(process, path):
        process.stop_at(command.origin, Cause.NO_SHEBANG, source, "python")
    check_text(process, command, path)
    # An image may get the right from `COPY --chmod`, or from a build on Windows.
    if machine.is_discarded and not _may_be_executable(process, path, source):
        process.stop_at(command.origin, Cause.NOT_EXECUTABLE, source)


def check_first_line(process: Process, command: CommandLine) -> None:
    """Notes a shell script without a `#!` line, where no shell starts it."""
    path = first_or(command.words, EMPTY)
    source = _unchanged_source(process, path)
    if source and re.search(r"/.*\.sh$", path.value) and not _has_shebang(process, path):
        process.stop_at(command.origin, Cause.NO_SHEBANG, source, "sh")


def _has_shebang(process: Process, path: Text) -> bool:
    return (process.read(path) or EMPTY).value.startswith("#!")


def _may_be_executable(process: Process, path: Text, source: str) -> bool:
    machine, name = process.machine, posixpath.basename(source)
    if process.files.snapshot.is_executable(source) or machine.may_have_made(name):
        return True
    for line in machine.command_lines:
        if "chmod " in line and (name in line or re.search(r"[*$]| -R| --rec", line)):
            return True
    return process.absolute(path.value) in process.files.written


def _unchanged_source(process: Process, path: Text) -> str | None:
    """The file of the repository at a path, unless an earlier command has changed it."""
    if not (process.read(path) or EMPTY).is_known:
        return None
    return process.find_file(path.value)
