"""Asks git which files a repository has, without letting that repository run anything."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import IO, NamedTuple, cast

from prodgate.model import CannotCheck

# A repository's configuration can make the plumbing commands used here run two things: the file
# system monitor, and the fetch of a missing object. Both are switched off.
_OPTIONS = ("-c", "core.fsmonitor=", "--no-replace-objects")
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_FLUSH": "1",
    "LC_ALL": "C",
}
# A hook inherits these from git. The second kind says what is being committed, and holds only for
# the hook's own repository.
_NEVER_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_OF_THE_COMMIT = {"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}

MOST_BLOBS = 60
_PLAIN_MODE = "100644"
_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
_UNREADABLE_FOLDER = r"could not open directory '(.*)/': "
# The empty tree's id by the empty file's, under SHA-1 and SHA-256.
_EMPTY_TREES = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": (
        "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
    ),
}


class Listing(NamedTuple):
    """The files that git knows of. Paths are from the repository's root."""

    tracked: dict[str, str]  # with their blob ids
    links: set[str]
    unmerged: set[str]
    not_on_disk: set[str]  # deleted, or left out by a sparse checkout
    untracked: list[str]
    ignored: list[str]  # a folder that is ignored whole is one entry, `name/`
    nested: set[str]  # submodules and other repositories
    unreadable_folders: list[str]
    executables: set[str]


def has_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def repository_root(folder: str) -> str | None:
    """The nearest folder, at or above this one, that has a git repository."""
    while not has_repository(folder):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


