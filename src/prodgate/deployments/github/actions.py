"""What the actions of other repositories do to a runner."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import Mount
from prodgate.deployments.github.context import WORKSPACE
from prodgate.deployments.machine import Machine
from prodgate.deployments.process import Process, absolute_path
from prodgate.deployments.repository import join_path
from prodgate.deployments.restored import restored_packages
from prodgate.deployments.text import EMPTY, HOLE, Text
from prodgate.model import Doubt, Origin, Unknown
from prodgate.workspace import is_within

# These set no variable that a pipeline reads, and write no settings.
_HARMLESS = (
    "abatilo/actions-poetry actions/cache actions/configure-pages actions/create-github-app-token "
    "actions/setup-go actions/setup-java actions/setup-node actions/setup-python "
    "actions/upload-artifact actions/upload-pages-artifact astral-sh/ruff-action "
    "astral-sh/setup-uv aws-actions/amazon-ecr-login azure/setup-helm azure/setup-kubectl "
    "docker/login-action docker/metadata-action "
    "docker/setup-buildx-action docker/setup-qemu-action dorny/paths-filter "
    "extractions/setup-just fkirc/skip-duplicate-actions google-github-actions/setup-gcloud "
    "gr1n/setup-poetry hashicorp/setup-terraform jlumbroso/free-disk-space oven-sh/setup-bun "
    "pdm-project/setup-pdm pnpm/action-setup slackapi/slack-github-action snok/install-poetry "
    "step-security/harden-runner syphar/restore-pip-download-cache syphar/restore-virtualenv "
    "tailscale/github-action"
)
# The cloud of each login action, and the variables that it sets.
_LOGINS = {
    "aws-actions/configure-aws-credentials": (
        "aws",
        "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_REGION AWS_DEFAULT_REGION",
    ),
    "google-github-actions/auth": (
        "gcp",
        "GOOGLE_APPLICATION_CREDENTIALS GOOGLE_GHA_CREDS_PATH GOOGLE_CLOUD_PROJECT GCP_PROJECT "
        "GCLOUD_PROJECT CLOUDSDK_*",
    ),
    "azure/login": ("azure", ""),
}
# The inputs in which an action takes a command.
_COMMAND_INPUT = r"args|cmd|run|\w*script|[\w-]*commands?"


@dataclass
class Workspace:
    """What the actions of a job have brought so far."""

    has_checkout: bool = False
    restored: Doubt | None = None


def reads_input(uses: str, name: str) -> bool:
    """Whether an input of an action can change what the commands of a job get."""
    return _action_name(uses) not in _HARMLESS.split() or name.lower() in ("path", "cache")


def _action_name(uses: str) -> str:
    """The owner and the repository, without a folder or a version."""
    return "/".join(uses.lower().partition("@")[0].split("/")[:2])


def use_action(
    process: Process, workspace: Workspace, uses: str, inputs: Mapping[str, Text], origin: Origin
) -> None:
    machine = process.machine
    action = _action_name(uses)
    path = inputs.get("path", EMPTY).value
    if action in ("actions/cache", "actions/setup-python", "syphar/restore-virtualenv"):
        cached = f"{path}\n{inputs.get('cache', EMPTY).value}\n{action}"
        if "/save@" not in uses:
            workspace.restored = workspace.restored or restored_packages(origin, cached)
    _note_setup(machine, action, inputs)
    if action in _LOGINS:
        cloud, variables = _LOGINS[action]
        machine.identities.append(cloud)
        machine.platform_variables += variables.split()
    elif action == "actions/checkout":
        _check_out(process, workspace, inputs, origin)
    elif action == "actions/cache":
        machine.cached_paths.append(path)
        machine.command_lines.append(f"restore {path}")
        workspace.has_checkout |= bool(re.search(rf"(?m)^(?:[./*]+|{WORKSPACE}.?)$", path))
    elif action in ("actions/upload-artifact", "actions/upload-pages-artifact"):
        machine.note_use(path)
    elif action == "docker/build-push-action":
        _build_image(process, inputs, origin)
    elif action == "actions/setup-python" and "pip-install" in inputs:
        machine.add_unseen_packages(origin, "this action installs packages")
    elif action not in _HARMLESS.split() and not action.endswith("/prodgate"):
        machine.add_unseen_step(origin, "this action may set any variable, file or package")
        _note_commands(process, inputs, origin)


def _note_setup(machine: Machine, action: str, inputs: Mapping[str, Text]) -> None:
    if program := re.search(r"-(poetry|python|uv)$", action):
        machine.command_lines.append(f"set up {program[1]}")
    if action == "astral-sh/setup-uv" and "python-version" in inputs:
        machine.platform_variables.append("UV_PYTHON")


def _note_commands(process: Process, inputs: Mapping[str, Text], origin: Origin) -> None:
    commands = [text for name, text in inputs.items() if re.fullmatch(_COMMAND_INPUT, name)]
    if process.machine.repository.names_pipeline(Text.join(commands, "\n").value):
        process.report(origin, Obstacle.ELSEWHERE)


def _check_out(
    process: Process, workspace: Workspace, inputs: Mapping[str, Text], origin: Origin
) -> None:
    """The first mount of a runner is this repository, which is there even without a checkout."""
    machine = process.machine
    target = absolute_path(inputs.get("path", EMPTY).value, WORKSPACE)
    if inputs.keys() & {"ref", "submodules"}:
        machine.doubt(origin, "this checkout may bring other files", Unknown.FILES)
    if target is None:
        machine.add_unseen_step(origin, "the folder of this checkout is computed")
    elif inputs.get("repository", EMPTY).value in ("", HOLE):
        mount = _repository_mount(machine, target, inputs)
        if inputs.get("clean", EMPTY).value != "false" and not process.is_conditional:
            machine.files.clear(target)
        if workspace.has_checkout:
            machine.files.mounts.append(mount)
        else:
            machine.files.mounts[0] = mount
    else:
        why = "this other repository may hold settings"
        machine.doubt(origin, why, Unknown.VARIABLES, Unknown.FILES)
        if target == machine.files.mounts[0].target:
            machine.files.mounts[0] = machine.files.mounts[0]._replace(target="/github/replaced")
    workspace.has_checkout = True


def _repository_mount(machine: Machine, target: str, inputs: Mapping[str, Text]) -> Mount:
    root = machine.files.mounts[0].source
    includes = machine.repository.snapshot.is_exposed
    listed = inputs.get("sparse-checkout", EMPTY)
    has_patterns = inputs.get("sparse-checkout-cone-mode", EMPTY).value == "false"
    if listed.value and listed.is_known and not has_patterns:
        folders = [join_path(root, line.strip(" /")) for line in listed.value.splitlines() if line]
        includes = partial(_is_in_cone, includes, folders)
    return Mount(root, target, includes)


def _is_in_cone(is_exposed: Callable[[str], bool], folders: Sequence[str], path: str) -> bool:
    """A sparse checkout has the listed folders, and the files directly in those above them."""
    for folder in folders:
        if is_within(path, folder) or is_within(folder, posixpath.dirname(path)):
            return is_exposed(path)
    return False


def _build_image(process: Process, inputs: Mapping[str, Text], origin: Origin) -> None:
    words = [Text.plain("docker"), Text.plain("build"), inputs.get("context", Text.plain("."))]
    for name, option in (("file", "-f"), ("target", "--target"), ("tags", "-t")):
        for value in inputs.get(name, EMPTY).split(r"[^\s,]+"):
            words += [Text.plain(option), value]
    for value in inputs.get("build-args", EMPTY).split(r"\S.*"):
        words += [Text.plain("--build-arg"), value]
    process.run_command(CommandLine(words, origin))
