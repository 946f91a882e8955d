"""The faults of a project at which its installer stops."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Process
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Fault, Unreadable, closest
from prodgate.workspace.dependencies import normalised
from prodgate.workspace.dependencies.workspaces import project_in, workspace_of

_LOCK_START = r"(?:#.*\n|\s)*+version = \d"


def check_project(process: Process, folder: str, sections: Sequence[Text] = ()) -> None:
    """`sections` name groups or extras, which some pyproject.toml of the workspace must have."""
    snapshot = process.files.snapshot
    project = project_in(snapshot, folder)
    if project is None:
        return
    for fault in snapshot.document(posixpath.join(folder, "pyproject.toml"), Format.TOML).faults:
        if isinstance(fault, Unreadable):
            _stop(process, fault)
    if not sections:
        return
    members = [project, *workspace_of(snapshot, project).members.values()]
    if any(one.packages.doubt for one in members):
        return
    known = {"main", *(name.strip("[]") for one in members for name in one.includes if name)}
    for name in Text.join(sections, " ").split(r"[^\s,]+"):
        if name.is_certain and name.origin.source and normalised(name.value) not in known:
            meant = closest(name.value, known)
            _stop(process, Fault(Cause.UNKNOWN_GROUP, name.origin, [name.value], meant=meant))


def check_lock(process: Process, command: CommandLine, folder: str) -> None:
    """With `--frozen` or `--locked`, uv needs the lock file of the project's workspace."""
    machine, snapshot = process.machine, process.files.snapshot
    project = project_in(snapshot, folder)
    if not project or machine.may_have_made("uv.lock") or machine.generator or machine.cached_paths:
        return
    path = posixpath.join(workspace_of(snapshot, project).root.folder, "uv.lock")
    # An image may be built beside a file that git ignores.
    is_broken = machine.is_discarded
    if snapshot.has(path) and snapshot.is_exposed(path):
        text = snapshot.peek(path)
        is_broken = text is not None and not re.match(_LOCK_START, text)
    if is_broken:
        _stop(process, Fault(Cause.NO_LOCK_FILE, process.caller or command.origin))


def _stop(process: Process, fault: Fault | Unreadable) -> None:
    machine = process.machine
    if not (process.condition or process.may_fail or process.is_tested or fault in machine.faults):
        machine.faults = [*machine.faults, fault]
        machine.add_unseen_packages(fault.origin, "the installer stops here")