class Git(ExitStack):
    """Git in one folder. Outside a repository it answers as if `git init` had been run there."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root = root
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.callback(self.stop_processes)

    def working_files(self) -> Listing:
        """The files on disk."""
        untracked = ("--others", "--exclude-standard")
        visible = self._start("ls-files", "-z", "-t", "--stage", "--deleted", *untracked)
        ignored = self._start("ls-files", "-z", *untracked, "--ignored", "--directory")
        with visible, ignored:
            entries, warnings = self._finish(visible)
            listing = _listing(entries)
            listing.ignored.extend(self._output(ignored))
        listing.unreadable_folders.extend(re.findall(_UNREADABLE_FOLDER, warnings))
        return listing

    def staged_files(self) -> Listing:
        """The files that a commit would hold."""
        listing = _listing(self._output(self._start("ls-files", "-z", "-t", "--stage")))
        # After `git add --intent-to-add` a file is listed as empty, but it would not be committed.
        for empty_file in _EMPTY_TREES.keys() & listing.tracked.values():
            command = ("diff-index", "-z", "--cached", "--name-only", "--ita-invisible-in-index")
            staged = self._output(self._start(*command, _EMPTY_TREES[empty_file], "--"))
            for path in listing.tracked.keys() - set(staged):
                del listing.tracked[path]
        return listing

    def committed_files(self, commit: str) -> Listing | None:
        """The files of a commit. None if there is no such commit."""
        try:
            entries = self._output(self._start("ls-tree", "-r", "-z", commit))
        except CannotCheck:
            return None
        listing = _listing([])
        for entry in entries:
            details, _, path = entry.partition("\t")
            mode, _, blob_id = details.split()
            _add_tracked(listing, path, mode, blob_id)
        return listing

    def ignores(self, path: str) -> bool:
        if "\0" in path:
            return False
        command = ("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        answer = self._ask(command, f"./{path}\0")
        _file, _line, pattern, echoed = (_read_field(answer) for _ in range(4))
        if not echoed:  # Git stops at a path that leads through a link.
            self.stop_processes()
        return bool(pattern) and not pattern.startswith(b"!")

    def blobs(self, blob_ids: Sequence[str], limit: int) -> list[bytes | None]:
        """The contents of stored files, each cut after `limit` bytes. None for one that is gone.

        At most `MOST_BLOBS` may be asked for at once, or the question would not fit in the pipe.
        """
        contents: list[bytes | None] = []
        while len(contents) < len(blob_ids):
            remaining = blob_ids[len(contents) :]
            answer = self._ask(("cat-file", "--batch"), "\n".join(remaining) + "\n")
            for _ in remaining:
                content, is_whole = _read_blob(answer, limit)
                contents.append(content)
                if not is_whole:
                    self.stop_processes()
                    break
        return contents

    def stop_processes(self) -> None:
        """End the processes that wait for questions. A later question starts a new one."""
        while self._running:
            _, process = self._running.popitem()
            with process:
                process.kill()

    def _ask(self, command: tuple[str, ...], question: str) -> IO[bytes]:
        """Ask the one process that answers every question of a kind."""
        if command not in self._running:
            self._running[command] = self._start(*command, stderr=subprocess.DEVNULL)
        process = self._running[command]
        os.write(cast(IO[bytes], process.stdin).fileno(), os.fsencode(question))
        return cast(IO[bytes], process.stdout)

    def _output(self, process: subprocess.Popen[bytes]) -> list[str]:
        entries, _ = self._finish(process)
        return entries

    def _finish(self, process: subprocess.Popen[bytes]) -> tuple[list[str], str]:
        """The entries that a command lists, and its warnings."""
        stdout, stderr = process.communicate()
        if process.returncode == 0:
            return os.fsdecode(stdout).split("\0")[:-1], os.fsdecode(stderr)
        if b"dubious ownership" in stderr:
            raise CannotCheck(
                f"git refuses {self.root}, which another user owns\n"
                "help: if you trust it, add it to git's `safe.directory`"
            )
        raise CannotCheck(
            f"git cannot read the repository at {self.root}\n"
            "help: run `git status` there to see why"
        )

    def _start(self, *arguments: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        command = ["git", "-C", self.root, *_OPTIONS, "--work-tree=.", *arguments]
        variables = self._variables
        try:
            return subprocess.Popen(
                command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr
            )
        except OSError:
            raise CannotCheck(
                "git is needed to tell which files would be committed\nhelp: install git"
            ) from None

    @cached_property
    def _variables(self) -> dict[str, str]:
        dropped = _NEVER_INHERITED
        if repository_root(os.getcwd()) != self.root:
            dropped = _NEVER_INHERITED | _OF_THE_COMMIT
        variables = {}
        for name, value in os.environ.items():
            if name not in dropped and not name.endswith("_PATHSPECS"):
                variables[name] = value
        if has_repository(self.root):
            variables["GIT_CEILING_DIRECTORIES"] = os.path.dirname(self.root)
        else:
            variables["GIT_DIR"] = self._empty_repository()
        return variables | _VARIABLES

    def _empty_repository(self) -> str:
        from tempfile import TemporaryDirectory

        folder = self.enter_context(TemporaryDirectory())
        for name in ("objects", "refs"):
            os.mkdir(os.path.join(folder, name))
        with open(os.path.join(folder, "HEAD"), "wb") as head:
            head.write(b"ref: refs/heads/main\n")
        return folder


def _read_blob(stream: IO[bytes], limit: int) -> tuple[bytes | None, bool]:
    """One answer of `cat-file --batch`, and whether the stream is now at the next answer."""
    header = stream.readline().split()
    if len(header) != 3:
        return None, False
    size = int(header[2])
    return stream.read(min(size, limit) + 1)[:-1], size <= limit


def _read_field(stream: IO[bytes]) -> bytes:
    """The bytes up to the next NUL."""
    field = b""
    while (byte := stream.read(1)) not in (b"", b"\0"):
        field += byte
    return field


def _listing(entries: list[str]) -> Listing:
    """Reads the lines of `ls-files -t --stage`: `? PATH`, or `TAG MODE BLOB STAGE<tab>PATH`."""
    listing = Listing({}, set(), set(), set(), [], [], set(), [], set())
    for entry in entries:
        if entry[0] != "?":
            details, _, path = entry.partition("\t")
            tag, mode, blob_id, stage = details.split()
            _add_tracked(listing, path, mode, blob_id)
            if stage != "0":
                listing.unmerged.add(path)
            if tag in "RS":
                listing.not_on_disk.add(path)
        elif entry.endswith("/"):
            listing.nested.add(entry[2:-1])
        else:
            listing.untracked.append(entry[2:])
    return listing


def _add_tracked(listing: Listing, path: str, mode: str, blob_id: str) -> None:
    if mode == _SUBMODULE_MODE:
        listing.nested.add(path)
        return
    listing.tracked[path] = blob_id
    if mode == _LINK_MODE:
        listing.links.add(path)
    if mode != _PLAIN_MODE:
        listing.executables.add(path)
