"""Which of dlt's three shapes a project has, and so which profiles exist and which files each one reads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from prodgate.documents import Document, Format
from prodgate.model import Fact, Node, Origin, Reference, Release, Spelling
from prodgate.tools.dlt import detect
from prodgate.tools.dlt.project.project_file import IMPLICIT_PROFILES, ProjectFile
from prodgate.tools.protocol import ProfileList
from prodgate.tools.shared import version_of
from prodgate.workspace import ConfigFile, Environment, ProjectFiles, is_template, packages

_BUILT_IN_PROFILES = ("dev", "tests", "prod", "access")
_LOOKALIKE = re.compile(r"(?:config|secrets)[^/]*\.toml[^/]*$")
LAYER_NAME = re.compile(r"(?:(.+)\.)?(config|secrets)\.toml")
_SHORT_SECTIONS = (1, 23)
_IGNORES_PROJECT_FILE = (0, 31)


def toml_file(path: str) -> ConfigFile:
    return ConfigFile(path, Format.TOML, "secrets" in posixpath.basename(path), strict=True)


class Layout:
    def __init__(self, project_files: ProjectFiles) -> None:
        self.project_files = project_files
        named = (
            project_files.named
            if project_files.named
            and detect.recognises(
                project_files.named, project_files.text(project_files.named), False
            )
            else ""
        )
        self.is_workspace = project_files.has(".dlt/.workspace")
        self.paths = [path for path in project_files.files_in(".dlt") if ".toml" in path]
        self.layers: dict[tuple[str | None, str], str] = {}
        for name in sorted(project_files.snapshot.names(project_files.path(".dlt"))):
            if (match := LAYER_NAME.fullmatch(name)) and not is_template(name):
                self.layers[match[1], match[2]] = project_files.path(f".dlt/{name}")
        if ".toml" in named and named not in self.layers.values():
            self.layers[None, "secrets" if toml_file(named).confidential else "config"] = named
        self.named = next(
            (profile for (profile, _), path in self.layers.items() if path == named), None
        )
        self.project = self._project_file(named if ".toml" not in named else "")
        self._versions = packages(project_files.snapshot, project_files.root, "dlt").versions

    def _project_file(self, named: str) -> ProjectFile | None:
        path = self.project_files.path(detect.PROJECT_FILE)
        is_ours = self.project_files.has(detect.PROJECT_FILE) and detect.is_project_file(
            self.project_files.snapshot.peek(path)
        )
        return (
            ProjectFile(self.project_files, named or path)
            if named or (is_ours and not self.is_workspace)
            else None
        )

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
        paths = [
            *self.project_files.files_in("."),
            *self.project_files.files_in(".streamlit"),
            *self.project_files.files_in("dlt"),
        ]
        return [
            path for path in paths if _LOOKALIKE.search(path) and path not in self.layers.values()
        ]

    def config_files(self) -> list[ConfigFile]:
        tomls = sorted({*self.paths, *self.layers.values(), *self.beside})
        return [*map(toml_file, tomls), *(self.project.files if self.project else ())]

    @cached_property
    def marker(self) -> Origin:
        """The place that stands for the whole project: one that others can see, if possible."""
        project_files = self.project_files
        if self.project:
            return (self.project.root.get("profiles") or self.project.root).origin
        marks = (
            [project_files.path(".dlt/.workspace")] if self.is_workspace else self.layers.values()
        )
        exposed_first = sorted(marks, key=lambda path: not project_files.snapshot.is_exposed(path))
        scripts = (
            path for path in project_files.scripts if "dlt.pipeline" in project_files.text(path)
        )
        return project_files.origin_of(
            next(chain(exposed_first, scripts, project_files.files), project_files.path(".dlt"))
        )

    @cached_property
    def pinned(self) -> Node:
        path = self.project_files.path(".dlt/profile-name")
        text = self.project_files.text(path) if self.project_files.snapshot.has(path) else ""
        return Node(text.partition("\n")[0].strip(), self.project_files.origin_of(path))

    def profile_list(self, environment: Environment) -> ProfileList:
        with_files = list(
            dict.fromkeys(p for (p, _), path in self.layers.items() if p and path in self.paths)
        )
        if self.project and self.project.is_readable:
            implicit = [self.project.default, *IMPLICIT_PROFILES]
            defined = list(
                dict.fromkeys([*self.project.profiles, *(p for p in with_files if p in implicit)])
            )
            default = (
                self.pinned.text
                if self.pinned.text in (*defined, *implicit)
                else self.project.default
            )
            return ProfileList(
                self.marker, defined, implicit, defined or [default], default, self.named
            )
        if self.is_workspace:
            default = (
                environment.variables.get("WORKSPACE__PROFILE", Node("")).text
                or self.pinned.text
                or "dev"
            )
            return ProfileList(
                self.marker,
                with_files,
                _BUILT_IN_PROFILES,
                with_files or ["prod"],
                default,
                self.named,
            )
        return ProfileList(self.marker)

    def documents(self, kind: str, profile: str) -> list[Document]:
        """A provider's files, weakest first."""
        has_own = self.is_workspace or (self.project is not None and kind == "secrets")
        paths = (
            self.layers.get((owner, kind)) for owner in (None, *([profile] if has_own else []))
        )
        return [self.project_files.read(toml_file(path)) for path in paths if path]

    def secrets_file(self, profile: str) -> str:
        return (
            f".dlt/{profile}.secrets.toml"
            if self.is_workspace or self.project
            else ".dlt/secrets.toml"
        )

    def remarks(self) -> Iterator[Fact]:
        """What is amiss with the project as a whole."""
        if self.pinned.text and (self.project or self.is_workspace):
            known = self.profile_list(Environment({}))
            fix = "write the name of a profile, or delete the file"
            yield Reference(
                "profile",
                self.pinned.text,
                self.pinned.origin,
                [*known.defined, *known.built_in],
                fix,
            )
        if (
            self.project
            and (version_of(self._versions.get("dlthub")) or (0, 0)) >= _IGNORES_PROJECT_FILE
        ):
            release = Release("dlthub 0.31 and later", pinned=True)
            fix = "move the project to a workspace, or pin dlthub 0.27"
            yield Spelling(
                "dlt.yml", self.project.root.origin, release, "ignored", fix, refused=True
            )
