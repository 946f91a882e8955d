"""One project's part of a repository."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python import PYTHON, Codebase, Module, import_folders, module_of, with_src
from prodgate.documents import AnyFormat, Document
from prodgate.model import CannotCheck, Origin, Source
from prodgate.workspace.dependencies.workspaces import homes_of, local_packages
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
        files: Iterable[str],
        named: str | None,
        entry_points: Collection[str] = (),
        libraries: Collection[str] = (),
    ) -> None:
        self.snapshot = snapshot
        self.root = root
        self._files = files
        self.named = named  # a file that the user asked for
        self._entry_points = entry_points  # the scripts that runs start
        self._libraries = libraries  # packages that are never the project's own folders
        self._texts: dict[str, str] = {}
        self._refuse_links_that_leave()

    @cached_property
    def files(self) -> Sequence[str]:
        return list(self._files)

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
        return Codebase(self.snapshot.has, self.module, self._libraries, self._search_path)

    def _search_path(self, folder: str, package: str) -> list[str]:
        snapshot = self.snapshot

        def find() -> list[str]:
            folders = import_folders(folder) + with_src(local_packages(snapshot, folder))
            return [one for one in folders if one == folder or snapshot.has_folder(one)]

        return snapshot.cached(("search path", folder), find) + homes_of(snapshot, package)

    def module(self, path: str) -> Module | None:
        """A parsed script. None if it does not parse."""
        return module_of(self.snapshot.document(path, PYTHON))
