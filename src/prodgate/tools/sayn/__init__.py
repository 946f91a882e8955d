"""SAYN: `project.yaml`, `settings.yaml`, `SAYN_*` variables, and the tasks that refer to them."""

import posixpath
from typing import TYPE_CHECKING

from prodgate.files import Repository, Site, is_yaml
from prodgate.model import Field, KeyPath
from prodgate.tools.protocol import Reader
from prodgate.tools.shared import names_a_key

if TYPE_CHECKING:
    from prodgate.documents.python import Codebase, Module

NAME = "sayn"
TITLE = "SAYN"
MARKERS = "project.yaml or settings.yaml"
PIPELINE_WORD: str | None = None
TAKES_TARGETS = False
SECRETS_FILES: tuple[str, ...] = ("settings.yaml",)
SETTINGS_FOLDER = "tasks"
SECRETS_ADVICE = "keep it under `credentials` in a settings.yaml that git ignores, or in a `SAYN_CREDENTIAL_` variable"

PROJECT_FILE, SETTINGS_FILE = "project.yaml", "settings.yaml"
KEYS = {PROJECT_FILE: ("required_credentials", "default_db"), SETTINGS_FILE: ("profiles", "credentials")}


def is_root(repository: Repository, folder: str) -> bool:
    names = KEYS.keys() & repository.names(folder)
    texts = ((name, repository.peek(posixpath.join(folder, name))) for name in sorted(names))
    return any(text is None or names_a_key(text, KEYS[name]) for name, text in texts)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    return is_yaml(path) and any(names_a_key(text, keys) for keys in KEYS.values())


def defines_pipeline(module: "Module", code: "Codebase") -> bool:
    return False


def field(key: KeyPath) -> Field:
    match key:
        case ("required_credentials" | "default_db" | "default_profile", *_) | ("profiles", _, "credentials", *_):
            return Field.NAME
        case (str(top), *_) if top == "credentials" or top.upper().startswith("SAYN_CRED"):
            return Field.UNKNOWN
    return Field.PLAIN


def open_project(site: Site) -> Reader:
    from prodgate.tools.sayn.reader import SaynReader

    return SaynReader(site)
