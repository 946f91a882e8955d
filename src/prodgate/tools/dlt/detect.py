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
_PROJECT_KEYS = ("profiles", "sources", "destinations", "pipelines")
_OWN_SECTION = r"(?m)^[ \t]*+\[?[ \t]*+(?:[\w-]++\.)?(?:destinations?|sources|runtime|load|normalize|extract)[ \t]*+[.\]]"
_PLAIN_SECTIONS = frozenset({"extract", "normalize", "load", "data_writer", "schema", "pipelines"})


def is_root(snapshot: Snapshot, folder: str) -> bool:
    if snapshot.has_folder(posixpath.join(folder, SETTINGS_FOLDER)):
        return True
    return PROJECT_FILE in snapshot.names(folder) and is_project_file(
        snapshot.peek(posixpath.join(folder, PROJECT_FILE))
    )


def is_project_file(text: str | None) -> bool:
    return text is None or names_a_key(text, _PROJECT_KEYS)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    name = posixpath.basename(path)
    if ".toml" in name:
        return name != "pyproject.toml" and (
            "/.dlt/" in f"/{path}" or bool(re.search(_OWN_SECTION, text))
        )
    return is_yaml(name) and names_a_key(
        text, _PROJECT_KEYS if name == PROJECT_FILE else _PROJECT_KEYS[1:]
    )


def defines_pipeline(module: "Module", code: "Codebase") -> bool:
    return any(code.callee(call) == "dlt.pipeline" for call in module.calls)


def field(key: KeyPath) -> Sensitivity:
    return Sensitivity.PLAIN if key and key[0] in _PLAIN_SECTIONS else Sensitivity.UNKNOWN
