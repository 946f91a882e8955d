"""Files that look like dlt's, but that it never opens."""

import posixpath
import re
from collections.abc import Iterator

from prodgate.documents import Format
from prodgate.model import Cause, Ignored, is_production_name, same_profile
from prodgate.tools.dlt.project.layout import LAYER_NAME, Layout, toml_file
from prodgate.tools.dlt.unused.unused_keys import UnusedKey, values_under, variables_of
from prodgate.workspace import ConfigFile, Environment, is_template, variables_in

_MISNAMED = re.compile(
    r"(?:config|secrets?)(?:[._-](\w+))?\.toml|(\w+)[_-](?:config|secrets)\.toml"
)
_Reason = tuple[str, str, Cause]


def unopened_files(layout: Layout, profile: str) -> Iterator[Ignored]:
    """The files in `.dlt` that hold settings in vain."""
    for path in layout.paths:
        name = posixpath.basename(path)
        if is_template(path) or path == layout.project_files.named:
            continue
        layer = LAYER_NAME.fullmatch(name)
        reason = (
            _of_profile(layout, profile, layer[1], layer[2]) if layer else _misnamed(name, profile)
        )
        if reason and (root := layout.project_files.read(toml_file(path)).root) and root.table:
            yield Ignored(name, root.origin, *reason)


def _of_profile(layout: Layout, profile: str, owner: str | None, kind: str) -> _Reason | None:
    if (
        not owner
        or layout.is_workspace
        or (layout.project and (kind == "secrets" or owner != profile))
    ):
        return None
    if layout.project:
        return (
            "a dlt.yml project reads no profile config file",
            "move its settings to dlt.yml",
            Cause.MISPLACED,
        )
    applies = same_profile(owner, profile) or is_production_name(owner)
    fix = f"create the empty file .dlt/.workspace, or move its settings to {kind}.toml"
    return (
        "only a workspace reads profile files",
        fix,
        Cause.MISPLACED if applies else Cause.PROBABLE,
    )


def _misnamed(name: str, profile: str) -> _Reason | None:
    match = _MISNAMED.fullmatch(name)
    owner = match and (match[1] or match[2])
    if not match or (owner and not same_profile(owner, profile)):
        return None
    right = f"{f'{owner}.' if owner else ''}{'config' if 'config' in name else 'secrets'}.toml"
    return "dlt opens no file of that name", f"rename it to {right}", Cause.PROBABLE


def unopened_values(layout: Layout, has_dotenv: bool) -> Iterator[UnusedKey]:
    """The values of files outside `.dlt`, which are worth a word only if one of them is missed."""
    project_files = layout.project_files
    for path in layout.beside:
        name = posixpath.basename(path)
        if name in ("config.toml", "secrets.toml") and (
            root := project_files.read(toml_file(path)).root
        ):
            yield from (
                stray._replace(unopened=f"move it to .dlt/{name}") for stray in values_under(root)
            )
    if project_files.has(".env") and not has_dotenv:
        document = project_files.read(
            ConfigFile(project_files.path(".env"), Format.DOTENV, confidential=True)
        )
        fix = "call `load_dotenv()` before the pipeline, or pass `--env-file .env` if something else loads it"
        for stray in variables_of(
            Environment(variables_in(document, declares=False)), document.origin
        ):
            yield stray._replace(unopened=fix)
