"""The files that a run may see, and the only way to read them."""

import os
import posixpath
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import StrEnum
from typing import TypeVar, cast

from prodgate.documents import (
    MAX_SEARCHED_BYTES,
    AnyFormat,
    Document,
    Refused,
    decode_lossy,
    parse,
    unreadable,
)
from prodgate.model import Source
from prodgate.workspace.git import Git, Listing, has_repository, repository_root
from prodgate.workspace.stores import Disk, Index, Store
from prodgate.workspace.tree import ENVIRONMENT_MARK, NEVER_SEARCHED, Tree, ancestors, is_searched

_Value = TypeVar("_Value")
_LARGEST_KEPT, _MOST_KEPT = 4096, 8192


class View(StrEnum):
    """What a run counts on production to have."""

    DEFAULT = "default"
    COMMITTED = "committed"
    LIVE = "live"
    CLONE = "clone"  # what a clone would have after `git add -A`: for `init`, which runs before any commit


class Snapshot:
    """Paths are relative to `root`, with `/`. Outside git, `root` is the working or the searched folder.

    A folder that is a link, or that git ignores whole, is not searched: its files are found only by their paths.
    The exception is one with a name from `settings_folders`.
    """

    def __init__(self, root: str, view: View, settings_folders: Collection[str] = ()) -> None:
        self.root, self.view, self.settings_folders = root, view, frozenset(settings_folders)
        self.in_git = has_repository(root)
        self.tracked: dict[str, str] = {}
        self._exposed: set[str] = set()
        self._ignored_folders: set[str] = set()
        self._kept: dict[str, bytes] = {}
        self._cache: dict[Hashable, object] = {}
        self._named: set[str] = set()
        self._sees_ignored = view in (View.DEFAULT, View.LIVE)
        self._tree, self._git, self._disk = Tree(), Git(root), Disk(root)
        self._store: Store = self._disk
        if view is View.LIVE and not self.in_git:
            self.admit("")
        elif view is View.COMMITTED and self.in_git:
            self._add_index(self._git.staged_files())
        else:
            self._add_work_tree("", self._git.working_files())

    @staticmethod
    def root_for(folder: str) -> str:
        here = os.getcwd()
        is_below = os.path.join(folder, "").startswith(os.path.join(here, ""))
        return repository_root(folder) or (here if is_below else folder)

    def close(self) -> None:
        self._git.close()

    def relative(self, path: str) -> str | None:
        """A real path from the root; None if it lies outside."""
        relative = os.path.relpath(path, self.root).replace(os.sep, "/")
        if not {"..", ".git"}.isdisjoint(relative.split("/")):
            return None
        return "" if relative == "." else relative

    def shown(self, path: str) -> str:
        """A path as reports give it: from the repository's root, or outside git from the working folder."""
        if not self.in_git and self.root != os.getcwd():
            path = os.path.relpath(os.path.join(self.root, path)).replace(os.sep, "/")
        return path or "."

    def has(self, path: str) -> bool:
        """A file behind a link that leaves the repository is taken to be there, so that reading it says why not."""
        folder, _, name = path.rpartition("/")
        if folder in self._tree.names and not path.startswith("/"):
            return name in self._tree.names[folder]
        return self._is_unsearched(folder) and (
            (real := self._store.real(path)) is None or self._sees(real)
        )

    def has_folder(self, folder: str) -> bool:
        return folder in self._tree.names

    def names(self, folder: str) -> set[str]:
        return self._tree.names.get(folder) or set()

    def walk(self, top: str, skip: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """`top` and the folders below it in order, without virtual environments and what `skip` names."""
        return self._tree.walk(top, skip)

    def ignores(self, path: str) -> bool:
        return self._git.ignores(path)

    def is_exposed(self, path: str) -> bool:
        """Of a link, git stores only where it points."""
        return self._store_of(path).real(path) in self._exposed

    def is_link(self, path: str) -> bool:
        store, (folder, _, name) = self._store_of(path), path.rpartition("/")
        real = store.real(folder or ".")
        return real is not None and store.target(posixpath.join(real, name)) is not None

    def leads_outside(self, path: str) -> bool:
        return self._store.real(path) is None

    def read(self, path: str) -> bytes:
        """Most files are peeked at before they are parsed, so a small one is kept for its second reading."""
        if path in self._kept:
            return self._kept[path]
        data = self._store_of(path).read(path)
        if len(data) <= _LARGEST_KEPT and len(self._kept) < _MOST_KEPT:
            self._kept[path] = data
        return data

    def peek(self, path: str) -> str | None:
        """A file's text, good enough to recognise it by; None if it cannot be opened, or is too large to search."""
        try:
            data = self.read(path)
        except Refused:
            return None
        return decode_lossy(data) if len(data) <= MAX_SEARCHED_BYTES else None

    def document(
        self, path: str, form: AnyFormat, confidential: bool = False, strict: bool = False
    ) -> Document:
        try:
            return parse(path, self.read(path), form, confidential, strict)
        except Refused as refusal:
            return unreadable(Source(path, "", confidential), refusal)

    def cached(self, key: Hashable, build: Callable[[], _Value]) -> _Value:
        """Something worked out from the files alone, which is kept as long as the snapshot."""
        if key not in self._cache:
            self._cache[key] = build()
        return cast(_Value, self._cache[key])

    def admit(self, path: str) -> None:
        """See a file or folder on disk because the user named it, although git may ignore it."""
        folder, _, name = path.rpartition("/")
        if os.path.isdir(f"{self.root}/{path}"):
            self._add(_below(self.root, path))
        elif name not in self.names(folder):
            self._named.add(path)
            self._tree.add(path)

    def _store_of(self, path: str) -> Store:
        return self._disk if path in self._named else self._store

    def _sees(self, real: str) -> bool:
        if self._sees_ignored:
            return os.path.exists(f"{self.root}/{real}")
        return real in self._exposed or self.has_folder(real)

    def _is_unsearched(self, folder: str) -> bool:
        """Whether a folder lies in an ignored one, or behind a link, which git lists as a file."""
        for above in ancestors(folder):
            parent, _, name = above.rpartition("/")
            if above in self._ignored_folders or name in self.names(parent):
                return True
        return False

    def _add_index(self, listing: Listing) -> None:
        self._store = Index(self._git, listing)
        self.tracked, self._exposed = listing.tracked, set(listing.tracked)
        self._add(listing.tracked)
        self._drop_private_links(listing.links)

    def _add_work_tree(self, prefix: str, listing: Listing) -> None:
        gone = {
            path
            for path in listing.not_on_disk
            if not os.path.lexists(f"{self.root}/{prefix}{path}")
        }
        exposed = [
            prefix + path for path in [*listing.tracked, *listing.untracked] if path not in gone
        ]
        ignored = [prefix + path for path in listing.ignored] if self._sees_ignored else []
        self.tracked |= {prefix + path: blob for path, blob in listing.tracked.items()}
        self._exposed.update(exposed)
        self._ignored_folders.update(path[:-1] for path in ignored if path.endswith("/"))
        self._add([*exposed, *ignored])
        self._drop_private_links(prefix + path for path in listing.links)
        for nested in (prefix + path for path in listing.nested):
            if (
                is_searched(nested)
                and self._disk.real(nested) == nested
                and has_repository(f"{self.root}/{nested}")
            ):
                with Git(os.path.join(self.root, nested)) as git:
                    self._add_work_tree(f"{nested}/", git.working_files())

    def _add(self, paths: Iterable[str]) -> None:
        """A path that ends with `/` is a folder whose files are not listed."""
        like_settings = []
        for path in paths:
            entry = path.removesuffix("/")
            if entry.rpartition("/")[2] in self.settings_folders:
                like_settings.append(entry)
            elif entry == path:
                self._tree.add(path)
        for entry in like_settings:
            if (names := self._names_behind(entry)) is None:
                self._tree.add(entry)
            elif self._tree.add_folder(entry):
                self._tree.names[entry].update(names)

    def _names_behind(self, entry: str) -> Collection[str] | None:
        """The files of an unsearched folder; None if it is no folder. Outside the repository, nothing is listed."""
        real = self._store.real(entry)
        if real is None:
            return ()
        if not self._sees_ignored:
            return self._tree.names.get(real)
        return next((names for _, _, names in os.walk(f"{self.root}/{real}")), None)

    def _drop_private_links(self, links: Iterable[str]) -> None:
        """A link to a file that git ignores is broken in a clone, and the tools take that for no file."""
        for link in links:
            real = self._store.real(link)
            if real and not self._sees(real) and self.ignores(real):
                self._tree.discard(link)


def _below(root: str, top: str) -> Iterator[str]:
    """The files and links on disk below a folder."""
    for folder, folders, names in os.walk(f"{root}/{top}"):
        folders[:] = [] if ENVIRONMENT_MARK in names else set(folders) - NEVER_SEARCHED
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        relative = os.path.relpath(folder, root).replace(os.sep, "/")
        yield from (posixpath.normpath(posixpath.join(relative, name)) for name in [*names, *links])
