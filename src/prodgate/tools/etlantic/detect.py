"""Recognises the projects and files of ETLantic."""

import posixpath
from typing import TYPE_CHECKING

from prodgate.model import KeyPath, Sensitivity
from prodgate.tools.shared import names_a_key
from prodgate.workspace import Snapshot, packages

if TYPE_CHECKING:
    from prodgate.analysis.python import Codebase, Module

NAME = "etlantic"
SETTINGS_FOLDER = "profiles"

PROJECT_FILE = "etlantic.toml"
PROFILE_SUFFIXES = (".json", ".yaml", ".yml")
DEFINITION_MARK = "etlantic.pipeline/"
_PECULIAR_KEYS = (
    "plugin_allowlist",
    "security_mode",
    "security_domain",
    "validation_policy",
    "dataframe_engine",
    "portable_transform_policy",
    "allow_trusted_sql",
    "spark_udf_policy",
    "implementation_overrides",
    "secret_providers",
)
# Other programs' profiles have these too, so they count only where ETLantic is a dependency.
_COMMON_KEYS = (
    "assets",
    "bindings",
    "secrets",
    "resources",
    "orchestrator",
    "sql_engine",
    "spark_engine",
)
_NAME_MAPS = (
    "assets",
    "bindings",
    "plugin_allowlist",
    "secret_providers",
    "secret_refs",
    "implementation_overrides",
)


def is_root(snapshot: Snapshot, folder: str) -> bool:
    if PROJECT_FILE in snapshot.names(folder):
        return True
    profiles = posixpath.join(folder, SETTINGS_FOLDER)
    for name in snapshot.names(profiles):
        if name.endswith(PROFILE_SUFFIXES) and _marks_a_root(
            snapshot, f"{profiles}/{name}", folder
        ):
            return True
    return False


def _marks_a_root(snapshot: Snapshot, path: str, folder: str) -> bool:
    text = snapshot.peek(path)
    # A file that cannot be opened may be a profile, and must not drop out of sight.
    if text is None or is_profile(text):
        return True
    is_emptied = not text.strip(" \t\r\n{}")
    if is_emptied or names_a_key(text, _COMMON_KEYS, top_level=False):
        return bool(packages(snapshot, folder, NAME).versions)
    return False


def is_profile(text: str) -> bool:
    return names_a_key(text, _PECULIAR_KEYS, top_level=False)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    if path.endswith((".py", ".md", ".rst")):
        return False
    return is_profile(text) or DEFINITION_MARK in text or (as_profile and path.endswith(".json"))


def defines_pipeline(module: "Module", code: "Codebase") -> bool:
    from prodgate.tools.etlantic.classes import ClassHierarchy

    return bool(ClassHierarchy(code).pipelines_in(module))


def sensitivity(key: KeyPath) -> Sensitivity:
    """What the value at a key of a profile holds."""
    match key:
        case ("secrets", _) | ("profiles", _, "secrets", _):
            return Sensitivity.SECRET
        case (*_, "secrets", _, "provider" | "name" | "key" | "version"):
            return Sensitivity.NAME
        case (*_, parent, _) if parent in _NAME_MAPS:
            return Sensitivity.NAME
    return Sensitivity.UNKNOWN
