"""Profiles written in files: under profiles/, in etlantic.toml, or wherever the user points."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cached_property

from prodgate import schema_validation
from prodgate.documents import Document, Format
from prodgate.model import (
    Computed,
    Duplicate,
    Fact,
    Fault,
    Node,
    Origin,
    Reference,
    is_production_name,
)
from prodgate.tools.etlantic import detect
from prodgate.tools.etlantic.catalog import TEMPLATES
from prodgate.tools.etlantic.facts import (
    EtlanticFault,
    ProfileFileReference,
    ProfileSyntax,
    UnknownPart,
    YamlProfile,
)
from prodgate.tools.etlantic.loading import profile_schema
from prodgate.tools.etlantic.raw_profile import RawProfile, template_profile
from prodgate.workspace import ConfigFile, ProjectFiles, RunFiles, is_template, is_yaml

# Any kind of file may have these, so they do not show that it is a profile.
_EVERYDAY_KEYS = frozenset({"$schema", "name", "metadata", "environment", "tenant"})


class ProfileFiles:
    """A project's etlantic.toml and profile files, with those that a run's steps write."""

    def __init__(
        self, project_files: ProjectFiles, run_files: RunFiles, pipeline_files: Collection[str]
    ) -> None:
        self.project_files = project_files
        self._run_files = run_files
        self._pipeline_files = pipeline_files
        self._project_file = ConfigFile(
            project_files.path(detect.PROJECT_FILE), Format.TOML_1_0, strict=True
        )

    @cached_property
    def project(self) -> Document | None:
        """etlantic.toml, if there is one."""
        return self._read(self._project_file)

    @cached_property
    def entries(self) -> Node:
        """The table `[profiles]` of etlantic.toml."""
        return self._project_settings.at("profiles")

    @cached_property
    def in_folder(self) -> list[str]:
        """The files under profiles/ that are no pipelines."""
        paths = self.project_files.files_in(detect.SETTINGS_FOLDER)
        if self._run_files.run:
            folder = self.project_files.path(detect.SETTINGS_FOLDER)
            written = self._run_files.run.written_files
            paths = [*paths, *(path for path in written if posixpath.dirname(path) == folder)]
        return [path for path in paths if path not in self._pipeline_files]

    @cached_property
    def defined(self) -> list[str]:
        """The names of the project's own profiles."""
        names = list(self.entries.table)
        for name, path in self._paths.items():
            if not is_template(path) and self._looks_like_profile(path):
                names.append(name)
        return list(dict.fromkeys(names))

    @property
    def loadable(self) -> list[str]:
        """Every name that ETLantic would accept, even that of a sample."""
        return [*self.entries.table, *self._paths, *TEMPLATES]

    def names_to_check(self) -> list[str]:
        """The defined names. A file that an entry refers to counts under the entry's name only."""
        names = []
        for name in self.defined:
            if name in self.entries.table or self._paths[name] not in self._entry_paths:
                names.append(name)
        return names

    @property
    def default(self) -> str:
        name = self._project_settings.at("default_profile").text or "development"
        if self.project_files.path(name) in self.in_folder:
            return _stem(name)
        return name

    @property
    def default_path(self) -> str | None:
        """The file that `default_profile` gives by its path."""
        default = self._project_settings.at("default_profile")
        if default.text.endswith(".json"):
            return self._path_of_entry(default)
        return None

    @property
    def named(self) -> str | None:
        """The name of the profile in the file that the user named."""
        if self._named_path is None:
            return None
        return self.name_in(self._named_path)

    def has(self, path: str) -> bool:
        return self.project_files.snapshot.has(path) or bool(self._run_files.written(path))

    def name_in(self, path: str) -> str:
        """What the profile in a file is called."""
        if path in self._paths.values():
            return _stem(path)
        root = self._root_of(path)
        if root and root.at("name").text:
            return root.at("name").text
        return _stem(path)

    def config_files(self) -> Iterator[ConfigFile]:
        if self.project:
            yield self._project_file
        paths = set(filter(_format_of, self.project_files.below(detect.SETTINGS_FOLDER)))
        paths.update(self._entry_paths)
        if self._named_path:
            paths.add(self._named_path)
        for path in sorted(paths):
            yield _config_file(path)

    def find(self, name: str, template_at: Origin) -> RawProfile | None:
        """The profile of a name. An entry that names a template is located at `template_at`."""
        if self._named_path and name == self.named:
            return self.from_file(self._named_path)
        if name in self.entries.table:
            raw = self.from_entry(self.entries.table[name], template_at)
        elif name in self._paths:
            raw = self.from_file(self._paths[name])
        else:
            return None
        return raw._replace(facts=[*raw.facts, *self._shadowed_files(name)])

    def from_file(self, path: str) -> RawProfile:
        written = self._run_files.written(path)
        if written and written.source is None:
            detail = UnknownPart.WRITTEN_PROFILE
            unknown = Computed(path, written.origin, essential=True, detail=detail)
            return RawProfile(None, written.origin, [unknown])
        file = _config_file(path)
        document = self._read(file) or self.project_files.read(file)
        facts = [_unless_repeated(fault, document.root) for fault in document.faults]
        if _format_of(path) is Format.YAML:
            facts.append(YamlProfile(document.origin, _stem(path)))
        origin = (document.root or document).origin
        is_link = self.project_files.snapshot.is_link(path)
        return RawProfile(document.root, origin, facts, is_link=is_link)

    def from_entry(self, entry: Node, template_at: Origin) -> RawProfile:
        """The profile that an entry of etlantic.toml holds or names."""
        if not isinstance(entry.value, str):
            return RawProfile(entry, entry.origin, syntax=ProfileSyntax.TOML)
        text = entry.text.strip()
        path = self._path_of_entry(entry)
        if path and text.endswith(".json"):
            # ETLantic follows a link only in an entry that is a path.
            return self.from_file(path)._replace(is_link=False)
        if path:
            return self.from_file(path)
        if text in TEMPLATES and is_production_name(text):
            return template_profile(text, template_at)
        if text in TEMPLATES:
            return template_profile(text, entry.origin)
        known = {*self._paths, *(f"profiles/{name}.json" for name in self._paths)}
        known.discard(entry.text)  # It may be there as YAML, which an entry cannot name.
        detail = ProfileFileReference(is_entry=True)
        reference = Reference("profile", entry.text, entry.origin, known, detail=detail)
        return RawProfile(None, entry.origin, [reference])

    def project_facts(self) -> Iterator[Fact]:
        """What is learnt from etlantic.toml itself."""
        if self.project is None:
            return
        yield from self.project.faults
        schema = schema_validation.schema("etlantic-project")
        yield from schema_validation.check(self._project_settings, schema)
        default = self._project_settings.at("default_profile")
        if default.text and not self._path_of_entry(default):
            detail = ProfileFileReference(is_entry=False)
            yield Reference("profile", default.text, default.origin, self.loadable, detail=detail)

    @property
    def _project_settings(self) -> Node:
        if self.project and self.project.root:
            return self.project.root
        return Node(None)

    @cached_property
    def _paths(self) -> dict[str, str]:
        """The files under profiles/ by name. JSON wins over YAML, as it does in ETLantic."""
        paths: dict[str, str] = {}
        for path in self.in_folder:
            if path.endswith(".json"):
                paths[_stem(path)] = path
            elif path.endswith(detect.PROFILE_SUFFIXES):
                paths.setdefault(_stem(path), path)
        return paths

    @cached_property
    def _entry_paths(self) -> set[str]:
        return set(filter(None, map(self._path_of_entry, self.entries.table.values())))

    @cached_property
    def _named_path(self) -> str | None:
        """The file that the user named, if it is a profile. Any other stands for its project."""
        path = self.project_files.named
        if not path or path.endswith(".py"):
            return None
        if path in self._pipeline_files or path == self._project_file.path:
            return None
        is_known = path in self._paths.values() or path in self._entry_paths
        if is_known or self.project_files.files == [path]:
            return path
        if _format_of(path) is Format.JSON and self._looks_like_profile(path):
            return path
        if _format_of(path) is Format.YAML and detect.is_profile(self.project_files.text(path)):
            return path
        return None

    def _read(self, file: ConfigFile) -> Document | None:
        """A file, even if the run's image leaves it out: that is a finding of its own."""
        if self._run_files.written(file.path):
            return self._run_files.read(file)
        if self.project_files.snapshot.has(file.path):
            return self.project_files.read(file)
        return None

    def _root_of(self, path: str) -> Node | None:
        document = self._read(_config_file(path))
        if document is None:
            return None
        return document.root

    def _looks_like_profile(self, path: str) -> bool:
        """Whether a file is a profile. A broken or nearly empty one is, so that it is reported."""
        root = self._root_of(path)
        if root is None or _stem(path) in TEMPLATES or is_production_name(_stem(path)):
            return True
        keys = root.table.keys() - _EVERYDAY_KEYS
        if keys:
            return not keys.isdisjoint(profile_schema()["properties"])
        return not root.items

    def _path_of_entry(self, entry: Node) -> str | None:
        text = entry.text.strip()
        if not text:
            return None
        candidates = [f"profiles/{text}.json"]
        if text.endswith(".json"):
            candidates.insert(0, text)
        for path in map(self.project_files.path, candidates):
            if self.has(path):
                return path
        return None

    def _shadowed_files(self, name: str) -> Iterator[Fault]:
        """The files that bear a profile's name, but are not read for it."""
        winning_file = detect.PROJECT_FILE
        if name not in self.entries.table:
            winning_file = posixpath.basename(self._paths[name])
        for suffix in detect.PROFILE_SUFFIXES:
            path = self.project_files.path(f"profiles/{name}{suffix}")
            if path not in self.in_folder or path in self._entry_paths:
                continue
            if name not in self.entries.table and path == self._paths[name]:
                continue
            document = self._read(_config_file(path))
            if document:
                yield Fault(EtlanticFault.SHADOWED_FILE, document.origin, [name, winning_file])


def _unless_repeated(fault: Fact, root: Node | None) -> Fact:
    """JSON takes the last of two equal keys, so nothing is lost if their values are equal."""
    if isinstance(fault, Duplicate) and fault.first and root:
        last = root.descendant(fault.first.key)
        if not isinstance(last.value, dict | list) and last.origin.written == fault.first.written:
            return Fault(EtlanticFault.REPEATED_VALUE, fault.origin, [fault.name])
    return fault


def _format_of(path: str) -> Format | None:
    """A file's format by any of its suffixes, as in `production.json.example`."""
    if is_yaml(path):
        return Format.YAML
    if "json" in posixpath.basename(path).split(".")[1:]:
        return Format.JSON
    return None


def _config_file(path: str) -> ConfigFile:
    form = _format_of(path) or Format.JSON
    return ConfigFile(path, form, strict=form is Format.JSON)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
