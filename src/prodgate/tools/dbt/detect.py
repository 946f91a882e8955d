"""Recognises the projects and files of dbt."""

import posixpath

from prodgate.tools.shared import names_a_key
from prodgate.workspace import Snapshot, ancestors, is_yaml

NAME = "dbt"
PROJECT_FILE = "dbt_project.yml"
PROFILES_FILE = "profiles.yml"
# What dbt itself writes into a project.
VENDORED_FOLDERS = ("dbt_packages", "dbt_modules", "dbt_internal_packages", "target")


def is_root(snapshot: Snapshot, folder: str) -> bool:
    return PROJECT_FILE in snapshot.names(folder) and not is_vendored(snapshot, folder)


def is_vendored(snapshot: Snapshot, folder: str) -> bool:
    for above in ancestors(folder):
        parent, name = posixpath.split(above)
        if name in VENDORED_FOLDERS and PROJECT_FILE in snapshot.names(parent):
            return True
    return False


def is_fixture(folder: str) -> bool:
    """Whether a folder belongs to the tests of a dbt package."""
    return any(name.startswith("integration_test") for name in folder.split("/"))


def recognises(path: str, text: str, as_profile: bool) -> bool:
    return posixpath.basename(path) == PROJECT_FILE or is_profiles_file(path, text)


def is_profiles_file(path: str, text: str) -> bool:
    """Whether a file holds dbt profiles, under dbt's own name for it or a similar one."""
    name = posixpath.basename(path)
    return "profile" in name and is_yaml(name) and names_a_key(text, ["outputs"], top_level=False)
