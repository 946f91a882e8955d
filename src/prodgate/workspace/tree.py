"""File names by folder."""

import posixpath
from collections.abc import Callable, Iterator

NEVER_SEARCHED = frozenset(
    {
        ".git",
        "node_modules",
        "site-packages",
        "dist-packages",
        "__pycache__",
        "__pypackages__",
        ".python_packages",
    }
)
VIRTUAL_ENVIRONMENT_FILE = "pyvenv.cfg"


def ancestors(folder: str) -> Iterator[str]:
    """The folder and those above it, up to the repository's root, whose path is empty."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def join_path(folder: str, path: str) -> str:
    """A path from the repository's root, where the root itself is empty text."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    if joined == ".":
        return ""
    return joined


def is_within(path: str, folder: str) -> bool:
    """Whether a path is a folder, or lies below it."""
    return not folder or path == folder or path.startswith(f"{folder}/")


def is_searched(folder: str) -> bool:
    return NEVER_SEARCHED.isdisjoint(folder.split("/"))


class Tree:
    """The names of the files in each folder."""

    def __init__(self) -> None:
        self.names: dict[str, set[str]] = {"": set()}
        self.subfolders: dict[str, list[str]] = {}

    def add(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if folder in self.names or self.add_folder(folder):
            self.names[folder].add(name)

    def add_folder(self, folder: str) -> bool:
        """Add a folder and those above it. False for one that is never searched."""
        if not is_searched(folder):
            return False
        while folder not in self.names:
            self.names[folder] = set()
            parent = folder.rpartition("/")[0]
            self.subfolders.setdefault(parent, []).append(folder)
            folder = parent
        return True

    def discard(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self.names.get(folder, set()).discard(name)

    def walk(self, top: str, skip: Callable[[str], bool]) -> Iterator[str]:
        """A folder and those below it, in order, without virtual environments."""
        pending = [top]
        while pending:
            folder = pending.pop()
            yield folder
            for subfolder in sorted(self.subfolders.get(folder, ()), reverse=True):
                if VIRTUAL_ENVIRONMENT_FILE not in self.names[subfolder] and not skip(subfolder):
                    pending.append(subfolder)
