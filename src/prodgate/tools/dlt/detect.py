"""Recognises the projects and files of dlt."""

import posixpath
import re
from typing import TYPE_CHECKING

from prodgate.model import KeyPath, Sensitivity
from prodgate.tools.shared import names_a_key
from prodgate.workspace import Snapshot, is_yaml

if TYPE_CHECKING:
    from prodgate.analysis.python import Codebase, Module

NAME = "dlt"
SETTINGS_FOLDER = ".dlt"
PROJECT_FILE = "dlt.yml"
PIPELINE_FUNCTIONS = ("dlt.pipeline", "dlt.attach", "dlt.run")
PIPELINE_CALL = r"pipeline(?:\s*\(| as )|dlt\.(?:attach|run)\("

_ENTITY_KEYS = ("sources", "destinations", "pipelines")
_PROJECT_KEYS = ("profiles", *_ENTITY_KEYS)
_OWN_SECTION = (
    r"(?m)^[ \t]*+\[?[ \t]*+(?:[\w-]++\.)?"
    r"(?:destinations?|sources|runtime|load|normalize|extract)[ \t]*+[.\]]"
)
_PLAIN_SECTIONS = frozenset({"extract", "normalize", "load", "data_writer", "schema", "pipelines"})


def is_root(snapshot: Snapshot, folder: str) -> bool:
    if snapshot.has_folder(posixpath.join(folder, SETTINGS_FOLDER)):
        return True
    if PROJECT_FILE not in snapshot.names(folder):
        return False
    return is_project_file(snapshot.peek(posixpath.join(folder, PROJECT_FILE)))


def is_project_file(text: str | None) -> bool:
    """Whether a file called dlt.yml is dlt's. One that cannot be read is taken to be."""
    return text is None or names_a_key(text, _PROJECT_KEYS)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    """Whether a file that the user names holds dlt's settings."""
    name = posixpath.basename(path)
    if name == "pyproject.toml":
        return False
    if ".toml" in name:
        return "/.dlt/" in f"/{path}" or re.search(_OWN_SECTION, text) is not None
    if name == PROJECT_FILE:
        return is_project_file(text)
    return is_yaml(name) and names_a_key(text, _ENTITY_KEYS)


def defines_pipeline(module: "Module", code: "Codebase") -> bool:
    return any(code.callee(call) in PIPELINE_FUNCTIONS for call in module.calls)


def sensitivity_of(key: KeyPath) -> Sensitivity:
    if key and key[0] in _PLAIN_SECTIONS:
        return Sensitivity.PLAIN
    return Sensitivity.UNKNOWN
