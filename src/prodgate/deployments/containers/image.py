"""An image, and how it is built."""

import posixpath
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from prodgate.deployments.base_images import base_image, is_plain_image
from prodgate.deployments.filesystem import USER_HOME, Content
from prodgate.deployments.machine import MAX_COMMANDS, Machine
from prodgate.deployments.process import Job, Process, Shell, Variable
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import HOLE, Text
from prodgate.model import Doubt, Install, Node, Origin, Unknown


class Build(NamedTuple):
    """How an image is built. Paths are from the repository's root."""

    dockerfile: str
    context: str
    target: str = ""
    arguments: Mapping[str, Text] = MappingProxyType({})
    written: Mapping[str, Content] = MappingProxyType({})  # by a job, before it builds
    is_checkout: bool = False  # whether a job builds it, without the files that git ignores
    has_all_arguments: bool = False  # whether any other `ARG` is certainly not given
    doubt: Doubt | None = None  # the step that may have added settings to the context
    is_guess: bool = False  # whether another folder may be the context
    target_at: Origin | None = None  # where the target is named, if that is certain

    def in_job(self, process: Process) -> "Build":
        """This build, from the files that a job has by now."""
        files = process.files
        return self._replace(
            written={files.locate(path): content for path, content in files.written.items()},
            is_checkout=True,
            doubt=process.machine.doubts.about(Unknown.VARIABLES),
        )


class Image:
    """A stage of a build. Its process has the variables and the working folder."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.entrypoint: Sequence[Text] = ()
        self.command: Sequence[Text] = ()
        self.shell: Sequence[Text] = (Text.plain("/bin/sh"), Text.plain("-c"))
        self.origin: Origin | None = None  # of the instruction that says what to start
        self.missing_lists: dict[Origin, str] = {}  # the requirements files that its build lacks

    @classmethod
    def named(cls, repository: RepositoryScan, shell: Shell, name: Text) -> "Image":
        """An image that is built elsewhere."""
        known = base_image(name.value)
        machine = Machine(repository)
        machine.base_image = name.value
        machine.set_home(known.home)
        machine.is_bare = is_plain_image(name.value)
        if known.packages:
            packages = [Node(package, name.origin) for package in known.packages.split()]
            machine.installs.append(Install(name.origin, packages))
        elif not machine.is_bare:
            machine.add_unseen_step(name.origin, "this image is built elsewhere")
        image = cls(Process(machine, shell, Job(""), known.directory))
        image.entrypoint = Text.plain(known.entrypoint).split()
        for variable, value in known.variables.items():
            image.process.variables[variable] = Variable(Text.plain(value), name.origin)
        return image

    def copy(self) -> "Image":
        process = self.process
        machine = process.machine.copy()
        machine.commands_left = MAX_COMMANDS
        other = Image(Process(machine, process.shell, Job(""), process.directory))
        other.process.variables = dict(process.variables)
        other.entrypoint, other.command, other.origin = self.entrypoint, self.command, self.origin
        other.shell = self.shell
        other.missing_lists = dict(self.missing_lists)
        return other

    def absolute(self, path: str) -> str | None:
        """Docker expands no `~`."""
        return self.process.absolute(posixpath.join(".", path))

    def switch_user(self, user: str) -> None:
        """Takes the home folder of a user, given as `NAME` or `NAME:GROUP`."""
        user = user.partition(":")[0]
        machine = self.process.machine
        machine.set_home(machine.user_homes.get(user), guess=f"/home/{user}")
        if user not in machine.user_homes and HOLE not in user:
            machine.files.homes = USER_HOME
