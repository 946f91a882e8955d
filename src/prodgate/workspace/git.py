"""Asks git which files a repository has, without letting that repository run anything."""

import os
import subprocess
from contextlib import ExitStack
from functools import cached_property
from typing import IO, NamedTuple, cast

from prodgate.model import CannotCheck

# Of all that a repository's configuration can make git run, only these apply to the plumbing commands used here:
# the file system monitor, and the fetch of a missing object.
_OPTIONS = ("-c", "core.fsmonitor=", "--no-replace-objects")
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_FLUSH": "1",
    "LC_ALL": "C",
}
# A hook inherits these from git. The second kind says what is being committed, and holds for that one repository.
_NEVER_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_OF_THE_COMMIT = {"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}

_LINK, _SUBMODULE = "120000", "160000"
# The empty tree's id by the empty file's, under SHA-1 and SHA-256.
_EMPTY_TREES = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": (
        "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
    ),
}


class Listing(NamedTuple):
    """Paths from the repository's root."""

    tracked: dict[str, str]  # with their blob ids
    links: set[str]
    unmerged: set[str]
    not_on_disk: set[str]  # deleted, or left out by a sparse checkout
    untracked: list[str]
    ignored: list[str]  # a folder that is ignored whole is one entry, `name/`
    nested: set[str]  # submodules and other repositories


def has_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def repository_root(folder: str) -> str | None:
    while not has_repository(folder):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


class Git(ExitStack):
    """Git at `root`, until it is closed. Outside a repository it answers as if `git init` had been run there."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root = root
        self._running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.callback(self._hang_up)

    def working_files(self) -> Listing:
        visible = self._start(
            "ls-files", "-z", "-t", "--stage", "--deleted", "--others", "--exclude-standard"
        )
        ignored = self._start(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        with visible, ignored:
            return _listing(self._output(visible))._replace(ignored=self._output(ignored))

    def staged_files(self) -> Listing:
        """What a commit would hold. After `git add --intent-to-add` a file looks empty, but is not among that."""
        listing = _listing(self._output(self._start("ls-files", "-z", "-t", "--stage")))
        for empty_file in _EMPTY_TREES.keys() & listing.tracked.values():
            command = ("diff-index", "-z", "--cached", "--name-only", "--ita-invisible-in-index")
            staged = set(self._output(self._start(*command, _EMPTY_TREES[empty_file], "--")))
            listing = listing._replace(
                tracked={path: blob for path, blob in listing.tracked.items() if path in staged}
            )
        return listing

    def ignores(self, path: str) -> bool:
        if "\0" in path:
            return False
        answer = self._ask(
            ("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"),
            f"./{path}\0",
        )
        _file, _line, pattern, echoed = (_field(answer) for _ in range(4))
        if not echoed:  # Git stops at a path that leads through a link.
            self._hang_up()
        return bool(pattern) and not pattern.startswith(b"!")

    def blob(self, blob_id: str, limit: int) -> bytes:
        """A staged file's content, cut after `limit` bytes."""
        answer = self._ask(("cat-file", "--batch"), f"{blob_id}\n")
        header = answer.readline().split()
        if len(header) != 3:
            self._hang_up()
            raise FileNotFoundError
        size = int(header[2])
        data = answer.read(min(size, limit) + 1)[:-1]
        if size > limit:
            self._hang_up()
        return data

    def _ask(self, command: tuple[str, ...], question: str) -> IO[bytes]:
        """One process answers every question of a kind."""
        if command not in self._running:
            self._running[command] = self._start(*command, complaints=subprocess.DEVNULL)
        process = self._running[command]
        os.write(cast(IO[bytes], process.stdin).fileno(), os.fsencode(question))
        return cast(IO[bytes], process.stdout)

    def _hang_up(self) -> None:
        while self._running:
            with self._running.popitem()[1] as process:
                process.kill()

    def _output(self, process: subprocess.Popen[bytes]) -> list[str]:
        output, complaint = process.communicate()
        if process.returncode == 0:
            return os.fsdecode(output).split("\0")[:-1]
        if b"dubious ownership" in complaint:
            fix = "if you trust it, add it to git's `safe.directory`"
            raise CannotCheck(f"git refuses {self.root}, which another user owns\nhelp: {fix}")
        raise CannotCheck(
            f"git cannot read the repository at {self.root}\nhelp: run `git status` there to see why"
        )

    def _start(self, *arguments: str, complaints: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        command, pipe = (
            ["git", "-C", self.root, *_OPTIONS, "--work-tree=.", *arguments],
            subprocess.PIPE,
        )
        variables = self._variables
        try:
            return subprocess.Popen(
                command, env=variables, stdin=pipe, stdout=pipe, stderr=complaints
            )
        except OSError:
            raise CannotCheck(
                "git is needed to tell which files would be committed\nhelp: install git"
            ) from None

    @cached_property
    def _variables(self) -> dict[str, str]:
        is_own = repository_root(os.getcwd()) == self.root
        dropped = _NEVER_INHERITED if is_own else _NEVER_INHERITED | _OF_THE_COMMIT
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not (name in dropped or name.endswith("_PATHSPECS"))
        }
        if has_repository(self.root):
            return inherited | _VARIABLES | {"GIT_CEILING_DIRECTORIES": os.path.dirname(self.root)}
        return inherited | _VARIABLES | {"GIT_DIR": self._empty_repository()}

    def _empty_repository(self) -> str:
        from tempfile import TemporaryDirectory

        folder = self.enter_context(TemporaryDirectory())
        for name in ("objects", "refs"):
            os.mkdir(os.path.join(folder, name))
        with open(os.path.join(folder, "HEAD"), "w") as head:
            head.write("ref: refs/heads/main\n")
        return folder


def _field(stream: IO[bytes]) -> bytes:
    """The bytes up to the next NUL."""
    return b"".join(iter(lambda: stream.read(1).strip(b"\0"), b""))


def _listing(entries: list[str]) -> Listing:
    """From the lines of `ls-files -t --stage`: `? PATH`, or `TAG MODE BLOB STAGE<tab>PATH`."""
    listing = Listing({}, set(), set(), set(), [], [], set())
    for entry in entries:
        if entry[0] != "?":
            _add_tracked(listing, entry)
        elif entry.endswith("/"):
            listing.nested.add(entry[2:-1])
        else:
            listing.untracked.append(entry[2:])
    return listing


def _add_tracked(listing: Listing, entry: str) -> None:
    details, _, path = entry.partition("\t")
    tag, mode, blob_id, stage = details.split()
    if mode == _SUBMODULE:
        listing.nested.add(path)
        return
    listing.tracked[path] = blob_id
    if mode == _LINK:
        listing.links.add(path)
    if stage != "0":
        listing.unmerged.add(path)
    if tag in "RS":
        listing.not_on_disk.add(path)
