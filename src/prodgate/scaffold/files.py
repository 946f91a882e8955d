"""The hook and the workflow that `init` writes."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prodgate.workspace import Snapshot

_HOOK_FILE = ".pre-commit-config.yaml"
_WORKFLOW_FILE = ".github/workflows/prodgate.yml"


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


def workflow_file(snapshot: Snapshot) -> NewFile:
    workflow = template("workflow.yml")
    additions = []
    if not re.search(r"prodgate validate|uses:.*prodgate", snapshot.peek(_WORKFLOW_FILE) or ""):
        additions.append(Addition("Make it say", workflow))
    return NewFile(_WORKFLOW_FILE, workflow, additions)
