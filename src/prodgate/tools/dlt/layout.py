"""Which of dlt's three shapes a project has, and so which profiles exist and which files each one reads."""

import posixpath
import re
from collections.abc import Iterator

from prodgate.documents import Document, Format
from prodgate.files import ConfigFile, Environment, Site, is_template
from prodgate.model import Cause, Node, Origin, Unread, is_production_name, same_profile
from prodgate.tools import dlt
from prodgate.tools.dlt.project_file import IMPLICIT_PROFILES, ProjectFile
from prodgate.tools.protocol import Catalogue

_BUILT_IN_PROFILES = ("dev", "tests", "prod", "access")
_LAYER = re.compile(r"(?:(.+)\.)?(config|secrets)\.toml")
_MISNAMED = re.compile(r"(?:config|secrets?)(?:[._-](\w+))?\.toml|(\w+)[_-](?:config|secrets)\.toml")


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
            if (match := _LAYER.fullmatch(name)) and not is_template(name):
                self.layers[match[1], match[2]] = site.path(f".dlt/{name}")
        if ".toml" in named and named not in self.layers.values():
            self.layers[None, "secrets" if toml_file(named).confidential else "config"] = named
        self.named = next((profile for (profile, _), path in self.layers.items() if path == named), None)
        self.project = self._project_file(named if ".toml" not in named else "")

    def _project_file(self, named: str) -> ProjectFile | None:
        path = self.site.path(dlt.PROJECT_FILE)
        is_ours = self.site.has(dlt.PROJECT_FILE) and dlt.is_project_file(self.site.repository.peek(path))
        return ProjectFile(self.site, named or path) if named or (is_ours and not self.is_workspace) else None

    def config_files(self) -> list[ConfigFile]:
        beside = [*self.site.files_in(".streamlit"), *self.site.files_in(".")]
        astray = [path for path in beside if re.search(r"(?:config|secrets)[^/]*\.toml[^/]*$", path)]
        return [
            *map(toml_file, sorted({*self.paths, *self.layers.values(), *astray})),
            *(self.project.files if self.project else ()),
        ]

    @property
    def marker(self) -> Origin:
        if self.project:
            return (self.project.root.get("profiles") or self.project.root).origin
        marks = [self.site.path(".dlt/.workspace")] if self.is_workspace else self.layers.values()
        tracked = sorted(marks, key=lambda path: not self.site.repository.is_exposed(path))
        others = [path for path in self.site.scripts if "dlt.pipeline" in self.site.text(path)] if not tracked else []
        return self.site.origin_of(next(iter([*tracked, *others, *self.site.files]), self.site.path(".dlt")))

    def catalogue(self, environment: Environment) -> Catalogue:
        with_files = list(dict.fromkeys(p for (p, _), path in self.layers.items() if p and path in self.paths))
        pin = self.site.path(".dlt/profile-name")
        pinned = self.site.text(pin).partition("\n")[0].strip() if self.site.repository.has(pin) else ""
        if self.project and self.project.is_readable:
            implicit = [self.project.default, *IMPLICIT_PROFILES]
            defined = list(dict.fromkeys([*self.project.profiles, *(p for p in with_files if p in implicit)]))
            default = pinned or self.project.default
            return Catalogue(self.marker, defined, implicit, defined or [default], default, self.named)
        if self.is_workspace:
            chosen = environment.variables.get("WORKSPACE__PROFILE", Node("")).text
            checked = with_files or ["prod"]
            return Catalogue(
                self.marker, with_files, _BUILT_IN_PROFILES, checked, chosen or pinned or "dev", self.named
            )
        return Catalogue(self.marker)

    def documents(self, kind: str, profile: str) -> list[Document]:
        """A provider's files, weakest first."""
        has_own = self.is_workspace or (self.project is not None and kind == "secrets")
        paths = (self.layers.get((owner, kind)) for owner in (None, *([profile] if has_own else [])))
        return [self.site.read(toml_file(path)) for path in paths if path]

    def secrets_file(self, profile: str) -> str:
        return f".dlt/{profile}.secrets.toml" if self.is_workspace or self.project else ".dlt/secrets.toml"

    def unread_files(self, profile: str) -> Iterator[Unread]:
        for path in self.paths:
            found = None if is_template(path) or path == self.site.named else self._why_unread(path, profile)
            if found and (root := self.site.read(toml_file(path)).root) and root.table:
                yield Unread(posixpath.basename(path), root.origin, *found)

    def _why_unread(self, path: str, profile: str) -> tuple[str, str, Cause] | None:
        name = posixpath.basename(path)
        if match := _LAYER.fullmatch(name):
            owner = match[1]
            if not owner or self.is_workspace or (self.project and (match[2] == "secrets" or owner != profile)):
                return None
            if self.project:
                return (
                    "a dlt.yml project reads no profile config file",
                    "move its settings to dlt.yml",
                    Cause.MISPLACED,
                )
            applies = same_profile(owner, profile) or is_production_name(owner)
            fix = f"create the empty file .dlt/.workspace, or move its settings to {match[2]}.toml"
            return "only a workspace reads profile files", fix, Cause.MISPLACED if applies else Cause.PROBABLE
        if match := _MISNAMED.fullmatch(name):
            owner = match[1] or match[2]
            if not owner or same_profile(owner, profile):
                right = f"{f'{owner}.' if owner else ''}{'config' if 'config' in name else 'secrets'}.toml"
                return "dlt opens no file of that name", f"rename it to {right}", Cause.PROBABLE
        return None
