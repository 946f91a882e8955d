"""The folder in which dlt looks for `.dlt`: the working folder, or `DLT_PROJECT_DIR`."""

import posixpath
from collections.abc import Mapping

from prodgate.model import Node, Run
from prodgate.workspace import Snapshot

PROJECT_DIR_VARIABLE = "DLT_PROJECT_DIR"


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
    return folder_of_run(run, run.variables)
