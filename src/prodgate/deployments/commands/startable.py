"""Finds a script that cannot start, because of the way in which it was saved."""

import posixpath

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text


def check_text(process: Process, command: CommandLine, path: Text) -> None:
    """Notes line ends or an encoding that a shell cannot read."""
    source = _unchanged_source(process, path)
    if source is None:
        return
    snapshot = process.machine.repository.snapshot
    if b"\0" in snapshot.read(source)[:4]:
        process.stop_at(command.origin, Cause.NOT_UTF8, source)
    elif snapshot.has_windows_line_ends(source):
        process.stop_at(command.origin, Cause.WINDOWS_LINE_ENDS, source)


def check_program(process: Process, command: CommandLine) -> None:
    """Notes why a file of the repository does not start by its path alone."""
    path, machine = command.words[0], process.machine
    source = _unchanged_source(process, path)
    if source is None:
        return
    if source.endswith(".py") and not (process.read(path) or EMPTY).value.startswith("#!"):
        process.stop_at(command.origin, Cause.NO_SHEBANG, source, "python")
    check_text(process, command, path)
    # An image may get the right from `COPY --chmod`, or from a build on Windows.
    if machine.is_discarded and not machine.repository.snapshot.is_executable(source):
        is_written = process.absolute(path.value) in machine.files.written
        if not is_written and not any("chmod " in line for line in machine.command_lines):
            process.stop_at(command.origin, Cause.NOT_EXECUTABLE, source)


def _unchanged_source(process: Process, path: Text) -> str | None:
    """The file of the repository at a path, unless an earlier command may have converted it."""
    absolute = process.absolute(path.value) or ""
    machine = process.machine
    if (
        machine.may_have_made(posixpath.basename(absolute))
        or not (process.read(path) or EMPTY).is_known
    ):
        return None
    return machine.files.find_file(absolute)
