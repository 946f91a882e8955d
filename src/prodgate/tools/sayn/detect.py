"""Recognises the projects and files of SAYN."""

import posixpath
import re

from prodgate.model import KeyPath, Sensitivity
from prodgate.tools.shared import names_a_key
from prodgate.workspace import Snapshot, is_yaml

NAME = "sayn"
SETTINGS_FOLDER = "tasks"

PROJECT_FILE = "project.yaml"
SETTINGS_FILE = "settings.yaml"
KEYS = {
    PROJECT_FILE: ("required_credentials", "default_db"),
    SETTINGS_FILE: ("profiles", "credentials"),
}
# Names that people give SAYN's files by mistake, each with the right name.
WRONG_NAMES = {
    "project.yml": PROJECT_FILE,
    "Project.yaml": PROJECT_FILE,
    "Project.yml": PROJECT_FILE,
    "PROJECT.yaml": PROJECT_FILE,
    "project.YAML": PROJECT_FILE,
    "projects.yaml": PROJECT_FILE,
    "project.yaml.txt": PROJECT_FILE,
    "settings.yml": SETTINGS_FILE,
    "Settings.yaml": SETTINGS_FILE,
    "setting.yaml": SETTINGS_FILE,
    "settings.yaml.txt": SETTINGS_FILE,
}


def is_root(snapshot: Snapshot, folder: str) -> bool:
    names = snapshot.names(folder)
    for name in sorted(KEYS.keys() & names):
        text = snapshot.peek(posixpath.join(folder, name))
        # A file that cannot be opened may be SAYN's, and must not drop out of sight.
        if text is None or names_a_key(text, KEYS[name]):
            return True
        if name == PROJECT_FILE and _is_blank(text) and _has_task_files(snapshot, folder):
            return True
    for name in sorted(WRONG_NAMES.keys() & names):
        text = snapshot.peek(posixpath.join(folder, name)) or ""
        if WRONG_NAMES[name] == PROJECT_FILE and names_a_key(text, ["required_credentials"]):
            return True
    return False


def _is_blank(text: str) -> bool:
    return re.search(r"(?m)^[ \t]*+[^#\s]", text) is None


def _has_task_files(snapshot: Snapshot, folder: str) -> bool:
    return any(map(is_yaml, snapshot.names(posixpath.join(folder, SETTINGS_FOLDER))))


def recognises(path: str, text: str, as_profile: bool) -> bool:
    return is_yaml(path) and any(names_a_key(text, keys) for keys in KEYS.values())


def sensitivity(key: KeyPath) -> Sensitivity:
    """What the value at a key of SAYN's files or variables holds."""
    match key:
        case ("required_credentials" | "default_db" | "default_profile", *_):
            return Sensitivity.NAME
        case ("profiles", _, "credentials", *_):
            return Sensitivity.NAME
        case (str(top), *_) if top == "credentials" or top.upper().startswith("SAYN_CRED"):
            return Sensitivity.UNKNOWN
    return Sensitivity.PLAIN
