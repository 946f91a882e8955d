"""Finds a run that starts outside the virtual environment that has its packages."""

import posixpath
import re

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import UnusedEnvironment
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, HOLE, Text
from prodgate.model import Doubt, Install, Origin, Unknown

_ACTIVE = "VIRTUAL_ENV"
_INSTALLERS = r"(?:pip|pipx|pipenv|poetry(?:-[\w-]+)?|setuptools|uv|virtualenv|wheel)(?![\w.-]).*"
# Variables that may change where packages are installed, or where they are found.
_REDIRECTING_VARIABLE = (
    r"PATH$|PYTHON(?:HOME|PATH)|CONDA|PIP_(?:TARGET|PREFIX|USER|PYTHON)|PIPENV_SYSTEM"
    r"|POETRY_VIRTUALENVS_CREATE|UV_(?:PROJECT_ENV|SYSTEM|PYTHON$|CONFIG|ACTIVE)"
)
_REDIRECTING_OPTION = r"--(?:system|target|prefix|python|active|user|root)\b|-[pt]"
_REDIRECTING_FILE = r"GITHUB_PATH|poetry|uv\.toml|\.pth$|/bin/"
_REDIRECTING_KEY = r"\b(?:create|system|target|prefix)\s*="
# Before release 6, `setup-uv` activates an environment if it is given a version of Python.
_REDIRECTING_WORKFLOW = (
    r"(?i)activate-environment|virtualenvs-create|setup-uv@(?!v(?:[6-9]|\d\d))"
    r"|restore-virtualenv|uses:\W*\./|\{0\}"
)


def activate(process: Process) -> None:
    """`source .venv/bin/activate`."""
    process.put(_ACTIVE, Variable(COMPUTED))
    if process.condition:
        process.machine.shared_packages = process.condition._replace(what=Unknown.PACKAGES)


def note_command(process: Process, command: CommandLine) -> None:
    """Notes a command after which it is unknown which Python has which packages."""
    line = Text.join(command.words, " ").value
    by_path = "/" in command.words[0].value and command.program not in ("sh", "bash")
    changes_python = command.program in ("deactivate", "alias", "ln", "pyenv")
    if by_path or changes_python or re.search(r"virtualenvs\.create|site-packages", line):
        why = "this command may change which Python is used"
        process.machine.shared_packages = Doubt(Unknown.PACKAGES, command.origin, why)


def note_installs(process: Process, command: CommandLine, installs: list[Install]) -> None:
    """Adds installs to the machine, and notes whether they go into a virtual environment."""
    machine = process.machine
    machine.installs += installs
    if _is_redirected(process) or not _installs_apart(process, command):
        return
    if not any(re.match(_REDIRECTING_OPTION, word.value) for word in command.arguments):
        machine.separate_installs += installs


def _installs_apart(process: Process, command: CommandLine) -> bool:
    if _ACTIVE in process.variables:
        # Set by hand, the variable does not change which `pip` is started.
        return process.variables[_ACTIVE].origin.source is None
    return command.program in ("uv", "poetry", "pipenv")


def _is_redirected(process: Process) -> bool:
    for name, variable in process.variables.items():
        if name == "PYTHONPATH" and not re.search(f"env|lib|{HOLE}", variable.text.value):
            continue
        if re.match(_REDIRECTING_VARIABLE, name):
            return True
    return False


def unused_environment(process: Process, origin: Origin) -> UnusedEnvironment | None:
    """None unless it is certain that the command at `origin` gets none of the packages."""
    machine = process.machine
    if not machine.separate_installs or machine.shared_packages or not process.is_complete:
        return None
    if process.has_launcher or process.installs or process.is_guarded:
        return None
    if _ACTIVE in process.variables or _is_redirected(process):
        return None
    installs = [install for install in machine.installs if not _has_only_installers(install)]
    if not installs or any(each not in machine.separate_installs for each in installs):
        return None
    if _may_be_configured(process, installs, origin):
        return None
    return UnusedEnvironment(origin, installs[-1].origin)


def _has_only_installers(install: Install) -> bool:
    if install.unseen or install.files or install.projects:
        return False
    return all(re.fullmatch(_INSTALLERS, node.text) for node in install.requirements)


def _may_be_configured(process: Process, installs: list[Install], origin: Origin) -> bool:
    """Whether a file or an action may make the environment the one that every command gets."""
    snapshot = process.machine.repository.snapshot
    files = process.machine.files
    copied = [mount.target for mount in files.mounts if "/.config" in mount.target]
    if copied or any(re.search(_REDIRECTING_FILE, path) for path in files.written):
        return True
    paths = {process.job.name.partition(":")[0], origin.path}
    folders = {"", files.locate(process.directory or "/")}
    for install in installs:
        paths.add(install.origin.path)
        folders.update(install.projects, map(posixpath.dirname, install.files))
    for folder in folders:
        if folder.startswith(("/", "~")):
            continue
        for name in ("poetry.toml", "uv.toml", "pyproject.toml"):
            if re.search(_REDIRECTING_KEY, snapshot.peek(posixpath.join(folder, name)) or ""):
                return True
    return any(re.search(_REDIRECTING_WORKFLOW, snapshot.peek(path) or "") for path in paths)
