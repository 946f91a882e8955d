"""Where a project's files are: those that SAYN reads, and those that it passes over."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from prodgate.documents import Format
from prodgate.model import Fault, Node, Origin
from prodgate.secrets import find_secret, may_hold_secret
from prodgate.tools.sayn import detect
from prodgate.tools.sayn.facts import SaynFault, UnreadFile
from prodgate.tools.sayn.loading import LoadedFile, load_project, load_settings, load_tasks
from prodgate.tools.shared import names_a_key
from prodgate.workspace import ConfigFile, ProjectFiles, RunFiles, is_template, is_yaml

_SQL_LITERAL = r"(?i)(?:\b(\w{1,80})(?: by)?[ \t]{0,40}=?[ \t]{0,40})?'([^'\n]{6,2000})'"
_ABSENT = LoadedFile(Node(None))


class SaynLayout:
    """The files of one project. One that is absent has a null root."""

    def __init__(self, files: ProjectFiles) -> None:
        self.files = files
        self.project_path = self._find(detect.PROJECT_FILE)
        self.settings_path = self._find(detect.SETTINGS_FILE)

    @cached_property
    def project(self) -> LoadedFile:
        if self.project_path is None:
            return _ABSENT
        return load_project(self.files.read(self._yaml_file(self.project_path)))

    @cached_property
    def settings(self) -> LoadedFile:
        """settings.yaml as the repository has it."""
        if self.settings_path is None:
            return _ABSENT
        return load_settings(self.files.read(self._yaml_file(self.settings_path)))

    def settings_of_run(self, of_run: RunFiles) -> LoadedFile:
        """settings.yaml as a run has it. One that is written out of sight counts as absent."""
        path = self.files.path(detect.SETTINGS_FILE)
        if of_run.is_unseen(path) or (path == self.settings_path and not of_run.has(path)):
            return _ABSENT
        if of_run.written(path) and (document := of_run.read(self._yaml_file(path))):
            return load_settings(document)
        return self.settings

    @cached_property
    def task_paths(self) -> list[str]:
        folder = self.files.path("tasks")
        paths = []
        for path in self._under_tasks:
            if path.endswith(".yaml") and posixpath.dirname(path) == folder:
                paths.append(path)
        return paths

    @cached_property
    def task_files(self) -> Mapping[str, LoadedFile]:
        """The files under tasks/ by group, which is the file's stem."""
        if self.project_path is None:
            return {}
        loaded = {}
        for path in self.task_paths:
            group = posixpath.basename(path).removesuffix(".yaml")
            loaded[group] = load_tasks(self.files.read(self._yaml_file(path)))
        return loaded

    @cached_property
    def required(self) -> Mapping[str, Node]:
        """The entries of `required_credentials`, by name."""
        return {item.text: item for item in self.project.root.at("required_credentials").items}

    @property
    def parameters(self) -> Mapping[str, Node]:
        return self.project.root.at("parameters").table

    @cached_property
    def marker(self) -> Origin:
        """The top of the file that shows this to be a project."""
        if self.project_path:
            return self.project.root.origin
        if self.settings_path:
            return self.settings.root.origin
        return next(self.misnamed_files()).origin

    @cached_property
    def sql_paths(self) -> list[str]:
        return self.files.below("sql")

    @cached_property
    def sql_files(self) -> list[str]:
        """The SQL files as a task names them: from the `sql` folder."""
        prefix = f"{self.files.path('sql')}/"
        return [path.removeprefix(prefix) for path in self.sql_paths]

    def is_unsearched(self, glob: str) -> bool:
        """Whether a pattern's folder under `sql` exists, but is a link or is ignored by git."""
        folder = posixpath.dirname(re.split(r"[*?[]", glob)[0])
        return self.files.snapshot.has(f"{self.files.path(f'sql/{folder}')}/.")

    def may_serve_another_project(self, origin: Origin) -> bool:
        """Whether the file at an origin may apply to another SAYN project as well."""
        snapshot = self.files.snapshot
        root = self.files.root
        top = ""
        if origin.source and origin.source.path.startswith(f"{root}/"):
            top = root

        def find_roots() -> set[str]:
            return {folder for folder in snapshot.walk(top) if detect.is_root(snapshot, folder)}

        roots = snapshot.cached((detect.NAME, "roots", top), find_roots)
        return any(other != root for other in roots)

    def config_files(self) -> Iterator[ConfigFile]:
        """Every file that may hold a secret or a suppression."""
        files = self.files
        paths = [self.project_path, self.settings_path, *filter(is_yaml, self._under_tasks)]
        for path in files.files_in("."):
            if is_yaml(path) and re.search("(?i)project|setting", posixpath.basename(path)):
                paths.append(path)
        yield from map(self._yaml_file, dict.fromkeys(filter(None, paths)))
        for credential in self.settings.root.at("credentials").table.values():
            key_file = credential.at("credentials_path").text
            if key_file and files.has(key_file):
                yield ConfigFile(files.path(key_file), Format.JSON, confidential=True)
        for path in self.sql_paths:
            text = files.text(path)
            if path.endswith(".sql") and ("prodgate:" in text or _quotes_a_secret(text)):
                yield ConfigFile(path, Format.TEXT)

    def misnamed_files(self) -> Iterator[UnreadFile]:
        """The files that were meant as project.yaml or settings.yaml."""
        names = self.files.snapshot.names(self.files.root)
        for name, right_name in detect.WRONG_NAMES.items():
            if name not in names:
                continue
            path = self.files.path(name)
            has_its_keys = names_a_key(self.files.text(path), detect.KEYS[right_name])
            if has_its_keys or name == right_name.replace(".yaml", ".yml"):
                yield UnreadFile(name, self.files.origin_of(path), right_name, right_name in names)

    def unread_task_files(self) -> Iterator[UnreadFile | Fault]:
        """The YAML files under tasks/ that have the wrong suffix, or lie too deep."""
        not_excluded = set(self.files.files)
        for path in self._under_tasks:
            folder, name = posixpath.split(path)
            if not name.endswith((".yml", ".yaml")) or is_template(path):
                continue
            if path not in not_excluded:
                continue
            origin = self.files.origin_of(path)
            if folder != self.files.path("tasks"):
                yield Fault(SaynFault.NESTED_TASK_FILE, origin, [name])
            elif name.endswith(".yml"):
                right_name = f"{name.removesuffix('.yml')}.yaml"
                is_leftover = self.files.has(f"tasks/{right_name}")
                yield UnreadFile(name, origin, right_name, is_leftover)

    @cached_property
    def _under_tasks(self) -> list[str]:
        return self.files.below("tasks")

    def _find(self, name: str) -> str | None:
        """One of SAYN's files. A file that the user named stands in for it if it has its keys."""
        named = self.files.named
        if named and is_yaml(named) and names_a_key(self.files.text(named), detect.KEYS[name]):
            return named
        if self.files.has(name):
            return self.files.path(name)
        return None

    def _yaml_file(self, path: str) -> ConfigFile:
        is_in_root = posixpath.dirname(path) == self.files.root
        is_copy = is_in_root and "setting" in posixpath.basename(path).lower()
        confidential = path == self.settings_path or is_copy
        return ConfigFile(path, Format.YAML, confidential=confidential, strict=True)


def _quotes_a_secret(sql: str) -> bool:
    """Whether SQL holds a secret. It must be quoted: `password = users.password` names a column."""
    if not may_hold_secret(sql):
        return False
    for keyword, value in re.findall(_SQL_LITERAL, sql):
        if find_secret((keyword.lower().replace("identified", "password"),), value):
            return True
    return False
