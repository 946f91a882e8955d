"""Which of dlt's three shapes a project has, and so which profiles exist and which files each one reads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from prodgate.documents import Document, Format
from prodgate.files import ConfigFile, Environment, Site, is_template, packages
from prodgate.model import Fact, Node, Origin, Reference, Release, Spelling
from prodgate.tools import dlt
from prodgate.tools.dlt.project_file import IMPLICIT_PROFILES, ProjectFile
from prodgate.tools.protocol import Catalogue
from prodgate.tools.shared import version_of

_BUILT_IN_PROFILES = ("dev", "tests", "prod", "access")
_LOOKALIKE = re.compile(r"(?:config|secrets)[^/]*\.toml[^/]*$")
LAYER_NAME = re.compile(r"(?:(.+)\.)?(config|secrets)\.toml")
_SHORT_SECTIONS = (1, 23)
_IGNORES_PROJECT_FILE = (0, 31)


def toml_file(path: str) -> ConfigFile:
    return ConfigFile(path, Format.TOML, "secrets" in posixpath.basename(path), strict=True)


class Layout:
    def __init__(self, site: Site) -> None:
        self.site = site
        named = site.named if site.named and dlt.recognises(site.named, site.text(site.named), False) else ""
        self.is_workspace = site.has(".dlt/.workspace")
        self.paths = [path for path in site.files_in(".dlt") if ".toml" in path]
        self.layers: dict[tuple[str | None, str], str] = {}
        for name in sorted(site.repository.names(site.path(".dlt"))):
            if (match := LAYER_NAME.fullmatch(name)) and not is_template(name):
                self.layers[match[1], match[2]] = site.path(f".dlt/{name}")
        if ".toml" in named and named not in self.layers.values():
            self.layers[None, "secrets" if toml_file(named).confidential else "config"] = named
        self.named = next((profile for (profile, _), path in self.layers.items() if path == named), None)
        self.project = self._project_file(named if ".toml" not in named else "")
        self._versions = packages(site.repository, site.root, "dlt").versions

    def _project_file(self, named: str) -> ProjectFile | None:
        path = self.site.path(dlt.PROJECT_FILE)
        is_ours = self.site.has(dlt.PROJECT_FILE) and dlt.is_project_file(self.site.repository.peek(path))
        return ProjectFile(self.site, named or path) if named or (is_ours and not self.is_workspace) else None

    @property
    def plus_version(self) -> tuple[int, int] | None:
        return version_of(self._versions.get("dlt-plus") or self._versions.get("dlthub"))

    @property
    def has_short_sections(self) -> bool:
        """Whether this dlt looks for a source's arguments under `sources.NAME` too."""
        return (version_of(self._versions.get("dlt")) or _SHORT_SECTIONS) >= _SHORT_SECTIONS

    @cached_property
    def beside(self) -> list[str]:
        """Files like dlt's that lie outside `.dlt`."""
        paths = [*self.site.files_in("."), *self.site.files_in(".streamlit"), *self.site.files_in("dlt")]
        return [path for path in paths if _LOOKALIKE.search(path) and path not in self.layers.values()]

    def config_files(self) -> list[ConfigFile]:
        tomls = sorted({*self.paths, *self.layers.values(), *self.beside})
        return [*map(toml_file, tomls), *(self.project.files if self.project else ())]

    @cached_property
    def marker(self) -> Origin:
        """The place that stands for the whole project: one that others can see, if possible."""
        site = self.site
        if self.project:
            return (self.project.root.get("profiles") or self.project.root).origin
        marks = [site.path(".dlt/.workspace")] if self.is_workspace else self.layers.values()
        exposed_first = sorted(marks, key=lambda path: not site.repository.is_exposed(path))
        scripts = (path for path in site.scripts if "dlt.pipeline" in site.text(path))
        return site.origin_of(next(chain(exposed_first, scripts, site.files), site.path(".dlt")))

    @cached_property
    def pinned(self) -> Node:
        path = self.site.path(".dlt/profile-name")
        text = self.site.text(path) if self.site.repository.has(path) else ""
        return Node(text.partition("\n")[0].strip(), self.site.origin_of(path))

    def catalogue(self, environment: Environment) -> Catalogue:
        with_files = list(dict.fromkeys(p for (p, _), path in self.layers.items() if p and path in self.paths))
        if self.project and self.project.is_readable:
            implicit = [self.project.default, *IMPLICIT_PROFILES]
            defined = list(dict.fromkeys([*self.project.profiles, *(p for p in with_files if p in implicit)]))
            default = self.pinned.text if self.pinned.text in (*defined, *implicit) else self.project.default
            return Catalogue(self.marker, defined, implicit, defined or [default], default, self.named)
        if self.is_workspace:
            default = environment.variables.get("WORKSPACE__PROFILE", Node("")).text or self.pinned.text or "dev"
            return Catalogue(self.marker, with_files, _BUILT_IN_PROFILES, with_files or ["prod"], default, self.named)
        return Catalogue(self.marker)

    def documents(self, kind: str, profile: str) -> list[Document]:
        """A provider's files, weakest first."""
        has_own = self.is_workspace or (self.project is not None and kind == "secrets")
        paths = (self.layers.get((owner, kind)) for owner in (None, *([profile] if has_own else [])))
        return [self.site.read(toml_file(path)) for path in paths if path]

    def secrets_file(self, profile: str) -> str:
        return f".dlt/{profile}.secrets.toml" if self.is_workspace or self.project else ".dlt/secrets.toml"

    def remarks(self) -> Iterator[Fact]:
        """What is amiss with the project as a whole."""
        if self.pinned.text and (self.project or self.is_workspace):
            known = self.catalogue(Environment({}))
            fix = "write the name of a profile, or delete the file"
            yield Reference("profile", self.pinned.text, self.pinned.origin, [*known.defined, *known.built_in], fix)
        if self.project and (version_of(self._versions.get("dlthub")) or (0, 0)) >= _IGNORES_PROJECT_FILE:
            release = Release("dlthub 0.31 and later", pinned=True)
            fix = "move the project to a workspace, or pin dlthub 0.27"
            yield Spelling("dlt.yml", self.project.root.origin, release, "ignored", fix, refused=True)
