"""What SAYN would meet in rendering one task's properties and SQL. Jinja is loaded only for text that uses it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.model import Fact, Node, Origin, Reference, did_you_mean
from prodgate.workspace import ConfigFile, ProjectFiles

_JINJA = re.compile(r"\{[{%#]")


class Call(NamedTuple):
    """An argument of one of SAYN's functions: a table given to `src` or `out`, or a keyword of `config`."""

    name: str
    value: object
    origin: Origin


class Rendering:
    """`names` is what every template sees. Of them, those `read` were used, and the `nulls` printed as `None`."""

    def __init__(self, project_files: ProjectFiles, names: Mapping[str, object]) -> None:
        self.project_files, self.names = project_files, dict(names)
        self.facts: list[Fact] = []
        self.calls: list[Call] = []
        self.read: set[str] = set()
        self.nulls: set[str] = set()

    def text(self, node: Node) -> str | None:
        """A property's text; None if only running Jinja would tell."""
        return self._follow(node.text, node.origin, is_file=False)

    def file(self, name: str, used_at: Origin) -> None:
        if origin := self.open(name, used_at):
            self._follow(origin.source.text if origin.source else "", origin, is_file=True)

    def _follow(self, text: str, origin: Origin, is_file: bool) -> str | None:
        if not _JINJA.search(text):
            return text
        from prodgate.tools.sayn.templates import follow

        return follow(self, text, origin, is_file)

    def open(self, name: str, used_at: Origin) -> Origin | None:
        """The top of a file that is named from the project's root."""
        project_files, path = self.project_files, self.project_files.path(name)
        if project_files.snapshot.has(path):
            document = project_files.read(ConfigFile(path, Format.TEXT))
            self.facts += document.faults
            return None if document.faults else document.origin
        folder, _, base = path.rpartition("/")
        fix = did_you_mean(
            base, project_files.snapshot.names(folder), "create it, or correct its name"
        )
        self.facts.append(Reference("file", name, used_at, (), fix))
        return None
