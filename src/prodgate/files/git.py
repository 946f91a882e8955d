"""Asks git which files a repository has, without letting that repository run anything."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, cast

from prodgate.model import CannotCheck

_SUBMODULE = "160000"


class Listing(NamedTuple):
    """Paths from the repository's root. `tracked` gives blob ids; `ignored` may hold whole folders, as `name/`."""

    tracked: dict[str, str]
    untracked: list[str]
    ignored: list[str]
    deleted: set[str]
    nested: list[str]


def has_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


class Git:
    """Git at `root`. Outside a repository it answers as if `git init` had been run there."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._blobs: subprocess.Popen[bytes] | None = None

    def list_files(self, index_only: bool) -> Listing:
        with self._git_folder() as options:
            listed = ["--stage"] if index_only else ["--stage", "--deleted", "--others", "--exclude-standard"]
            processes = [self._start(*options, "ls-files", "-z", "-t", *listed)]
            if not index_only:
                ignored = ["--others", "--ignored", "--exclude-standard", "--directory"]
                processes.append(self._start(*options, "ls-files", "-z", *ignored))
            outputs = [process.communicate() for process in processes]
        for process, (_, complaint) in zip(processes, outputs, strict=True):
            if process.returncode:
                raise CannotCheck(_refusal(self.root, complaint))
        return _listing(*(os.fsdecode(output).split("\0")[:-1] for output, _ in outputs))

    def ignores(self, path: str) -> bool:
        with self._git_folder() as options:
            process = self._start(*options, "check-ignore", "--quiet", "--no-index", "--", path)
            process.communicate()
        return process.returncode == 0

    def blob(self, blob_id: str, limit: int) -> bytes:
        """A staged file's content, cut after `limit` bytes."""
        self._blobs = self._blobs or self._start("cat-file", "--batch")
        requests, answers = cast(IO[bytes], self._blobs.stdin), cast(IO[bytes], self._blobs.stdout)
        requests.write(f"{blob_id}\n".encode())
        requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            raise OSError
        size = int(header[2])
        data = answers.read(min(size, limit) + 1)[:-1]
        if size > limit:
            self.close()
        return data

    def close(self) -> None:
        if self._blobs:
            with self._blobs:
                self._blobs.kill()
            self._blobs = None

    @contextmanager
    def _git_folder(self) -> Iterator[list[str]]:
        if has_repository(self.root):
            yield []
            return
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as scratch:
            for name in ("objects", "refs"):
                os.mkdir(os.path.join(scratch, name))
            with open(os.path.join(scratch, "HEAD"), "w") as head:
                head.write("ref: refs/heads/main\n")
            yield [f"--git-dir={scratch}"]

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command = ["git", "-c", "core.fsmonitor=false", f"--work-tree={self.root}", *arguments]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(command, cwd=self.root, env=self._variables(), stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError:
            raise CannotCheck("git is needed to tell which files would be committed: install it") from None

    def _variables(self) -> dict[str, str]:
        """A hook inherits git's variables. Only the index of the commit being made still applies."""
        dropped = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX"}
        if not (has_repository(self.root) and repository_root(os.getcwd()) == self.root):
            dropped.add("GIT_INDEX_FILE")
        return {name: value for name, value in os.environ.items() if name not in dropped} | {
            "GIT_CEILING_DIRECTORIES": os.path.dirname(self.root),
            "GIT_ALLOW_PROTOCOL": "none",
            "LC_ALL": "C",
        }


def repository_root(folder: str) -> str | None:
    while not has_repository(folder):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def _refusal(root: str, complaint: bytes) -> str:
    if b"dubious ownership" in complaint:
        return f"git refuses {root}, which another user owns: if you trust it, add it to git's `safe.directory`"
    return f"git cannot read the repository at {root}: run `git status` there to see why"


def _listing(entries: list[str], ignored: list[str] | None = None) -> Listing:
    listing = Listing({}, [], ignored or [], set(), [])
    for entry in entries:
        if entry[0] == "?":
            (listing.nested if entry.endswith("/") else listing.untracked).append(entry[2:].rstrip("/"))
            continue
        details, _, path = entry.partition("\t")
        tag, mode, blob_id, _ = details.split()
        if mode == _SUBMODULE:
            listing.nested.append(path)
        elif tag in "RS":
            listing.deleted.add(path)
        if mode != _SUBMODULE:
            listing.tracked[path] = blob_id
    return listing
