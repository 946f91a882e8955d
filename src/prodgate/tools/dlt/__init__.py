"""dlt: plain projects, workspaces with profile files, and dlt+ projects with a `dlt.yml`.

`reader` stacks a profile's providers, as `layout` and `project_file` find them, and hands them to a `rehearsal`.
That takes the pipelines and sources from the code (`pipelines`, `sources`) and from dlt.yml (`declarations`), and has
the `resolver` ask the one `lookup` for what they want. What stays absent becomes `needs`; what nothing read, `strays`.
"""

import posixpath
import re
from typing import TYPE_CHECKING

from prodgate.files import Repository, Site, is_yaml
from prodgate.model import Field, KeyPath
from prodgate.tools.protocol import Reader
from prodgate.tools.shared import names_a_key

if TYPE_CHECKING:
    from prodgate.documents.python import Codebase, Module

NAME = "dlt"
TITLE = "dlt"
MARKERS = ".dlt/, dlt.yml or a dlt.pipeline() call"
PIPELINE_WORD: str | None = "pipeline"
TAKES_TARGETS = False
SETTINGS_FOLDER = ".dlt"
SECRETS_FILES: tuple[str, ...] = ("secrets.toml", ".dlt/secrets.toml", ".dlt/*.secrets.toml")
SECRETS_ADVICE = "keep it in a .dlt/secrets.toml that git ignores, or in an environment variable"

PROJECT_FILE = "dlt.yml"
_PROJECT_KEYS = ("profiles", "sources", "destinations", "pipelines")
_OWN_SECTION = (
    r"(?m)^[ \t]*+\[?[ \t]*+(?:[\w-]++\.)?(?:destinations?|sources|runtime|load|normalize|extract)[ \t]*+[.\]]"
)
_PLAIN_SECTIONS = frozenset({"extract", "normalize", "load", "data_writer", "schema", "pipelines"})


def is_root(repository: Repository, folder: str) -> bool:
    if repository.has_folder(posixpath.join(folder, SETTINGS_FOLDER)):
        return True
    return PROJECT_FILE in repository.names(folder) and is_project_file(
        repository.peek(posixpath.join(folder, PROJECT_FILE))
    )


def is_project_file(text: str | None) -> bool:
    return text is None or names_a_key(text, _PROJECT_KEYS)


def recognises(path: str, text: str, as_profile: bool) -> bool:
    name = posixpath.basename(path)
    if ".toml" in name:
        return name != "pyproject.toml" and ("/.dlt/" in f"/{path}" or bool(re.search(_OWN_SECTION, text)))
    return is_yaml(name) and names_a_key(text, _PROJECT_KEYS if name == PROJECT_FILE else _PROJECT_KEYS[1:])


def defines_pipeline(module: "Module", code: "Codebase") -> bool:
    return any(code.callee(call) == "dlt.pipeline" for call in module.calls)


def field(key: KeyPath) -> Field:
    return Field.PLAIN if key and key[0] in _PLAIN_SECTIONS else Field.UNKNOWN


def open_project(site: Site) -> Reader:
    from prodgate.tools.dlt.reader import DltReader

    return DltReader(site)
