"""File names by folder."""

from collections.abc import Callable, Iterator

NEVER_SEARCHED = frozenset({".git", "node_modules", "site-packages", "__pycache__"})
ENVIRONMENT_MARK = "pyvenv.cfg"


def ancestors(folder: str) -> Iterator[str]:
    """The folder and those above it, up to the repository's root, which is ``."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def is_searched(folder: str) -> bool:
    return NEVER_SEARCHED.isdisjoint(folder.split("/"))


class Tree:
    def __init__(self) -> None:
        self.names: dict[str, set[str]] = {"": set()}
        self._folders: dict[str, list[str]] = {}

    def add(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if folder in self.names or self.add_folder(folder):
            self.names[folder].add(name)

    def add_folder(self, folder: str) -> bool:
        """False for one that is never searched."""
        if not is_searched(folder):
            return False
        while folder not in self.names:
            self.names[folder] = set()
            parent = folder.rpartition("/")[0]
            self._folders.setdefault(parent, []).append(folder)
            folder = parent
        return True

    def discard(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self.names.get(folder, set()).discard(name)

    def walk(self, top: str, skip: Callable[[str], bool]) -> Iterator[str]:
        pending = [top]
        while pending:
            folder = pending.pop()
            yield folder
            below = sorted(self._folders.get(folder, ()), reverse=True)
            pending += (
                other
                for other in below
                if ENVIRONMENT_MARK not in self.names[other] and not skip(other)
            )
