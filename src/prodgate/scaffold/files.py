"""The hook and the workflow that `init` writes."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prodgate.deployments import Deployments
from prodgate.deployments.facts import Unrendered
from prodgate.workspace import Snapshot

VALIDATE = "prodgate validate --committed"
_HOOK_FILE = ".pre-commit-config.yaml"
_WORKFLOW_FILE = ".github/workflows/prodgate.yml"
# In a workflow, a folder with a name such as `${{ x }}` would become code.
_PLAIN_COMMAND = r"[\w ./'-]+"


class Addition(NamedTuple):
    """Lines that an existing file lacks."""

    instruction: str  # where they go
    lines: str


class NewFile(NamedTuple):
    """A file to write, and what to add to it instead if it exists."""

    path: str
    text: str
    additions: Sequence[Addition]


def template(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def hook_file(snapshot: Snapshot) -> NewFile:
    hook = template("hook.yaml")
    present = snapshot.peek(_HOOK_FILE) or ""
    additions = []
    if not re.search(r"(?m)^[^#\n]*\bid: *[\"']?prodgate\b", present):
        indent = "  "
        if first_entry := re.search(r"(?m)^( *)- +repo:", present):
            indent = first_entry[1]
        additions.append(Addition("Under `repos:`, add", textwrap.indent(hook, indent)))
    return NewFile(_HOOK_FILE, f"repos:\n{textwrap.indent(hook, '  ')}", additions)


def render_commands(deployments: Deployments) -> list[str]:
    """The commands that render production's charts and overlays."""
    commands = []
    for gap in deployments.unread_production:
        if isinstance(gap.detail, Unrendered) and re.fullmatch(_PLAIN_COMMAND, gap.detail.command):
            commands.append(gap.detail.command)
    return commands


def workflow_file(snapshot: Snapshot, renderers: Sequence[str]) -> NewFile:
    workflow = template("workflow.yml")
    if renderers:
        script = "run: |\n"
        options = ""
        for number, command in enumerate(renderers, 1):
            file = f'"$RUNNER_TEMP/manifests-{number}.yaml"'
            script += f"          {command} > {file}\n"
            options += f" --manifests {file}"
        workflow = workflow.replace(f"run: {VALIDATE}", f"{script}          {VALIDATE}{options}")
    additions = []
    if not re.search(r"prodgate validate|uses:.*prodgate", snapshot.peek(_WORKFLOW_FILE) or ""):
        additions.append(Addition("Make it say", workflow))
    return NewFile(_WORKFLOW_FILE, workflow, additions)
