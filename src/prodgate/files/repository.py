"""The files that a run may see, and the only way to read them."""

import os
import posixpath
import stat
from collections.abc import Callable, Iterator
from enum import StrEnum

from prodgate.documents import MAX_BYTES, Document, Format, Refused, parse, read_limited, unreadable, within_limit
from prodgate.files.git import Git, Listing, has_repository, repository_root
from prodgate.model import Source

_NEVER_SEARCHED = frozenset({".git", "node_modules", "site-packages", "__pycache__"})
# Folders of settings are looked into even when git ignores them whole, or they are links.
_SETTINGS_FOLDERS = frozenset({".dlt", "profiles", "tasks"})


class View(StrEnum):
    """What a run counts on production to have."""

    DEFAULT = "default"
    COMMITTED = "committed"
    LIVE = "live"
    CLONE = "clone"  # what a clone would have after `git add -A`: for `init`, which runs before any commit


def ancestors(folder: str) -> Iterator[str]:
    """The folder and those above it, up to the repository's root, which is ``."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


class Repository:
    """Paths are relative to `root`, with `/`. Outside git, `root` is the working or the searched folder."""

    def __init__(self, root: str, view: View) -> None:
        self.root, self.view = root, view
        self.in_git = has_repository(root)
        self.tracked: dict[str, str] = {}
        self.exposed: set[str] = set()
        self._git = Git(root)
        self._staged = view is View.COMMITTED and self.in_git
        self._sees_ignored = view in (View.DEFAULT, View.LIVE)
        self._files: dict[str, set[str]] = {"": set()}
        self._folders: dict[str, set[str]] = {"": set()}
        self._real_folders: dict[str, str] = {}
        if view is View.LIVE and not self.in_git:
            self.admit("")
        else:
            self._add_listing("", self._git.list_files(self._staged))

    @staticmethod
    def root_for(folder: str) -> str:
        here = os.getcwd()
        inside = os.path.commonpath([here, folder]) == here
        return repository_root(folder) or (here if inside else folder)

    def close(self) -> None:
        self._git.close()

    def relative(self, path: str) -> str | None:
        """A real path from the root; None if it lies outside."""
        relative = os.path.relpath(path, self.root).replace(os.sep, "/")
        outside = relative == ".." or relative.startswith("../") or ".git" in relative.split("/")
        return None if outside else "" if relative == "." else relative

    def shown(self, path: str) -> str:
        """A path as reports give it: from the repository's root, or outside git from the working folder."""
        if not self.in_git and self.root != os.getcwd():
            path = os.path.relpath(os.path.join(self.root, path)).replace(os.sep, "/")
        return path or "."

    def has(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self._files.get(folder, ())

    def has_folder(self, folder: str) -> bool:
        return folder in self._files

    def names(self, folder: str) -> set[str]:
        return self._files.get(folder) or set()

    def ignores(self, path: str) -> bool:
        return self._git.ignores(path)

    def walk(self, top: str, skip: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """`top` and the folders below it in order, without virtual environments and what `skip` names."""
        pending = [top]
        while pending:
            folder = pending.pop()
            yield folder
            below = sorted(self._folders.get(folder, ()), reverse=True)
            pending += (f for f in below if "pyvenv.cfg" not in self._files[f] and not skip(f))

    def admit(self, path: str) -> None:
        """See a file or folder on disk because the user named it, although git may ignore it."""
        full = os.path.join(self.root, path)
        if not os.path.isdir(full):
            self._add(path)
            return
        for folder, folders, names in os.walk(full):
            folders[:] = [] if "pyvenv.cfg" in names else [f for f in folders if f not in _NEVER_SEARCHED]
            below = os.path.relpath(folder, full).replace(os.sep, "/")
            for name in [*names, *_SETTINGS_FOLDERS.intersection(folders)]:
                self._add(posixpath.normpath(posixpath.join(path, below, name)))

    def read(self, path: str) -> bytes:
        try:
            real = self._inside(path)
            if self._staged and real in self.tracked:
                return within_limit(self._git.blob(self.tracked[real], MAX_BYTES + 1))
            return read_limited(f"{self.root}/{real}")
        except OSError:
            raise Refused("it cannot be opened", "check its permissions, and that no link is broken") from None

    def peek(self, path: str) -> str | None:
        """A file's text, good enough to recognise it by even in UTF-16; None if it cannot be read."""
        try:
            return self.read(path).replace(b"\0", b"").decode("ascii", "ignore")
        except Refused:
            return None

    def document(self, path: str, form: Format, confidential: bool = False, strict: bool = False) -> Document:
        try:
            return parse(path, self.read(path), form, confidential, strict)
        except Refused as refusal:
            return unreadable(Source(path, "", confidential), refusal)

    def is_exposed(self, path: str) -> bool:
        return path in self.exposed or (bool(self.exposed) and self._through_links(path) in self.exposed)

    def _through_links(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = self._real(folder) if folder else ""
        return posixpath.join(self._real_folders[folder], name)

    def _real(self, path: str) -> str:
        real = self.relative(os.path.realpath(f"{self.root}/{path}"))
        return ".." if real is None else real

    def _inside(self, path: str) -> str:
        """The path with its links resolved, if that is an ordinary file of the repository."""
        real = self._through_links(path)
        try:
            mode = os.lstat(f"{self.root}/{real}").st_mode
        except FileNotFoundError:
            return real  # It may still be in the index.
        if stat.S_ISLNK(mode):
            real, mode = self._real(real), os.stat(f"{self.root}/{real}").st_mode
        if real.partition("/")[0] == "..":
            raise Refused("it links to a file outside the repository", "replace the link with the file itself")
        if not stat.S_ISREG(mode):
            raise OSError
        return real

    def _add_listing(self, prefix: str, listing: Listing) -> None:
        self.tracked |= {prefix + path: blob for path, blob in listing.tracked.items()}
        for path in [*listing.tracked, *listing.untracked]:
            if self._staged or path not in listing.deleted or os.path.lexists(f"{self.root}/{prefix}{path}"):
                self.exposed.add(prefix + path)
                self._add(prefix + path)
        for path in listing.ignored if self._sees_ignored else ():
            if not path.endswith("/") or posixpath.basename(path[:-1]) in _SETTINGS_FOLDERS:
                self._add(prefix + path.rstrip("/"))
        for path in () if self._staged else listing.nested:
            if has_repository(full := os.path.join(self.root, prefix + path)):
                self._add_listing(f"{prefix}{path}/", Git(full).list_files(index_only=False))

    def _add(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if name in _SETTINGS_FOLDERS and os.path.isdir(f"{self.root}/{path}"):
            self._add_settings_folder(path)
        elif folder in self._files or self._add_folder(folder):
            self._files[folder].add(name)

    def _add_settings_folder(self, path: str) -> None:
        real = self._real(path)
        if self._add_folder(path):
            for entry in os.scandir(f"{self.root}/{path}"):
                if not entry.is_dir() and (
                    self._sees_ignored or real == ".." or f"{real}/{entry.name}" in self.tracked
                ):
                    self._files[path].add(entry.name)

    def _add_folder(self, folder: str) -> bool:
        if not _NEVER_SEARCHED.isdisjoint(folder.split("/")):
            return False
        child = None
        for above in ancestors(folder):
            known = above in self._files
            self._files.setdefault(above, set())
            self._folders.setdefault(above, set()).update([child] if child else [])
            if known:
                break
            child = above
        return True
