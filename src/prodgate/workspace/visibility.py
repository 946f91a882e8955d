"""Which files of a repository a view can see, and which of them git would commit."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum

from prodgate.workspace.git import Git, Listing, has_repository
from prodgate.workspace.stores import Store
from prodgate.workspace.tree import (
    NEVER_SEARCHED,
    VIRTUAL_ENVIRONMENT_FILE,
    Tree,
    ancestors,
    is_searched,
)


class View(StrEnum):
    """What a check counts on production to have."""

    DEFAULT = "default"
    COMMITTED = "committed"
    LIVE = "live"
    SHARED = "shared"  # the files on disk that git would commit, and none of the shell's variables
    CLONE = "clone"  # a clone after `git add -A`: for `init`, which runs before any commit

    @property
    def sees_this_machine(self) -> bool:
        """Whether ignored files and the shell's variables count."""
        return self in (View.DEFAULT, View.LIVE)


class VisibleFiles:
    """The paths that one view sees. They are relative to the root, with `/`.

    A folder that is a link, or that git ignores whole, is not searched: its files are found only
    by their paths. The exception is a folder of settings, such as `.dlt`.
    """

    def __init__(
        self, git: Git, store: Store, view: View, settings_folders: Collection[str]
    ) -> None:
        self.tree = Tree()
        self.tracked: dict[str, str] = {}
        self.exposed: set[str] = set()
        self.executables: set[str] = set()
        self.unreadable_folders: list[str] = []
        self._git = git
        self._store = store
        self._view = view
        self._settings_folders = settings_folders
        self._ignored_folders: set[str] = set()

    def has(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if folder in self.tree.names and not path.startswith("/"):
            return name in self.tree.names[folder]
        if not self._is_unsearched(folder):
            return False
        real = self._store.real(path)
        # A file behind a link that leaves the repository counts, so that reading it says why not.
        return real is None or self._sees(real)

    def add_stored(self, listing: Listing) -> None:
        """See the files of git's index, or of a commit."""
        self.tracked = listing.tracked
        self.exposed = set(listing.tracked)
        self.executables = listing.executables
        self._add(listing.tracked)
        self._drop_private_links(listing.links)

    def add_work_tree(self, listing: Listing, prefix: str = "") -> None:
        """See the files on disk. `prefix` is the folder of a nested repository, with its `/`."""
        deleted = {path for path in listing.not_on_disk if self._is_deleted(prefix + path)}
        exposed = []
        for path in [*listing.tracked, *listing.untracked]:
            if path not in deleted:
                exposed.append(prefix + path)
        for path, blob_id in listing.tracked.items():
            self.tracked[prefix + path] = blob_id
        self.exposed.update(exposed)
        self.executables.update(prefix + path for path in listing.executables)
        self.unreadable_folders += [prefix + path for path in listing.unreadable_folders]

        ignored = []
        if self._view.sees_this_machine:
            ignored = [prefix + path for path in listing.ignored]
        self._ignored_folders.update(path[:-1] for path in ignored if path.endswith("/"))
        self._add([*exposed, *ignored])
        self._drop_private_links(prefix + path for path in listing.links)
        for nested in listing.nested:
            self._add_nested_repository(prefix + nested)

    def add_folder(self, folder: str) -> None:
        """See all that lies on disk below a folder, without asking git."""
        self._add(self._files_on_disk(folder))

    def _add_nested_repository(self, folder: str) -> None:
        full_path = os.path.join(self._git.root, folder)
        if is_searched(folder) and self._store.real(folder) == folder and has_repository(full_path):
            with Git(full_path) as git:
                self.add_work_tree(git.working_files(), f"{folder}/")

    def _is_deleted(self, path: str) -> bool:
        """Whether a file is really gone. Git says the same of one in a folder that is closed."""
        try:
            os.lstat(f"{self._git.root}/{path}")
        except PermissionError:
            return False
        except OSError:
            return True
        return False

    def _add(self, paths: Iterable[str]) -> None:
        """Add files. A path that ends with `/` is a folder whose files are not listed."""
        named_like_settings = []
        for path in paths:
            entry = path.removesuffix("/")
            if entry.rpartition("/")[2] in self._settings_folders:
                named_like_settings.append(entry)
            elif entry == path:
                self.tree.add(path)
        for entry in named_like_settings:
            names = self._names_behind(entry)
            if names is None:
                self.tree.add(entry)
            elif self.tree.add_folder(entry):
                self.tree.names[entry].update(names)

    def _names_behind(self, entry: str) -> Collection[str] | None:
        """The files of an unsearched folder. None if it is no folder."""
        real = self._store.real(entry)
        if real is None:
            return ()
        if not self._view.sees_this_machine:
            return self.tree.names.get(real)
        for _, _, names in os.walk(f"{self._git.root}/{real}", onerror=self._note_unreadable):
            return names
        return None

    def _files_on_disk(self, top: str) -> Iterator[str]:
        root = self._git.root
        for folder, subfolders, names in os.walk(f"{root}/{top}", onerror=self._note_unreadable):
            if VIRTUAL_ENVIRONMENT_FILE in names:
                subfolders.clear()
            subfolders[:] = set(subfolders) - NEVER_SEARCHED
            links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
            for name in [*names, *links]:
                yield posixpath.normpath(posixpath.join(self._relative(folder), name))

    def _note_unreadable(self, error: OSError) -> None:
        if isinstance(error, PermissionError):
            self.unreadable_folders.append(self._relative(error.filename))

    def _relative(self, full_path: str) -> str:
        return os.path.relpath(full_path, self._git.root).replace(os.sep, "/")

    def _sees(self, real: str) -> bool:
        if self._view.sees_this_machine:
            return os.path.exists(f"{self._git.root}/{real}")
        return real in self.exposed or real in self.tree.names

    def _is_unsearched(self, folder: str) -> bool:
        """Whether a folder lies in an ignored one, or behind a link, which git lists as a file."""
        for above in ancestors(folder):
            parent, _, name = above.rpartition("/")
            if above in self._ignored_folders or name in self.tree.names.get(parent, ()):
                return True
        return False

    def _drop_private_links(self, links: Iterable[str]) -> None:
        """A link to an ignored file is broken in a clone, and the tools take that for no file."""
        for link in links:
            real = self._store.real(link)
            if real and not self._sees(real) and self._git.ignores(real):
                self.tree.discard(link)
