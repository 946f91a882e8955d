"""Recognises the projects and files of SAYN."""

import posixpath

from prodgate.model import KeyPath, Sensitivity
from prodgate.tools.shared import names_a_key
from prodgate.workspace import Snapshot, is_yaml

NAME = "sayn"
SETTINGS_FOLDER = "tasks"

PROJECT_FILE, SETTINGS_FILE = "project.yaml", "settings.yaml"
KEYS = {
    PROJECT_FILE: ("required_credentials", "default_db"),
    SETTINGS_FILE: ("profiles", "credentials"),
}


def is_root(snapshot: Snapshot, folder: str) -> bool:
    names = KEYS.keys() & snapshot.names(folder)
    texts = ((name, snapshot.peek(posixpath.join(folder, name))) for name in sorted(names))
    return any(text is None or names_a_key(text, KEYS[name]) for name, text in texts)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    return is_yaml(path) and any(names_a_key(text, keys) for keys in KEYS.values())


def field(key: KeyPath) -> Sensitivity:
    match key:
        case ("required_credentials" | "default_db" | "default_profile", *_) | (
            "profiles",
            _,
            "credentials",
            *_,
        ):
            return Sensitivity.NAME
        case (str(top), *_) if top == "credentials" or top.upper().startswith("SAYN_CRED"):
            return Sensitivity.UNKNOWN
    return Sensitivity.PLAIN
