"""Which Python gets an install, and which installs a run gets.

An environment is named by its folder. Where that is not certain it is None, which stands for any:
such an install reaches every run, and such a run gets every install.
"""

import posixpath
import re
from collections.abc import Sequence

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import HOLE, Text
from prodgate.model import Doubt, Fault, Install, Origin, Unknown
from prodgate.workspace import ancestors

SYSTEM = ""  # the machine's own Python
TOOLS = "tools"  # those of `uv tool install` and `pipx install`, which give only commands
TEMPORARY = "temporary"  # one that a launcher makes for a single command

_ACTIVE = "VIRTUAL_ENV"
_INSTALLERS = r"(?:pip|pipx|pipenv|poetry(?:-[\w-]+)?|setuptools|uv|virtualenv|wheel)(?![\w.-]).*"
# What may change where packages are installed, or where they are found.
# It is sought in a text of all the names, each on a line of its own.
_REDIRECTING_VARIABLE = (
    r"\n(PATH(?=\n)|PYTHON(?:HOME|PATH).*|CONDA|PIP_(?:TARGET|PREFIX|USER|PYTHON)"
    r"|POETRY_VIRTUALENVS_(?:CREATE|OPTIONS)|UV_CONFIG)"
)
_REDIRECTING_COMMAND = r"virtualenvs\.create|site-packages|env use"
_REDIRECTING_FILE = r"GITHUB_PATH|poetry|uv\.toml|\.pth$|/bin/"
_REDIRECTING_KEY = r"\b(?:create|system|system-site-packages|target|prefix)\s*="
# Before release 6, `setup-uv` activates an environment if it is given a version of Python.
_REDIRECTING_WORKFLOW = (
    r"(?i)activate-environment|virtualenvs-create|setup-uv@(?!v(?:[6-9]|\d\d))|uses:\W*\./|\{0\}"
)


def activate(process: Process, script: Text) -> None:
    """`source .venv/bin/activate`."""
    folder = process.absolute(f"{script.value}/../..")
    process.put(_ACTIVE, Variable(Text.known(folder)))
    if process.launched_in:
        process.launched_in = None
    if process.condition:
        process.machine.shared_packages = process.condition._replace(what=Unknown.PACKAGES)


def note_command(process: Process, command: CommandLine) -> None:
    """Notes a command after which it is unknown which Python has which packages."""
    by_path = "/" in command.words[0].value and command.program not in ("sh", "bash")
    changes_python = command.program in ("deactivate", "alias", "ln", "pyenv")
    if by_path or changes_python or re.search(_REDIRECTING_COMMAND, command.line):
        why = "this command may change which Python is used"
        process.machine.shared_packages = Doubt(Unknown.PACKAGES, command.origin, why)


def active_environment(process: Process) -> str | None:
    """The environment of the `python` and the `pip` that the shell finds."""
    if process.machine.shared_packages or _is_redirected(process):
        return None
    if process.launched_in != SYSTEM:
        return process.launched_in
    if _ACTIVE not in process.variables:
        return SYSTEM
    active = process.variables[_ACTIVE]
    # Set by hand, the variable counts for some programs only.
    if active.origin.source or not active.text.is_known:
        return None
    return active.text.value


def nearest_environment(process: Process) -> str | None:
    """The environment that uv takes outside a project: the active one, else the nearest `.venv`."""
    active = active_environment(process)
    if active != SYSTEM:
        return active
    made = {install.environment for install in process.machine.installs}
    for folder in ancestors(process.directory or ""):
        if f"{folder}/.venv" in made:
            return f"{folder}/.venv"
    return SYSTEM


def environment_of_manager(process: Process, manager: str, folder: str) -> str | None:
    """Poetry and Pipenv take the active environment. Else the project has one of its own."""
    active = active_environment(process)
    if manager == "pdm" or _may_be_configured(process, [process.files.locate(folder)]):
        return None
    if active != SYSTEM:
        return active
    # It may lie elsewhere. But if a command names this folder, it is the one.
    return posixpath.join(folder, ".venv")


def add_installs(
    process: Process, installs: Sequence[Install], environment: str | None, *, exact: bool = False
) -> None:
    """An `exact` command takes away all else that its environment has."""
    machine = process.machine
    machine.doubts |= filter(None, [process.doubts.about(Unknown.PACKAGES)])
    if not process.is_complete:
        environment = None
    if exact and installs and environment and not (process.condition or process.may_fail):
        machine.installs = [each for each in machine.installs if each.environment != environment]
    machine.installs += [install._replace(environment=environment) for install in installs]


def installs_of_run(
    process: Process, origin: Origin, *, is_command: bool
) -> tuple[list[Install], Fault | None]:
    """What a run gets. If that is nothing while another environment has packages, it gets those.

    A command, unlike a script, may be found in the machine's own Python or among its tools.
    """
    machine = process.machine
    everything = [*machine.installs, *process.installs]
    if not everything and machine.is_bare:
        return [Install(origin)], None
    environment = active_environment(process)
    if environment is None or not process.is_complete or process.is_guarded:
        return everything, None
    reached = {None, environment}
    if is_command:
        reached |= {SYSTEM, TOOLS}
    installs = [each for each in machine.installs if each.environment in reached]
    installs += process.installs
    if len(installs) == len(everything):
        return everything, None
    folders = [folder for each in everything for folder in each.projects]
    paths = [origin.path, *(each.origin.path for each in everything)]
    if _may_be_configured(process, folders, paths):
        return everything, None
    unused = [each for each in everything if each.environment != TOOLS and _has_packages(each)]
    if not unused or any(map(_has_packages, installs)):
        return installs or [Install(origin)], None
    if machine.doubts.about(Unknown.PACKAGES):
        return everything, None
    cause = Cause.OTHER_ENVIRONMENT
    if environment == SYSTEM:
        cause = Cause.UNUSED_ENVIRONMENT
    return everything, Fault(cause, origin, related=unused[-1].origin)


def _has_packages(install: Install) -> bool:
    """Whether it installs more than installers."""
    if install.files or install.projects or install.script:
        return True
    return not all(re.fullmatch(_INSTALLERS, node.text) for node in install.requirements)


def _is_redirected(process: Process) -> bool:
    for name in re.findall(_REDIRECTING_VARIABLE, "\n".join(["", *process.variables, ""])):
        if name != "PYTHONPATH" or re.search(f"env|lib|{HOLE}", process.variables[name].text.value):
            return True
    return False


def _may_be_configured(process: Process, folders: list[str], paths: Sequence[str] = ()) -> bool:
    """Whether a file or an action may make an environment the one that every command gets."""
    snapshot = process.files.snapshot
    files = process.files
    copied = [mount.target for mount in files.mounts if "/.config" in mount.target]
    if copied or any(re.search(_REDIRECTING_FILE, path) for path in files.written):
        return True
    for folder in {"", files.locate(process.directory or "/"), *folders}:
        if folder.startswith(("/", "~")):
            continue
        for name in ("poetry.toml", "uv.toml", "pyproject.toml"):
            if re.search(_REDIRECTING_KEY, snapshot.peek(posixpath.join(folder, name)) or ""):
                return True
    workflows = {process.job.name.partition(":")[0], *paths}
    return any(re.search(_REDIRECTING_WORKFLOW, snapshot.peek(path) or "") for path in workflows)
