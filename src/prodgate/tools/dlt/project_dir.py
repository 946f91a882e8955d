"""The folder in which dlt looks for `.dlt`: the working folder, or `DLT_PROJECT_DIR`."""

import posixpath
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from prodgate.model import Node, Run
from prodgate.tools.dlt.detect import SETTINGS_FOLDER
from prodgate.workspace import Environment, Snapshot, ancestors

if TYPE_CHECKING:
    from prodgate.analysis.python import Module

PROJECT_DIR_VARIABLE = "DLT_PROJECT_DIR"
_ASSIGNMENT = (
    rf"""(?m)^[^#\n]*(?:environ\[|setdefault\()["']{PROJECT_DIR_VARIABLE}["'][\],] *=?(.*)"""
)
_LONGEST_STATEMENT = 500


def folder_of_run(run: Run, variables: Mapping[str, Node]) -> str | None:
    """None if the folder cannot be known, or lies outside the repository."""
    named = variables.get(PROJECT_DIR_VARIABLE)
    if named is None or named.value == "":
        return run.directory
    if not named.text:
        return None
    folder = run.locate(named.text)
    if folder is None or posixpath.isabs(folder):
        return None
    return folder


def run_folder(snapshot: Snapshot, run: Run) -> str | None:
    if run.script:
        folder = _folder_set_by_script(snapshot, run.script)
        if folder is not None:
            return folder
    return folder_of_run(run, run.variables)


def settings_root(snapshot: Snapshot, module: "Module", environment: Environment) -> str | None:
    """The project whose settings a script reads, if the script or this shell names one."""
    folder = _folder_set_by_script(snapshot, module.path)
    named = environment.variables.get(PROJECT_DIR_VARIABLE)
    if folder is not None or named is None or not named.text:
        return folder
    return _find_project(snapshot, module.path, named.text.removeprefix(f"{snapshot.root}/"))


def _folder_set_by_script(snapshot: Snapshot, script: str) -> str | None:
    """The project that a script assigns to the variable.

    Scripts build this path from `__file__` or from a working folder that is not known. So only
    its quoted parts are taken, and sought in the folders above the script.
    """
    text = snapshot.peek(script) or ""
    if PROJECT_DIR_VARIABLE not in text:
        return None
    assignment = re.search(_ASSIGNMENT, text)
    if assignment is None:
        return None
    value = assignment[1][:_LONGEST_STATEMENT]
    for name in dict.fromkeys(re.findall(r"\w+", value)):
        definition = re.search(rf"(?m)^{name} *(?::[^=\n]*)?= *(.*)", text)
        if definition:
            value = f"{definition[1][:_LONGEST_STATEMENT]} {value}"
    parts = re.findall(r"""["']([\w./-]+)["']""", value)
    return _find_project(snapshot, script, "/".join(parts))


def _find_project(snapshot: Snapshot, script: str, relative_path: str) -> str | None:
    """The nearest folder with `.dlt` that a path leads to, from the folders above a script."""
    for start in ancestors(posixpath.dirname(script)):
        settings = posixpath.normpath(posixpath.join(start, relative_path, SETTINGS_FOLDER))
        if not settings.startswith(("/", "../")) and snapshot.has_folder(settings):
            return posixpath.dirname(settings)
    return None
