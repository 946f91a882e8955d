"""pip, and what all installers share: their lists of packages, and the projects that they find."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.installer_faults import check_project
from prodgate.deployments.commands.installer_options import PIP, read_options, without_subcommand
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.starts import report_missing
from prodgate.deployments.commands.virtual_environments import (
    SYSTEM,
    active_environment,
    add_installs,
)
from prodgate.deployments.filesystem import Content
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Install, Node, Selection, Unknown
from prodgate.workspace import ancestors
from prodgate.workspace.dependencies.requirement import read_requirement

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_STANDARD_INPUT = ("-", "/dev/stdin")
ELSEWHERE = ("--target", "--prefix", "--root", "--python", "--system", "--user")


def pip(process: Process, command: CommandLine) -> Result:
    action, words = without_subcommand(process, command.arguments, PIP)
    if action == "uninstall":
        process.machine.add_unseen_packages(command.origin, "this takes packages away")
    if action != "install":
        return Result()
    options = read_options(process, words, PIP)
    environment = active_environment(process)
    # uv puts no pip into its environments, so `uv run pip` may start that of another Python.
    if options.has(*ELSEWHERE) or process.launched_in != SYSTEM:
        environment = None
    if not options.has("--dry-run"):
        add_installs(process, pip_installs(process, command, options, "pip"), environment)
    return Result()


def pip_installs(
    process: Process, command: CommandLine, options: Options, manager: str
) -> list[Install]:
    """What `pip install` and `uv pip install` install."""
    files = options.values("--requirements")
    packages = [*options.values("--editable"), *options.rest]
    selection = Selection(manager, names_in(options, "--extra", every="--all-extras"))
    installs = named_installs(process, command, packages, files, selection)
    for path in files:
        _check_list(process, command, path)
    for group in options.values("--group"):
        path_of_group, _, name = group.value.rpartition(":")
        folder = posixpath.dirname(path_of_group) or "."
        only = Selection(manager, groups=[name], only_groups=True)
        installs += named_installs(process, command, [Text.plain(f"{folder}/")], [], only)
        if not group.is_known:
            process.machine.add_unseen_packages(group.origin, "this group is computed")
    if options.has("--no-deps"):
        # An exported list already holds all that its packages need.
        exported = process.machine.repository.exports.values()
        return [one._replace(no_dependencies=one not in exported) for one in installs]
    return installs


def _check_list(process: Process, command: CommandLine, path: Text) -> None:
    """Reports a requirements file that is absent, unless an earlier program may have made it."""
    machine = process.machine
    if process.read(path) is not None or path.value in _STANDARD_INPUT:
        return
    if process.condition or process.is_guarded or machine.generator or machine.runs:
        return
    report_missing(process, command, path)
    absolute = process.absolute(path.value)
    if absolute is None or "://" in path.value or "*" in absolute:
        return
    if not (process.may_fail or machine.may_have_made(posixpath.basename(absolute))):
        machine.absent_lists[absolute] = path.value


def export(
    process: Process, command: CommandLine, paths: Sequence[Text], installs: Sequence[Install] = ()
) -> Result:
    """Writes or prints a list of packages. Its origin tells a later installer what it holds."""
    text = COMPUTED.placed_at(command.origin)
    process.machine.repository.exports.pop(text.origin, None)
    if len(installs) == 1:
        process.machine.repository.exports[text.origin] = installs[0]
    for path in paths:
        process.write(path, Content(command.origin, text))
    # Releases differ on the folder that the path starts in.
    process.machine.note_use(Text.join(command.arguments, " ").value)
    return Result(output=text)


def names_in(options: Options, *names: str, every: str = "") -> list[str]:
    """The extras or groups that some options name. One that is computed may be any."""
    found = []
    for value in options.values(*names):
        found += re.findall(r"[^\s,]+", value.value)
        if not value.is_known:
            found.append("*")
    if options.has(every):
        found.append("*")
    return found


def in_directory(process: Process, options: Options) -> Process:
    inner = process.subshell()
    directory = options.last("--directory")
    if directory:
        inner.directory = process.absolute(directory.value)
    return inner


def find_project(
    process: Process, command: CommandLine, options: Options, name: str = "pyproject.toml"
) -> tuple[str, str] | None:
    """The nearest project at or above a manager's folder: there, and in the repository."""
    machine = process.machine
    start = process.absolute((options.last("--project") or Text.plain(".")).value)
    for above in ancestors(start or ""):
        folder = above or "/"
        path = posixpath.join(folder, name)
        found = machine.files.find_file(path)
        if found and posixpath.basename(found) == name:
            return folder, posixpath.dirname(found)
        if machine.files.has_file(path):
            start = None
            break
    if start is None or machine.doubts.about(Unknown.FILES):
        machine.add_unseen_packages(command.origin, "the project of this command is out of sight")
    return None


def named_installs(
    process: Process,
    command: CommandLine,
    packages: Sequence[Text],
    file_paths: Sequence[Text],
    selection: Selection,
) -> list[Install]:
    """The packages, project folders and requirements files that a command names."""
    machine = process.machine
    empty = Install(command.origin, selection=selection)
    installs = []
    requirements, files = [], []
    for path in file_paths:
        found = process.find_file(path.value)
        if found is None:
            installs += _exported(process, command, path)
        elif posixpath.basename(found) in _PROJECT_FILES:
            installs.append(empty._replace(projects=[posixpath.dirname(found)]))
        elif found.endswith((".toml", ".py")):
            machine.add_unseen_packages(path.origin, "this kind of list is not read")
        else:
            files.append(found)
    for package in packages:
        name, _, extras = package.value.partition("[")
        project = _project_in(process, name)
        if project is not None:
            check_project(process, project)
            chosen = selection._replace(extras=re.findall(r"[\w.-]+", extras))
            installs.append(empty._replace(projects=[project], selection=chosen))
        elif package.is_known and read_requirement(package.value, package.origin):
            requirements.append(Node(package.value.strip(), package.origin))
        elif not _names_prodgate(package):
            machine.add_unseen_packages(package.origin)
    directory = machine.files.locate(process.directory or "/")
    if requirements or files or not installs:
        installs.append(empty._replace(requirements=requirements, files=files, directory=directory))
    return installs


def _exported(process: Process, command: CommandLine, path: Text) -> list[Install]:
    text = process.read(path) or COMPUTED
    if path.value in _STANDARD_INPUT:
        text = command.stdin
    install = process.machine.repository.exports.get(text.origin)
    if install is None or text.value.strip() != COMPUTED.value:
        process.machine.add_unseen_packages(path.origin, "this list of packages is out of sight")
        return []
    return [install]


def _project_in(process: Process, path: str) -> str | None:
    folder = process.absolute(path)
    if folder is None or not (path.startswith(".") or "/" in path):
        return None
    for name in _PROJECT_FILES:
        found = process.files.find_file(posixpath.join(folder, name))
        if found:
            return posixpath.dirname(found)
    return None


def _names_prodgate(package: Text) -> bool:
    """Whether a URL, or the variable that holds one, is that of this program."""
    origin = package.origin
    typed = package.value
    if origin.source and not package.is_known:
        typed = origin.source.text[origin.start : origin.end]
    return "prodgate" in typed.lower().rpartition("/")[2]
