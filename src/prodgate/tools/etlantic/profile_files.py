"""Profiles written in files: under profiles/, in etlantic.toml, or wherever the user points."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cached_property

from prodgate import schema_validation
from prodgate.documents import Format
from prodgate.model import Cause, Fact, Ignored, Node, Origin, Reference, is_production_name
from prodgate.tools.etlantic import detect, settings
from prodgate.tools.etlantic.written import TEMPLATES, RawProfile, Syntax, template
from prodgate.workspace import ConfigFile, ProjectFiles, is_template, is_yaml

# Any kind of file may have these, so they do not show that it is a profile.
_EVERYDAY_KEYS = frozenset({"$schema", "name", "metadata", "environment", "tenant"})


class ProfileFiles:
    """`definitions` are the JSON files known to be pipelines."""

    def __init__(self, project_files: ProjectFiles, definitions: Collection[str]) -> None:
        self.project_files = project_files
        self._project_file = ConfigFile(
            project_files.path(detect.PROJECT_FILE), Format.TOML_1_0, strict=True
        )
        self.project = (
            project_files.read(self._project_file)
            if project_files.has(detect.PROJECT_FILE)
            else None
        )
        self._project_root = (self.project and self.project.root) or Node(None)
        self.entries = self._project_root.at("profiles")
        self.in_folder = [
            path
            for path in project_files.files_in(detect.SETTINGS_FOLDER)
            if path not in definitions
        ]
        # JSON comes last, so that it wins over YAML as it does in ETLantic.
        loadable = (path for path in self.in_folder if path.endswith(detect.PROFILE_SUFFIXES))
        self._paths = {
            _stem(path): path for path in sorted(loadable, key=lambda path: path.endswith(".json"))
        }
        self._listed = set(filter(None, map(self._entry_file, self.entries.table.values())))
        named = project_files.named
        self._named = (
            named
            if named and named not in definitions and self._is_meant_as_profile(named)
            else None
        )

    @cached_property
    def defined(self) -> list[str]:
        own = (
            name
            for name, path in self._paths.items()
            if not is_template(path) and self._looks_like_profile(path)
        )
        return list(dict.fromkeys([*self.entries.table, *own]))

    @property
    def loadable(self) -> list[str]:
        """Every name that ETLantic would accept, even that of a sample."""
        return [*self.entries.table, *self._paths, *TEMPLATES]

    @property
    def to_check(self) -> list[str]:
        """A file that an entry refers to is checked under the entry's name."""
        return [
            name
            for name in self.defined
            if name in self.entries.table or self._paths[name] not in self._listed
        ]

    @property
    def default(self) -> str:
        name = self._project_root.at("default_profile").text or "development"
        return _stem(name) if self.project_files.path(name) in self.in_folder else name

    @cached_property
    def named(self) -> str | None:
        """The name of the profile in the file that the user named."""
        if self._named is None:
            return None
        root = None if self._named in self._paths.values() else self._root(self._named)
        return (root and root.at("name").text) or _stem(self._named)

    def config_files(self) -> Iterator[ConfigFile]:
        yield from [self._project_file] if self.project else ()
        paths = {
            *filter(_format_of, self.project_files.below(detect.SETTINGS_FOLDER)),
            *self._listed,
            *filter(None, [self._named]),
        }
        yield from map(_config_file, sorted(paths))

    def find(self, name: str, anchor: Origin) -> RawProfile | None:
        if self._named and name == self.named:
            return self._from_file(self._named)
        if name in self.entries.table:
            written = self._from_entry(self.entries.table[name], anchor)
        elif name in self._paths:
            written = self._from_file(self._paths[name])
        else:
            return None
        return written._replace(facts=[*written.facts, *self._outranked(name, written)])

    def every_entry(self, anchor: Origin) -> Iterator[RawProfile]:
        return (self._from_entry(entry, anchor) for entry in self.entries.table.values())

    def project_facts(self) -> Iterator[Fact]:
        if self.project:
            yield from self.project.faults
            yield from schema_validation.check(
                self._project_root, schema_validation.schema("etlantic-project")
            )
        default = self._project_root.at("default_profile")
        if default.text and not self._entry_file(default):
            yield Reference(
                "profile", default.text, default.origin, self.loadable, _create(default.text)
            )

    def _root(self, path: str) -> Node | None:
        return self.project_files.read(_config_file(path)).root

    def _looks_like_profile(self, path: str) -> bool:
        """One that is broken or nearly empty does, so that it is reported."""
        root = self._root(path)
        if root is None or _stem(path) in TEMPLATES or is_production_name(_stem(path)):
            return True
        keys = root.table.keys() - _EVERYDAY_KEYS
        return (
            not keys.isdisjoint(settings.profile_schema()["properties"]) if keys else not root.items
        )

    def _is_meant_as_profile(self, path: str) -> bool:
        """Any other file that the user names stands for its whole project."""
        if path.endswith(".py") or path == self._project_file.path:
            return False
        if (
            path in self._paths.values()
            or path in self._listed
            or self.project_files.files == [path]
        ):
            return True
        if _format_of(path) is Format.JSON:
            return self._looks_like_profile(path)
        return _format_of(path) is not None and detect.is_profile(self.project_files.text(path))

    def _from_file(self, path: str) -> RawProfile:
        document = self.project_files.read(_config_file(path))
        facts: list[Fact] = list(document.faults)
        if _format_of(path) is Format.YAML:
            reason, fix = (
                "ETLantic's command line reads only JSON",
                f"save it as {_stem(path)}.json",
            )
            facts.append(Ignored("this YAML profile", document.origin, reason, fix, Cause.PROBABLE))
        return RawProfile(
            document.root,
            (document.root or document).origin,
            facts,
            linked=self.project_files.snapshot.is_link(path),
        )

    def _entry_file(self, entry: Node) -> str | None:
        text = entry.text.strip()
        candidates = [*([text] if text.endswith(".json") else []), f"profiles/{text}.json"]
        return next(
            (
                self.project_files.path(path)
                for path in candidates
                if text and self.project_files.has(path)
            ),
            None,
        )

    def _from_entry(self, entry: Node, anchor: Origin) -> RawProfile:
        if path := self._entry_file(entry):
            # ETLantic follows a link only in an entry that is a path.
            written = self._from_file(path)
            return (
                written._replace(linked=False) if entry.text.strip().endswith(".json") else written
            )
        if not isinstance(entry.value, str):
            return RawProfile(entry, entry.origin, syntax=Syntax.TOML)
        if (name := entry.text.strip()) in TEMPLATES:
            return template(name, anchor if is_production_name(name) else entry.origin)
        fix = f"{_create(entry.text)}, or delete this entry: one broken entry stops every profile"
        known = [*self._paths, *(f"profiles/{name}.json" for name in self._paths)]
        known = [name for name in known if name != entry.text]  # It may be there as YAML.
        return RawProfile(
            None, entry.origin, [Reference("profile", entry.text, entry.origin, known, fix)]
        )

    def _outranked(self, name: str, winner: RawProfile) -> Iterator[Ignored]:
        """The files that bear a profile's name but are not read for it."""
        source = winner.origin.source
        for path in (
            self.project_files.path(f"profiles/{name}{suffix}")
            for suffix in detect.PROFILE_SUFFIXES
        ):
            if (
                path in self.in_folder
                and path not in self._listed
                and not (source and source.path == path)
            ):
                place = (
                    detect.PROJECT_FILE
                    if name in self.entries.table
                    else posixpath.basename(self._paths[name])
                )
                reason, fix = (
                    f"{place} defines `{name}`, and comes first",
                    "keep only one of the two",
                )
                yield Ignored(
                    "this profile",
                    self.project_files.read(_config_file(path)).origin,
                    reason,
                    fix,
                    Cause.OUTRANKED,
                )


def _create(name: str) -> str:
    return f"create {name if name.endswith('.json') else f'profiles/{name}.json'}"


def _format_of(path: str) -> Format | None:
    """By any of its suffixes, as in `production.json.example`."""
    return (
        Format.YAML
        if is_yaml(path)
        else Format.JSON
        if "json" in posixpath.basename(path).split(".")[1:]
        else None
    )


def _config_file(path: str) -> ConfigFile:
    form = _format_of(path) or Format.JSON
    return ConfigFile(path, form, strict=form is Format.JSON)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
