"""Files that look like dlt's, and that it never opens."""

import posixpath
import re
from collections.abc import Iterator

from prodgate.model import Node, closest, is_production_name, same_profile
from prodgate.tools.dlt.facts import FileProblem, UnopenedFile
from prodgate.tools.dlt.project.layout import SETTINGS_FILE_NAME, ProjectLayout, toml_file
from prodgate.tools.dlt.project.settings_files import UnreadSettings, is_harmless
from prodgate.tools.dlt.versions import Feature
from prodgate.workspace import is_template

BASE_NAMES = ("config.toml", "secrets.toml")
# What an editor or a file manager may add to a name.
_ADDED_ENDING = r"(?:(?<=\.toml)(?:\.txt|\.toml|\.rtf)|[ .]+)$"
_MISORDERED_NAME = (
    r"(?:config|secrets?)[._-](?P<after>\w+)\.toml|(?P<before>\w+)[_-](?:config|secrets)\.toml"
)
_BACKUP_NAME = r"\.(?:bak|old|orig|save|swp|tmp)$|~$"


def find_unopened_files(layout: ProjectLayout, profile: str) -> Iterator[UnreadSettings]:
    """The files in `.dlt` that have settings, and that dlt does not open for a profile."""
    for path in layout.paths_in_settings_folder:
        if is_template(path) or path == layout.files.named:
            continue
        match = SETTINGS_FILE_NAME.fullmatch(posixpath.basename(path))
        if match is None:
            unopened = _misnamed_file(layout, path, profile)
        elif match["profile"]:
            unopened = _profile_file(layout, path, match["profile"], match["kind"], profile)
        else:
            continue
        if unopened is None:
            continue
        document = layout.files.read(toml_file(path))
        if document.root is None:
            yield UnreadSettings(unopened, Node({}))
        elif document.root.table:
            harmless = is_harmless(document.root, layout, layout.release)
            unopened = unopened._replace(origin=document.root.origin, is_harmless=harmless)
            yield UnreadSettings(unopened, document.root)


def _profile_file(
    layout: ProjectLayout, path: str, owner: str, kind: str, profile: str
) -> UnopenedFile | None:
    if layout.is_workspace:
        return None
    name, origin = posixpath.basename(path), layout.files.origin_of(path)
    base_name = f"{kind}.toml"
    if layout.project_file:
        if kind == "secrets" or owner != profile:
            return None
        return UnopenedFile(name, origin, FileProblem.PROJECT_FILE_INSTEAD, base_name, certain=True)

    certain = same_profile(owner, profile) or is_production_name(owner)
    release = None
    if not layout.release.has(Feature.WORKSPACES):
        release = layout.release.lacking(Feature.WORKSPACES)
    return UnopenedFile(name, origin, FileProblem.NO_WORKSPACE, base_name, certain, release)


def _misnamed_file(layout: ProjectLayout, path: str, profile: str) -> UnopenedFile | None:
    name = posixpath.basename(path)
    right_name = re.sub(_ADDED_ENDING, "", name.lower())
    is_slip = SETTINGS_FILE_NAME.fullmatch(right_name) is not None
    if not is_slip:
        right_name = _guess_name(right_name)
    match = SETTINGS_FILE_NAME.fullmatch(right_name)
    if match is None or (match["profile"] and not same_profile(match["profile"], profile)):
        return None
    # Beside a file with the right name, this one may be a spare copy.
    certain = is_slip and (match["profile"], match["kind"]) not in layout.settings_paths
    origin = layout.files.origin_of(path)
    return UnopenedFile(name, origin, FileProblem.MISNAMED, right_name, certain)


def _guess_name(name: str) -> str:
    """The file of settings that a name probably stands for, or empty text."""
    match = re.fullmatch(_MISORDERED_NAME, name)
    if match:
        kind = "secrets"
        if "config" in name:
            kind = "config"
        return f"{match['after'] or match['before']}.{kind}.toml"
    if re.search(_BACKUP_NAME, name):
        return ""
    if f"{name}.toml" in BASE_NAMES:
        return f"{name}.toml"
    return closest(name, BASE_NAMES, cutoff=0.9) or ""
