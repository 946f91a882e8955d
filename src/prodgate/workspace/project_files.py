"""One project's part of a repository."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python import PYTHON, Codebase, Module, module_of
from prodgate.documents import AnyFormat, Document
from prodgate.model import CannotCheck, Computed, Origin, Source, Unreadable
from prodgate.workspace.names import is_test
from prodgate.workspace.snapshot import Snapshot


class ConfigFile(NamedTuple):
    """A file and how to read it. A `strict` reader refuses a byte order mark."""

    path: str
    form: AnyFormat
    confidential: bool = False
    strict: bool = False


class ProjectFiles:
    """`files` are those that the project owns; `named` is one that the user asked for, whatever it is called."""

    def __init__(
        self, snapshot: Snapshot, root: str, files: Sequence[str], named: str | None
    ) -> None:
        self.snapshot, self.root, self.files, self.named = snapshot, root, files, named
        self.documents: dict[str, Document] = {}
        self._texts: dict[str, str] = {}
        for folder in map(self.path, sorted(snapshot.settings_folders)):
            if snapshot.has_folder(folder) and snapshot.leads_outside(folder):
                fix = "replace the link with the folder itself"
                raise CannotCheck(
                    f"{folder} is a link that loops, or leaves the repository\nhelp: {fix}"
                )

    def path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.root, name))

    def has(self, name: str) -> bool:
        return self.snapshot.has(self.path(name))

    def files_in(self, folder: str) -> list[str]:
        prefix = f"{self.path(folder)}/".removeprefix("./")
        return [
            path
            for path in self.files
            if path.startswith(prefix) and "/" not in path[len(prefix) :]
        ]

    def below(self, folder: str) -> list[str]:
        """Every file below a folder, even an excluded one, since the tool still reads it."""
        folders = self.snapshot.walk(self.path(folder))
        return [
            f"{inner}/{name}" for inner in folders for name in sorted(self.snapshot.names(inner))
        ]

    def read(self, file: ConfigFile) -> Document:
        if file.path not in self.documents:
            self.documents[file.path] = self.snapshot.document(*file)
        return self.documents[file.path]

    def origin_of(self, path: str) -> Origin:
        """The top of a file whose content does not matter."""
        return Origin(Source(path, ""))

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.snapshot.peek(path) or ""
        return self._texts[path]

    @cached_property
    def scripts(self) -> list[str]:
        return [
            p
            for p in self.files
            if p.endswith(".py") and (p == self.named or not is_test(p, self.root))
        ]

    @cached_property
    def code(self) -> "Codebase":
        return Codebase(self.snapshot.has, self.module)

    def module(self, path: str) -> "Module | None":
        return module_of(self.read(ConfigFile(path, PYTHON)))

    def modules_using(
        self, library: str, exported: Callable[["Module"], Iterable[str]]
    ) -> list["Module"]:
        """The scripts that mention a library, and those that mention what such scripts export.

        Parsing is the slow part of a large project, and most of its scripts are neither.
        """
        found: dict[str, Module | None] = {}
        seen, wanted = {library}, {library}
        while wanted:
            paths = [
                p
                for p in self.scripts
                if p not in found and any(word in self.text(p) for word in wanted)
            ]
            modules = {path: self.module(path) for path in paths}
            found |= modules
            if len(found) == len(self.scripts):
                break
            wanted = {
                name for module in modules.values() if module for name in exported(module)
            } - seen
            seen |= wanted
        return [module for _, module in sorted(found.items()) if module]

    def unread_scripts(self) -> Iterator[Computed]:
        """The scripts that were wanted but did not parse, and those that cannot even be looked at."""
        for path in self.scripts:
            if path in self.documents or not self.text(path):
                yield from skipped(self.read(ConfigFile(path, PYTHON)))


def skipped(document: Document) -> Iterator[Computed]:
    """Why a file was passed over, where the tool itself may well read it."""
    for fault in document.faults:
        if isinstance(fault, Unreadable):
            yield Computed(f"this file, because {fault.reason}", fault.origin, fault.fix)
