"""The keys of files that are named like dlt's, and that lie where it does not look."""

import posixpath
from collections.abc import Iterator

from prodgate.documents import Format
from prodgate.tools.dlt.facts import Misplacement
from prodgate.tools.dlt.project.layout import ProjectLayout, toml_file
from prodgate.tools.dlt.project.unopened import BASE_NAMES
from prodgate.tools.dlt.unused.unused_keys import UnusedKey, keys_of_file, keys_of_variables
from prodgate.workspace import ConfigFile, Environment
from prodgate.workspace.env_files import read_env_file


def keys_outside_settings_folder(layout: ProjectLayout, *, has_dotenv: bool) -> Iterator[UnusedKey]:
    """The values of unopened files outside `.dlt`. They matter only if one of them is missed."""
    files = layout.files
    for path in layout.lookalike_paths:
        if posixpath.basename(path) not in BASE_NAMES:
            continue
        root = files.read(toml_file(path)).root
        if root:
            for key in keys_of_file(root):
                yield key._replace(unopened=Misplacement.UNOPENED_FILE)
    if files.has(".env") and not has_dotenv:
        document = files.read(ConfigFile(files.path(".env"), Format.DOTENV, confidential=True))
        variables = Environment(read_env_file(document))
        for key in keys_of_variables(variables, document.origin):
            yield key._replace(unopened=Misplacement.UNLOADED_DOTENV)
