"""Where a project's files are: those that SAYN reads, and those that it passes over."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from prodgate.documents import Document, Format
from prodgate.model import Cause, Ignored, Node, Origin
from prodgate.secrets import find_secret, may_hold_secret
from prodgate.tools.sayn import detect
from prodgate.tools.sayn.loading import Loaded, load_project, load_settings, load_tasks
from prodgate.tools.shared import names_a_key
from prodgate.workspace import ConfigFile, ProjectFiles, is_template, is_yaml

_SQL_LITERAL = re.compile(
    r"(?i)(?:\b(\w{1,80})(?: by)?[ \t]{0,40}=?[ \t]{0,40})?'([^'\n]{6,2000})'"
)


def _quotes_a_secret(sql: str) -> bool:
    """Only a quoted value can be one: `password = users.password` names a column."""
    literals = _SQL_LITERAL.findall(sql) if may_hold_secret(sql) else ()
    return any(
        find_secret((key.lower().replace("identified", "password"),), value)
        for key, value in literals
    )


def _yaml_file(path: str, confidential: bool = False) -> ConfigFile:
    return ConfigFile(path, Format.YAML, confidential, strict=True)


class Layout:
    """A file that is absent has a null root. `task_files` is by group, which is the file's stem."""

    def __init__(self, project_files: ProjectFiles) -> None:
        self.project_files = project_files
        self.loaded: list[Loaded] = []
        self._under_tasks, self._under_sql = (
            project_files.below("tasks"),
            project_files.below("sql"),
        )
        project, settings = self._find(detect.PROJECT_FILE), self._find(detect.SETTINGS_FILE)
        self.has_project = project is not None
        # Settings come first, so that a file which looks like both is read as a confidential one.
        self.settings = (
            self._load(settings, load_settings, confidential=True) if settings else Node(None)
        )
        self.project = self._load(project, load_project) if project else Node(None)
        self.task_files = {
            posixpath.basename(path).removesuffix(".yaml"): self._load(path, load_tasks)
            for path in self._under_tasks
            if project
            and path.endswith(".yaml")
            and posixpath.dirname(path) == project_files.path("tasks")
        }
        self.required = {item.text: item for item in self.project.at("required_credentials").items}
        self.parameters = self.project.at("parameters").table
        self.marker = self.project if project else self.settings

    def _find(self, name: str) -> str | None:
        """A file that the user named stands in for the one whose keys it has."""
        named = self.project_files.named
        if (
            named
            and is_yaml(named)
            and names_a_key(self.project_files.text(named), detect.KEYS[name])
        ):
            return named
        return self.project_files.path(name) if self.project_files.has(name) else None

    def _load(
        self, path: str, load: Callable[[Document], Loaded], confidential: bool = False
    ) -> Node:
        self.loaded.append(load(self.project_files.read(_yaml_file(path, confidential))))
        return self.loaded[-1].root

    @cached_property
    def sql_files(self) -> list[str]:
        """Named as a task names them: from the `sql` folder."""
        return [path.removeprefix(f"{self.project_files.path('sql')}/") for path in self._under_sql]

    def is_unlisted(self, glob: str) -> bool:
        """Whether a pattern's folder under `sql` exists but is not searched: it is behind a link, or git ignores it."""
        folder = posixpath.dirname(re.split(r"[*?]", glob)[0])
        return self.project_files.snapshot.has(f"{self.project_files.path(f'sql/{folder}')}/.")

    def shares(self, origin: Origin) -> bool:
        """Whether the file at an origin may serve another SAYN project as well."""
        snapshot, root = self.project_files.snapshot, self.project_files.root
        is_inside = origin.source is not None and origin.source.path.startswith(f"{root}/")
        folders = snapshot.walk(root if is_inside else "")
        return any(folder != root and detect.is_root(snapshot, folder) for folder in folders)

    def config_files(self) -> Iterator[ConfigFile]:
        for path in filter(is_yaml, self.project_files.files_in(".")):
            if kinds := re.findall("project|settings", posixpath.basename(path)):
                yield _yaml_file(path, confidential="settings" in kinds)
        yield from (_yaml_file(path) for path in self._under_tasks if is_yaml(path))
        for credential in self.settings.at("credentials").table.values():
            if (key_file := credential.at("credentials_path").text) and self.project_files.has(
                key_file
            ):
                yield ConfigFile(self.project_files.path(key_file), Format.JSON, confidential=True)
        for path in self._under_sql:
            if path.endswith(".sql") and _quotes_a_secret(self.project_files.text(path)):
                yield ConfigFile(path, Format.TEXT)

    def unread(self) -> Iterator[Ignored]:
        project_files, tasks = self.project_files, self.project_files.path("tasks")
        in_root = [
            project_files.path(name)
            for name in ("project.yml", "settings.yml")
            if project_files.has(name)
        ]
        for path in [*in_root, *self._under_tasks]:
            folder, name = posixpath.split(path)
            is_nested = folder.startswith(f"{tasks}/")
            is_unread = name.endswith(".yml") or (is_nested and name.endswith(".yaml"))
            if not is_unread or is_template(path) or path not in project_files.files:
                continue
            if is_nested:
                reason = "SAYN reads no folder below tasks/"
                yield Ignored(
                    name,
                    project_files.origin_of(path),
                    reason,
                    "move it up into tasks/",
                    Cause.PROBABLE,
                )
            else:
                fix = f"rename it to {name.removesuffix('.yml')}.yaml"
                yield Ignored(name, project_files.origin_of(path), "SAYN reads no .yml file", fix)
