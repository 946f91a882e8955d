"""Tells whether a script that calls `make` may start a pipeline, without following its shell."""

import posixpath
import re

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.make import make
from prodgate.deployments.commands.makefile import MAKEFILES
from prodgate.deployments.filesystem import Mount
from prodgate.deployments.machine import Machine
from prodgate.deployments.process import Job, Process
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import HOLE, Text
from prodgate.model import Origin
from prodgate.workspace import Snapshot

# A call that has only targets, and no option or variable.
_PLAIN_CALL = r"(?m)(?<![\w./-])make((?: +\w[\w./-]*)+) *(?=$|[;&|])"
_MAX_MAKEFILES = 20


def script_may_start(repository: RepositoryScan, script: str) -> bool:
    def unless_harmless(call: re.Match[str]) -> str:
        if all(_is_harmless(repository, goal) for goal in call[1].split()):
            return ""
        return call[0]

    return repository.may_start_program(re.sub(_PLAIN_CALL, unless_harmless, script))


class _Recorder:
    """A shell that only collects the lines which it is given."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def run_script(self, process: Process, script: Text) -> Result:
        self.lines.append(script.value.replace(HOLE, "${_}"))
        return Result()

    def run_command(self, process: Process, command: CommandLine) -> Result:
        return Result()


def _is_harmless(repository: RepositoryScan, goal: str) -> bool:
    """The working folder is not known yet, so every Makefile with this target counts."""

    def decide() -> bool:
        snapshot = repository.snapshot
        folders = snapshot.cached(_makefile_folders, lambda: _makefile_folders(snapshot))
        if len(folders) > _MAX_MAKEFILES:
            return False
        lines = []
        for folder in folders:
            lines += _recipe_lines(repository, folder, goal)
        return bool(lines) and not any(map(repository.may_start_program, lines))

    return repository.snapshot.cached((_is_harmless, repository.programs, goal), decide)


def _makefile_folders(snapshot: Snapshot) -> list[str]:
    return [each for each in snapshot.walk("") if not snapshot.names(each).isdisjoint(MAKEFILES)]


def _recipe_lines(repository: RepositoryScan, folder: str, goal: str) -> list[str]:
    recorder = _Recorder()
    machine = Machine(repository)
    machine.files.mounts.append(Mount("", "/", repository.snapshot.is_exposed))
    machine.add_unseen_step(Origin(), "the job may set any variable")
    process = Process(machine, recorder, Job(""), posixpath.join("/", folder))
    make(process, CommandLine([Text.plain("make"), Text.plain(goal)], Origin()))
    if machine.commands_left < 0:
        return ["make"]
    return recorder.lines
