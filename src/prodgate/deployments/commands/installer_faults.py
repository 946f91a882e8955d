"""The faults of a project at which its installer stops."""

import posixpath
import re
from collections.abc import Sequence

from prodgate import pins
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, Text
from prodgate.documents import Format
from prodgate.model import Doubt, Fault, Unknown, Unreadable, closest
from prodgate.workspace.dependencies import normalised
from prodgate.workspace.dependencies.workspaces import project_in, workspace_of

_LOCK_START = r"(?:#.*\n|\s)*+version = \d"
_PYTHON_VARIABLES = ("UV_PYTHON", "UV_NO_CONFIG", "UV_CONFIG_FILE")
_CHOOSES_PYTHON = r"python pin|\.python-version|\buv\b.* (?:-p|--python|--no-config|--active)"
_MOST_PATCHES = 40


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


def check_python(process: Process, command: CommandLine, folder: str) -> None:
    """uv stops if the .python-version beside its project asks for a Python that this excludes."""
    machine, snapshot = process.machine, process.files.snapshot
    project, path = project_in(snapshot, folder), posixpath.join(folder, ".python-version")
    if project is None or process.find_file(".python-version") != path:
        return
    if any(process.get(name) is not None for name in _PYTHON_VARIABLES):
        return
    lines = "\n".join([*machine.command_lines, command.line])
    if machine.has_unseen_files or re.search(_CHOOSES_PYTHON, lines):
        return
    version = (process.read(Text.plain(".python-version")) or EMPTY).value.strip()
    allowed = project.root.at("project", "requires-python")
    if not re.fullmatch(r"3\.\d+(?:\.\d+)?", version) or not pins.is_valid(allowed.text):
        return
    releases = [version]
    if version.count(".") == 1:
        releases = [f"{version}.{patch}" for patch in range(_MOST_PATCHES)]
    if allowed.text and not any(pins.admits(allowed.text, one) for one in releases):
        _stop(process, Fault(Cause.OTHER_PYTHON, allowed.origin, [version], related=command.origin))


def check_installed(process: Process, command: CommandLine) -> None:
    """A plain image comes with neither uv nor Poetry, and nor does `setup-python`."""
    machine, name = process.machine, command.words[0].value
    if name not in ("uv", "poetry") or not machine.is_bare or "PATH" in process.variables:
        return
    if not process.is_complete or machine.doubts.about(Unknown.FILES, Unknown.PACKAGES):
        return
    # Any package may depend on it, and any copy may bring it.
    if machine.installs or machine.generator or machine.cached_paths:
        return
    places = [*machine.files.written, *(mount.target for mount in machine.files.mounts)]
    past = "\n".join([machine.base_image, *machine.command_lines, *places])
    if not process.must_succeed or re.search(
        rf"\b{name}\b(?!\.)|/bin\b(?!/sh )|GITHUB_PATH|copy from", past
    ):
        return
    fault = Fault(Cause.NO_INSTALLER, command.origin, [name])
    if machine.base_image:
        machine.faults = [*machine.faults, fault]
    elif "set up python" in machine.command_lines:
        doubt = Doubt(Unknown.PACKAGES, command.origin, "GitHub may add programs to its runners")
        machine.faults = [*machine.faults, fault._replace(doubt=doubt)]


def _stop(process: Process, fault: Fault | Unreadable) -> None:
    machine = process.machine
    if process.must_succeed and fault not in machine.faults:
        machine.faults = [*machine.faults, fault]
        machine.add_unseen_packages(fault.origin, "the installer stops here")
