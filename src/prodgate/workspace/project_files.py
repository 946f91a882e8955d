"""One project's part of a repository."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python import PYTHON, Codebase, Module, module_of
from prodgate.documents import AnyFormat, Document
from prodgate.model import CannotCheck, Computed, Origin, Source, Unreadable
from prodgate.workspace.scripts import is_script
from prodgate.workspace.snapshot import Snapshot


class ConfigFile(NamedTuple):
    """A file, and how to read it."""

    path: str
    form: AnyFormat
    confidential: bool = False  # whether it is meant for secrets
    strict: bool = False  # whether the tool refuses a byte order mark


class ProjectFiles:
    """The files that one project owns. Paths are from the repository's root."""

    def __init__(
        self,
        snapshot: Snapshot,
        root: str,
        files: Sequence[str],
        named: str | None,
        entry_points: Collection[str] = (),
    ) -> None:
        """`named` is a file that the user asked for, and `entry_points` are those of the runs."""
        self.snapshot = snapshot
        self.root = root
        self.files = files
        self.named = named
        self._entry_points = entry_points
        self._texts: dict[str, str] = {}
        self._refuse_links_that_leave()

    def _refuse_links_that_leave(self) -> None:
        for name in sorted(self.snapshot.settings_folders):
            folder = self.path(name)
            if self.snapshot.has_folder(folder) and self.snapshot.leads_outside(folder):
                raise CannotCheck(
                    f"{folder} is a link that loops, or leaves the repository\n"
                    "help: replace the link with the folder itself"
                )

    def path(self, name: str) -> str:
        """The full path of a name that starts from the project's root."""
        return posixpath.normpath(posixpath.join(self.root, name))

    def has(self, name: str) -> bool:
        return self.snapshot.has(self.path(name))

    def files_in(self, folder: str) -> list[str]:
        """The project's files that lie directly in one of its folders."""
        return list(self._by_folder.get(self.path(folder), ()))

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self.files:
            by_folder.setdefault(path.rpartition("/")[0] or ".", []).append(path)
        return by_folder

    def below(self, folder: str) -> list[str]:
        """Every file below a folder, even an excluded one, since the tool still reads it."""
        return list(self.snapshot.files_below(self.path(folder)))

    def read(self, file: ConfigFile) -> Document:
        return self.snapshot.document(*file)

    def origin_of(self, path: str) -> Origin:
        """The top of a file whose content does not matter."""
        return Origin(Source(path, ""))

    def text(self, path: str) -> str:
        """A file's text, for a quick search. It is empty if the file cannot be opened."""
        if path not in self._texts:
            self._texts[path] = self.snapshot.peek(path) or ""
        return self._texts[path]

    @cached_property
    def scripts(self) -> list[str]:
        """The Python that may run in production. A file that a run starts is one by any name."""
        scripts = []
        for path in self.files:
            is_named = path == self.named and path.endswith(".py")
            if is_named or is_script(self.snapshot, path, self.root):
                scripts.append(path)
        return scripts + sorted(set(self._entry_points).difference(scripts))

    @cached_property
    def code(self) -> Codebase:
        return Codebase(self.snapshot.has, self.module)

    def module(self, path: str) -> Module | None:
        """A parsed script. None if it does not parse."""
        return module_of(self.snapshot.document(path, PYTHON))

    def modules_using(
        self, library: str, exported: Callable[[Module], Iterable[str]]
    ) -> list[Module]:
        """The scripts that mention a library, and those that mention what such scripts export.

        Parsing is the slow part of a large project, and most of its scripts are neither.
        """
        modules = []
        unread = self.scripts
        words = {library}
        searched = {library}
        while words and unread:
            matching = [path for path in unread if self._mentions(path, words)]
            unread = sorted(set(unread).difference(matching))
            words = set()
            for path in matching:
                if module := self.module(path):
                    modules.append(module)
                    words.update(exported(module))
            words -= searched
            searched |= words
        return sorted(modules, key=lambda module: module.path)

    def _mentions(self, path: str, words: Iterable[str]) -> bool:
        text = self.text(path)
        return any(word in text for word in words)

    def unparsed_scripts(self, word: str) -> list[Document]:
        """The scripts that cannot be opened, and those that hold a word and do not parse."""
        documents = []
        for path in self.scripts:
            if word in self.text(path) or not self.text(path):
                document = self.snapshot.document(path, PYTHON)
                if not document.parsed:
                    documents.append(document)
        return documents

    # TEMPORARY
    def unread_scripts(self) -> list[Computed]:
        found = [*self.unparsed_scripts("dlt"), *self.unparsed_scripts("etlantic")]
        faults = [fault for document in found for fault in document.faults]
        return [
            Computed(f"this file, because {fault.reason}", fault.origin, fault.fix)
            for fault in faults
            if isinstance(fault, Unreadable)
        ]
