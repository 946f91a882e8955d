"""A runner or a container, as far as its commands can be foreseen."""

import posixpath
from fnmatch import fnmatchcase

from prodgate.deployments.doubting import Doubting
from prodgate.deployments.filesystem import Filesystem
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import HOLE
from prodgate.model import Install, Origin, Run, Unknown

MAX_COMMANDS = 10_000

_SHELL_VARIABLES = ("HOME", "HOSTNAME", "LANG", "PATH", "PWD")


class Machine(Doubting):
    """What lasts from one command of a job to the next."""

    def __init__(self, repository: RepositoryScan) -> None:
        self.repository = repository
        self.files = Filesystem(repository)
        self.home = "/root"
        self.platform_variables: list[str] = list(_SHELL_VARIABLES)
        self.identities: list[str] = []
        self.installs: list[Install] = []
        self.separate_installs: list[Install] = []  # those that go into a virtual environment
        self.may_share_packages = False  # whether any Python may get those packages after all
        self.absent_lists: dict[str, str] = {}  # requirements files, as typed, by absolute path
        self.is_discarded = False  # whether its files are lost when the job ends
        self.runs: list[Run] = []
        self.history: list[str] = []  # the arguments of each command; a `HOLE` may use any file
        self.cached_paths: list[str] = []
        self.commands_left = MAX_COMMANDS

    def copy(self) -> "Machine":
        """Another machine that starts with the same files and packages."""
        other = Machine(self.repository)
        other.files = self.files.copy()
        other.home = self.home
        other.platform_variables = list(self.platform_variables)
        other.installs = list(self.installs)
        other.separate_installs = list(self.separate_installs)
        other.may_share_packages = self.may_share_packages
        other.doubts = self.doubts
        return other

    def add_unseen_step(self, origin: Origin, why: str = "this is not followed") -> None:
        """Notes something that may have set any variable, file or package."""
        self.doubt(origin, why, Unknown.VARIABLES, Unknown.FILES)
        self.installs.append(Install(origin, unseen=True))
        self.history.append(HOLE)

    def may_have_made(self, name: str) -> bool:
        """Whether an earlier command may have created a file of this name."""
        return self.has_unseen_files or any(name in entry for entry in self.history)

    def keeps_file(self, since: int, path: str) -> bool:
        """Whether a file outlives the job, or a command after the one at `since` may use it."""
        if not self.is_discarded:
            return True
        parts = path.split("/")
        for entry in [*self.cached_paths, *self.history[since:]]:
            for word in entry.split():
                name = posixpath.basename(word.rstrip("/"))
                if name in (HOLE, ".") or any(fnmatchcase(part, name) for part in parts):
                    return True
        return False
