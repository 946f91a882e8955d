"""The files that a check may see, and the only way to read them."""

import os
import posixpath
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from prodgate.documents import (
    MAX_SEARCHED_BYTES,
    AnyFormat,
    Document,
    Refused,
    decode_lossy,
    parse,
    read_limited,
    unreadable,
)
from prodgate.model import CannotCheck, Source
from prodgate.model.cache import Cache
from prodgate.workspace.git import MOST_BLOBS, Git, Listing, has_repository, repository_root
from prodgate.workspace.stores import Disk, GitObjects, Store
from prodgate.workspace.visibility import View, VisibleFiles

# Most files are searched before they are parsed, so small ones are kept for the second reading.
_LARGEST_KEPT = 4096
_MOST_KEPT = 8192


class Snapshot(Cache):
    """One view of a repository, with the only cache of its parsed documents.

    Paths are relative to `root`, with `/`. Outside git, `root` is the working or searched folder.
    """

    def __init__(
        self,
        root: str,
        view: View,
        settings_folders: Collection[str] = (),
        commit: Listing | None = None,
    ) -> None:
        super().__init__()
        self.root = root
        self.view = view
        self.settings_folders = frozenset(settings_folders)
        self.in_git = has_repository(root)
        self._git = Git(root)
        self._disk = Disk(root)
        self._admitted: set[str] = set()
        self._unsaved: dict[str, bytes] = {}
        self._kept: dict[str, bytes] = {}
        self._documents: dict[str, dict[Hashable, Document]] = {}

        stored = commit
        if stored is None and view is View.COMMITTED and self.in_git:
            stored = self._git.staged_files()
        self._store: Store = self._disk
        if stored is not None:
            self._store = GitObjects(self._git, stored)
        self._files = VisibleFiles(self._git, self._store, view, self.settings_folders)
        if stored is not None:
            self._files.add_stored(stored)
        elif view is View.LIVE and not self.in_git:
            self._files.add_folder("")
        else:
            self._files.add_work_tree(self._git.working_files())
        self._names = self._files.tree.names

    @staticmethod
    def root_for(folder: str) -> str:
        """The root of the snapshot that holds a folder."""
        if root := repository_root(folder):
            return root
        here = os.getcwd()
        if os.path.join(folder, "").startswith(os.path.join(here, "")):
            return here
        return folder

    def at_commit(self, commit: str) -> "Snapshot | None":
        """The repository as a commit has it. None if there is no such commit."""
        if not self.in_git:
            return None
        listing = self._git.committed_files(commit)
        if listing is None:
            return None
        return Snapshot(self.root, View.COMMITTED, self.settings_folders, listing)

    def close(self) -> None:
        self._git.close()

    def stop_processes(self) -> None:
        """End git's processes, which forked workers could not share. They restart on demand."""
        self._git.stop_processes()

    # Paths

    def relative(self, path: str) -> str | None:
        """A real path of this machine, from the root. None if it lies outside."""
        try:
            relative = os.path.relpath(path, self.root).replace(os.sep, "/")
        except ValueError:  # On Windows, it is on another drive.
            return None
        if not {"..", ".git"}.isdisjoint(relative.split("/")):
            return None
        if relative == ".":
            return ""
        return relative

    def absolute(self, path: str) -> str:
        """A path from the root, as this machine names it."""
        return os.path.normpath(os.path.join(self.root, path))

    @staticmethod
    def is_outside(path: str) -> bool:
        """Whether a document's path is that of a file outside, which the user named."""
        return os.path.isabs(path)

    def shown(self, path: str) -> str:
        """A path as reports give it: from the root, or outside git from the working folder."""
        if not self.in_git and self.root != os.getcwd():
            path = os.path.relpath(self.absolute(path)).replace(os.sep, "/")
        return path or "."

    # What is there

    @property
    def tracked(self) -> Mapping[str, str]:
        """The files that git tracks, with the ids of their staged content."""
        return self._files.tracked

    @property
    def unreadable_folders(self) -> Collection[str]:
        return self._files.unreadable_folders

    def has(self, path: str) -> bool:
        return self._files.has(path)

    def has_folder(self, folder: str) -> bool:
        return folder in self._names

    def names(self, folder: str) -> set[str]:
        """The names of the files that lie directly in a folder."""
        return self._names.get(folder) or set()

    def subfolders(self, folder: str) -> Collection[str]:
        """The paths of the folders that lie directly in a folder."""
        return self._files.tree.subfolders.get(folder, ())

    def walk(self, top: str, skip: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """A folder and those below it, in order, without virtual environments."""
        return self._files.tree.walk(top, skip)

    def files_below(self, top: str, skip: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        for folder in self.walk(top, skip):
            prefix = posixpath.join(folder, "")
            for name in sorted(self.names(folder)):
                yield prefix + name

    def ignores(self, path: str) -> bool:
        return self._git.ignores(path)

    def is_exposed(self, path: str) -> bool:
        """Whether git would commit a file's content. Of a link, it stores only the target."""
        return self._store_of(path).real(path) in self._files.exposed

    def has_windows_line_ends(self, path: str) -> bool:
        """Whether a clone has them too. On Windows, git adds them to the files on disk."""
        data = self._bytes_to_search(path) or b""
        if b"\r\n" in data and path in self.tracked:
            data = self._git.blobs([self.tracked[path]], MAX_SEARCHED_BYTES)[0] or b""
        return b"\r\n" in data

    def is_executable(self, path: str) -> bool:
        """Whether git has the file as executable, or would have after `git add`."""
        if path in self._files.executables:
            return True
        return self._store is self._disk and os.access(f"{self.root}/{path}", os.X_OK)

    def is_link(self, path: str) -> bool:
        store = self._store_of(path)
        folder, _, name = path.rpartition("/")
        real = store.real(folder or ".")
        return real is not None and store.target(posixpath.join(real, name)) is not None

    def leads_outside(self, path: str) -> bool:
        return self._store.real(path) is None

    def admit(self, path: str) -> None:
        """See a file or folder on disk because the user named it, although git may ignore it."""
        folder, _, name = path.rpartition("/")
        if os.path.isdir(f"{self.root}/{path}"):
            self._files.add_folder(path)
        elif name not in self.names(folder):
            self._admitted.add(path)
            self._files.tree.add(path)

    def overlay(self, path: str, data: bytes) -> None:
        """Take unsaved content for a file, which need not exist yet. Call it before any reading."""
        self._unsaved[path] = data
        if not self.has(path):
            self._files.tree.add(path)
            if not self.ignores(path):
                self._files.exposed.add(path)

    # Reading

    def read(self, path: str) -> bytes:
        """A file's bytes. Raises `Refused` if it cannot be opened."""
        if path in self._unsaved:
            return self._unsaved[path]
        if path in self._kept:
            return self._kept[path]
        data = self._store_of(path).read(path)
        if len(data) <= _LARGEST_KEPT and len(self._kept) < _MOST_KEPT:
            self._kept[path] = data
        return data

    def peek(self, path: str) -> str | None:
        """A file's text, to recognise it by. None if it cannot be opened, or is too large."""
        data = self._bytes_to_search(path)
        if data is None:
            return None
        return decode_lossy(data)

    def _bytes_to_search(self, path: str) -> bytes | None:
        try:
            data = self.read(path)
        except Refused:
            return None
        if len(data) > MAX_SEARCHED_BYTES:
            return None
        return data

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes]:
        """The bytes of many files, in order. Git is asked for them in batches.

        A file that cannot be opened, or is too large, gives none.
        """
        for start in range(0, len(paths), MOST_BLOBS):
            batch = paths[start : start + MOST_BLOBS]
            self._store.prefetch([path for path in batch if path not in self._kept])
            for path in batch:
                yield self._bytes_to_search(path) or b""

    def document(
        self, path: str, form: AnyFormat, confidential: bool = False, strict: bool = False
    ) -> Document:
        """A parsed file. One that cannot be read is a document too, with a fault."""
        readings = self._documents.setdefault(path, {})
        how = (form, confidential, strict)
        if how not in readings:
            try:
                readings[how] = parse(path, self.read(path), form, confidential, strict)
            except Refused as refusal:
                readings[how] = unreadable(Source(path, "", confidential), refusal)
        return readings[how]

    def named_document(self, path: str, form: AnyFormat, confidential: bool = False) -> Document:
        """A file that the user named, wherever it is. One outside keeps its absolute path."""
        real = os.path.realpath(path)
        name = self.relative(real) or real
        readings = self._documents.setdefault(name, {})
        how = ("named", form, confidential)
        if how not in readings:
            try:
                readings[how] = parse(name, read_limited(path), form, confidential)
            except OSError as error:
                raise CannotCheck(f"cannot open {path}: {error.strerror}") from None
        return readings[how]

    def document_of(self, source: Source) -> Document | None:
        """The document that a text was parsed as, if it was."""
        for document in self._documents.get(source.path, {}).values():
            if document.source is source:
                return document
        return None

    def forget(self, paths: Iterable[str]) -> None:
        """Drop the documents of files that are done with, to keep a long check small."""
        for path in paths:
            self._documents.pop(path, None)

    def _store_of(self, path: str) -> Store:
        if path in self._admitted:
            return self._disk
        return self._store
