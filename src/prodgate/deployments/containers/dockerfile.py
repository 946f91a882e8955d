"""Works out the image that a Dockerfile builds: its files, packages, variables and command."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import NamedTuple

from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.commands.options import Options
from prodgate.deployments.containers.dockerignore import ignore_rules
from prodgate.deployments.containers.generated_lists import may_be_generated
from prodgate.deployments.containers.instructions import Instruction, read_instructions
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import Content, Mount, below
from prodgate.deployments.interpolation import split_words, unquote
from prodgate.deployments.machine import Machine
from prodgate.deployments.plain_images import is_plain_image
from prodgate.deployments.process import Job, Process, Shell, Variable
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Doubt, Install, Node, Origin, Unknown

# Stages that each copy the one before twice could otherwise multiply without end.
_MAX_COPIES = 200
_SHELL = Text.plain("/bin/sh")
_JSON_STRING = r'"(?:[^"\\]|\\.)*"'


class Build(NamedTuple):
    """How an image is built. Paths are from the repository's root."""

    dockerfile: str
    context: str
    target: str = ""
    arguments: Mapping[str, Text] = MappingProxyType({})
    written: Mapping[str, Content] = MappingProxyType({})  # by a job, before it builds
    is_checkout: bool = False  # whether the context lacks the files that git ignores
    doubt: Doubt | None = None  # the step that may have added settings to the context
    is_guess: bool = False  # whether another folder may be the context


