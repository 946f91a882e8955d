"""Reads the names and versions in lock files.

A lock file may hold megabytes and is written by a program, so it is searched instead of parsed.
"""

import re
from typing import NamedTuple

from prodgate.model import Origin, Source
from prodgate.workspace.dependencies.requirement import Requirement, normalised
from prodgate.workspace.snapshot import Snapshot

_TOML_ENTRY = r'\nname = "([\w.-]+)"\s+version = "([^"\n]+)"'
_JSON_ENTRY = r'"([\w.-]+)": \{[^{}]*"version": "==([^"\n]+)"'
_WORKSPACE_MANIFEST = r"\[manifest\]\s+members"


class LockFile(NamedTuple):
    """The packages of a lock file. That of a workspace holds those of all its members."""

    packages: dict[str, Requirement]
    is_workspace: bool


def read_lock_file(snapshot: Snapshot, path: str) -> LockFile:
    return snapshot.cached(("lock file", path), lambda: _read(snapshot, path))


def _read(snapshot: Snapshot, path: str) -> LockFile:
    source = Source(path, snapshot.peek(path) or "")
    pattern = _TOML_ENTRY
    if path.endswith("Pipfile.lock"):
        pattern = _JSON_ENTRY
    packages = {}
    for match in re.finditer(pattern, source.text):
        name = normalised(match[1])
        origin = Origin(source, (), *match.span(1))
        packages[name] = Requirement(name, f"{name}=={match[2]}", origin)
    return LockFile(packages, bool(re.search(_WORKSPACE_MANIFEST, source.text)))
