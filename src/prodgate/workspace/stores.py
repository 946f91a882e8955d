"""Where files are read from: the disk, or git's objects. No link leads out of either."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Sequence

from prodgate.documents import MAX_SEARCHED_BYTES, Refused, read_limited, unmerged
from prodgate.workspace.git import Git, Listing

_SPECIAL = ("", ".", "..", ".git")
_MOST_LINKS = 40
_LONGEST_TARGET = 4096
_LARGEST_PREFETCHED = 1_000_000


def _is_one_name(name: str) -> bool:
    """On Windows, a backslash or a drive's colon would make a path of it."""
    return os.path.basename(name) == name


class Store(ABC):
    """A place that holds files and links."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._targets: dict[str, str | None] = {}
        self._plain_folders: set[str] = set()

    def read(self, path: str) -> bytes:
        real = self.real(path)
        if real is None:
            raise Refused(
                "it is a link that loops, or leaves the repository",
                "replace the link with the file itself",
            )
        try:
            return self._content(real)
        except OSError:
            fix = (
                "check that it is a readable file; "
                "if it is a link, that its target exists and is added to git"
            )
            raise Refused("it cannot be opened", fix) from None

    def prefetch(self, paths: Sequence[str]) -> None:  # noqa: B027
        """Get ready to read some files, where that is quicker than reading them one by one."""

    def real(self, path: str) -> str | None:
        """A path with its links followed; None if they loop, or lead outside or into `.git`."""
        folder, _, name = path.rpartition("/")
        if (
            folder in self._plain_folders
            and name.lower() not in _SPECIAL
            and _is_one_name(name)
            and self.target(path) is None
        ):
            return path
        real = self._followed(path)
        if real == path and folder:
            self._plain_folders.add(folder)
        return real

    def _followed(self, path: str) -> str | None:
        real = ""
        links = 0
        pending = path.split("/")[::-1]
        while pending:
            name = pending.pop()
            step = f"{real}/{name}" if real else name
            if name.lower() == ".git" or step in ("..", "") or links > _MOST_LINKS:
                return None
            if not _is_one_name(name):
                return None
            if name == "..":
                real = real.rpartition("/")[0]
            elif name in (".", ""):
                continue
            elif (target := self.target(step)) is None:
                real = step
            else:
                links += 1
                if os.path.isabs(target):
                    real = ""
                pending += self._steps(target)[::-1]
        return real

    def target(self, path: str) -> str | None:
        """What a link points to, or None. The path must have no other link in it."""
        if path not in self._targets:
            try:
                self._targets[path] = self._read_link(path)
            except (OSError, ValueError):
                self._targets[path] = None
        return self._targets[path]

    def _steps(self, target: str) -> list[str]:
        if os.path.isabs(target):
            try:
                target = os.path.relpath(target, self.root)
            except ValueError:  # On Windows, it is on another drive.
                return [".."]
        return [name for name in target.replace(os.sep, "/").split("/") if name]

    @abstractmethod
    def _read_link(self, path: str) -> str | None:
        """For anything but a link, None or an OSError."""

    @abstractmethod
    def _content(self, real: str) -> bytes: ...


class Disk(Store):
    """The files on disk."""

    def _read_link(self, path: str) -> str:
        return os.readlink(f"{self.root}/{path}")

    def _content(self, real: str) -> bytes:
        full = f"{self.root}/{real}"
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(os.lstat(full).st_mode):
            raise FileNotFoundError
        return read_limited(full)


class GitObjects(Store):
    """The files of git's index, or of a commit."""

    def __init__(self, git: Git, listing: Listing) -> None:
        super().__init__(git.root)
        self._git = git
        self._listing = listing
        self._fetched: dict[str, bytes] = {}

    def _read_link(self, path: str) -> str | None:
        if path not in self._listing.links or path not in self._listing.tracked:
            return None
        return os.fsdecode(self._blob(path, _LONGEST_TARGET))

    def _content(self, real: str) -> bytes:
        if real not in self._listing.tracked:
            raise FileNotFoundError
        if real in self._listing.unmerged:
            raise unmerged()
        if real in self._fetched:
            return self._fetched.pop(real)
        return self._blob(real, MAX_SEARCHED_BYTES + 1)

    def _blob(self, path: str, limit: int) -> bytes:
        (content,) = self._git.blobs([self._listing.tracked[path]], limit)
        if content is None:
            raise FileNotFoundError
        return content

    def prefetch(self, paths: Sequence[str]) -> None:
        tracked = self._listing.tracked
        stored = [path for path in paths if path in tracked]
        contents = self._git.blobs([tracked[path] for path in stored], _LARGEST_PREFETCHED + 1)
        self._fetched = {}
        for path, content in zip(stored, contents, strict=True):
            if content is not None and len(content) <= _LARGEST_PREFETCHED:
                self._fetched[path] = content