class Image:
    """A stage of a build. Its process has the variables and the working folder."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.entrypoint: Sequence[Text] = ()
        self.command: Sequence[Text] = ()
        self.origin: Origin | None = None  # of the instruction that says what to start
        self.missing_lists: list[Node] = []  # the requirements files that its build lacks

    @classmethod
    def named(cls, repository: RepositoryScan, shell: Shell, name: Text) -> "Image":
        """An image that is built elsewhere."""
        machine = Machine(repository)
        machine.base_image = name.value
        if not is_plain_image(name.value):
            machine.installs.append(Install(name.origin, unseen=True))
            why = "this image is built elsewhere"
            machine.doubt(name.origin, why, Unknown.VARIABLES, Unknown.FILES)
        image = cls(Process(machine, shell, Job(""), "/"))
        # A tool's own image starts that tool.
        for program in sorted(repository.programs):
            if re.search(rf"/{re.escape(program)}-[\w-]+(?::|$)", name.value):
                image.entrypoint = [Text.plain(program)]
        return image

    def copy(self) -> "Image":
        process = self.process
        other = Image(Process(process.machine.copy(), process.shell, Job(""), process.directory))
        other.process.variables = self.process.exported()
        other.entrypoint, other.command, other.origin = self.entrypoint, self.command, self.origin
        other.missing_lists = list(self.missing_lists)
        return other


def build_image(repository: RepositoryScan, shell: Shell, build: Build) -> Image | None:
    """None if the Dockerfile has no stage."""
    builder = _Builder(repository, shell, build)
    for instruction in read_instructions(repository, build.dockerfile):
        if instruction.keyword == "FROM" and build.target in builder.stages:
            break
        builder.follow(instruction)
    if not builder.stages:
        return None
    if build.doubt:
        builder.image.process.machine.doubts |= [build.doubt]
    return builder.image


class _Builder:
    """The stages of one build."""

    def __init__(self, repository: RepositoryScan, shell: Shell, build: Build) -> None:
        self.repository = repository
        self.shell = shell
        self.build = build
        self.stages: dict[str, Image] = {}  # by name and by number
        self.stage_count = 0
        self.unseen_targets: list[str] = []  # where a copy may put files that are out of sight
        self.image = Image.named(repository, shell, Text.plain("python"))
        self.global_arguments = self.image.process.variables
        self.is_ignored = ignore_rules(repository.snapshot, build.dockerfile, build.context)

    def includes(self, path: str) -> bool:
        if self.build.is_checkout and not self.repository.snapshot.is_exposed(path):
            return False
        return not self.is_ignored(path)

    def follow(self, instruction: Instruction) -> None:
        process = self.image.process
        keyword, text, origin = instruction
        if keyword in ("RUN", "COPY") and re.search(r"""<<-?["']?\w""", text.value):
            process.machine.add_unseen_step(origin, "this here-document is not followed")
        elif keyword == "FROM":
            self._start_stage(text)
        elif keyword in ("ENV", "ARG"):
            self._set_variables(instruction)
        elif keyword == "WORKDIR":
            process.directory = process.absolute(unquote(text, self._lookup).value)
        elif keyword in ("COPY", "ADD"):
            self._copy(instruction)
        elif keyword == "RUN":
            self._run(instruction)
        elif keyword == "CMD":
            self.image.command = _command(text)
            self.image.origin = origin
        elif keyword == "ENTRYPOINT":
            self.image.entrypoint = _command(text)
            if not self.image.command or self.image.entrypoint[:1] == [_SHELL]:
                self.image.origin = origin
        else:
            self._skip(keyword, origin)

    def _skip(self, keyword: str, origin: Origin) -> None:
        """Notes what an instruction that is not followed may hide."""
        if keyword == "ONBUILD":
            self.unseen_targets.append("/")
        elif keyword == "SHELL":
            why = "this shell may activate an environment"
            self.image.process.machine.shared_packages = Doubt(Unknown.PACKAGES, origin, why)

    def _lookup(self, name: str) -> Text | None:
        if name in self.image.process.variables or name in ("HOME", "PATH"):
            return self.image.process.get(name)
        return None

    def _start_stage(self, text: Text) -> None:
        arguments = {name: variable.text for name, variable in self.global_arguments.items()}
        base, *rest = Options(split_words(text, arguments.get)).rest or [EMPTY]
        if base.value.lower() in self.stages:
            self.image = self.stages[base.value.lower()].copy()
        else:
            self.image = Image.named(self.repository, self.shell, base)
        self.stages[str(self.stage_count)] = self.image
        self.stage_count += 1
        for name in rest[1:]:
            self.stages[name.value.lower()] = self.image

    def _set_variables(self, instruction: Instruction) -> None:
        variables = self.image.process.variables
        words = split_words(instruction.text, self._lookup)
        pairs = [word.partition("=") for word in words]
        if instruction.keyword == "ENV" and pairs and pairs[0][1] is None:
            pairs = [(words[0], Text.join(words[1:], " "))]
        for name, value in pairs:
            if instruction.keyword == "ENV":
                variables[name.value] = Variable.assigned(name, value or EMPTY)
                continue
            if value is None and name.value in self.global_arguments:
                value = self.global_arguments[name.value].text
            # Whoever builds the image gives the arguments that have no default.
            value = self.build.arguments.get(name.value) or value or Text.declared()
            variables.setdefault(name.value, Variable(value, exported=False))

    def _run(self, instruction: Instruction) -> None:
        process = self.image.process.subshell()
        process.caller = instruction.origin
        files = process.machine.files
        mounts = list(files.mounts)
        for bound in re.findall(r"--mount=(\S*type=bind\S*)", instruction.text.value):
            fields = dict(re.findall(r"(\w+)=([^,]*)", bound))
            source = join_path(self.build.context, fields.get("source", "."))
            target = process.absolute(fields.get("target", ".")) or "/"
            files.mounts.append(Mount(source, target, self.includes))
        for name, variable in process.variables.items():
            process.variables[name] = variable._replace(exported=True)
        words = _command(instruction.text.without(r"^(?:--\S+\s+)+"))
        process.machine.absent_lists.clear()
        process.run_command(CommandLine(words, instruction.origin))
        files.mounts = mounts
        if re.search(r"--mount=(?!\S*type=cache)", instruction.text.value):
            return
        for path, typed in process.machine.absent_lists.items():
            if not self._may_supply(path):
                self.image.missing_lists.append(Node(typed, instruction.origin))

    def _may_supply(self, path: str) -> bool:
        """Whether the real build may have a file that was not found in this stage."""
        if any(below(target, path) is not None for target in self.unseen_targets):
            return True
        for mount in self.image.process.machine.files.mounts:
            source = mount.source_of(path)
            if source is None:
                continue
            if self.build.is_guess or self.build.doubt:
                return True
            if not self.is_ignored(source) and may_be_generated(self.repository.snapshot, source):
                return True
        return False

    def _copy(self, instruction: Instruction) -> None:
        process = self.image.process
        text = instruction.text.without(r"""[\[\],](?=[\s"]|$)""")
        options = Options(split_words(text, self._lookup))
        if len(options.rest) < 2:
            return
        *sources, destination = options.rest
        target = process.absolute(destination.value)
        stage = options.last("--from")
        if target and (instruction.keyword == "ADD" or not self._is_plain_copy(options)):
            self.unseen_targets.append(target)
        if target is None or not all(source.is_known for source in sources):
            process.machine.add_unseen_step(instruction.origin, "this copy's paths are computed")
        elif stage:
            for source in sources:
                self._copy_from_stage(stage, posixpath.join("/", source.value), target)
        else:
            into_folder = destination.value.endswith(("/", ".")) or target == process.directory
            for path in self._in_context(sources):
                is_folder = self.repository.snapshot.has_folder(path)
                landing = target
                if not is_folder and (into_folder or len(sources) > 1):
                    landing = posixpath.join(target, posixpath.basename(path))
                self._add_mount(Mount(path, landing, self.includes, instruction.origin))

    def _is_plain_copy(self, options: Options) -> bool:
        """Whether each source is a file or folder of the context, given by its exact name."""
        snapshot = self.repository.snapshot
        for source in options.rest[:-1]:
            path = join_path(self.build.context, source.value.lstrip("/"))
            if not snapshot.has(path) and not snapshot.has_folder(path):
                return False
        return not options.has("--from", "--parents")

    def _in_context(self, sources: Sequence[Text]) -> Iterator[str]:
        snapshot = self.repository.snapshot
        for source in sources:
            path = join_path(self.build.context, source.value.lstrip("/"))
            folder, pattern = posixpath.split(path)
            subfolders = map(posixpath.basename, snapshot.subfolders(folder))
            if "*" in folder or (
                "*" in pattern and any(fnmatchcase(one, pattern) for one in subfolders)
            ):
                why = "this pattern copies folders"
                self.image.process.machine.doubt(source.origin, why, Unknown.MODULES)
            if not re.search(r"[*?]", pattern):
                yield path
                continue
            for name in sorted(snapshot.names(folder)):
                if fnmatchcase(name, pattern):
                    yield posixpath.join(folder, name)

    def _add_mount(self, mount: Mount) -> None:
        snapshot = self.repository.snapshot
        machine = self.image.process.machine
        machine.files.mounts.append(mount)
        if not snapshot.has_folder(mount.source) and not snapshot.has(mount.source):
            # The build fails without it, so something puts it into the context.
            machine.files.written[mount.target] = Content(mount.origin, COMPUTED)
            if posixpath.basename(mount.source) in snapshot.settings_folders:
                why = "the settings that this copies are not in the repository"
                machine.doubt(mount.origin, why, Unknown.VARIABLES)
        for path, content in self.build.written.items():
            rest = below(mount.source, path)
            if rest is not None and not self.is_ignored(path):
                machine.files.written[join_path(mount.target, rest)] = content

    def _copy_from_stage(self, name: Text, source: str, target: str) -> None:
        machine = self.image.process.machine
        stage = self.stages.get(name.value.lower())
        if stage is None or stage is self.image:
            if not is_plain_image(name.value):
                machine.installs.append(Install(name.origin, unseen=True))
            return
        source = posixpath.normpath(source)
        other = stage.process.machine
        if len(machine.files.mounts) + len(machine.files.written) > _MAX_COPIES:
            self.image.process.cannot_follow(name.origin, Obstacle.TOO_LARGE)
            return
        self.image.missing_lists += [
            each for each in stage.missing_lists if each not in self.image.missing_lists
        ]
        machine.installs += [each for each in other.installs if each not in machine.installs]
        machine.doubts |= other.doubts
        machine.inherit(other)
        if other.files.has_file(source) and target == self.image.process.directory:
            target = posixpath.join(target, posixpath.basename(source))
        machine.files.add_folder(other.files, source, target)


def _command(text: Text) -> list[Text]:
    """The words of a list in JSON, or those that hand any other text to a shell."""
    try:
        is_list = isinstance(json.loads(text.value), list)
    except (ValueError, RecursionError):
        is_list = False
    if is_list:
        return [unquote(word) for word in text.split(_JSON_STRING)]
    return [_SHELL, Text.plain("-c"), text]
