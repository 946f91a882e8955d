"""Works out the image that a Dockerfile builds: its files, packages, variables and command."""

import json
import re

from prodgate.deployments.base_images import base_image, is_plain_image
from prodgate.deployments.command_line import CommandLine
from prodgate.deployments.commands.options import Options
from prodgate.deployments.containers.copying import BuildContext
from prodgate.deployments.containers.image import Build, Image
from prodgate.deployments.containers.instructions import Instruction, read_instructions
from prodgate.deployments.facts import Cause, Obstacle
from prodgate.deployments.filesystem import Mount
from prodgate.deployments.interpolation import split_words, unquote
from prodgate.deployments.process import Shell, Variable
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import COMPUTED, EMPTY, Text
from prodgate.model import Doubt, Fault, Unknown, closest

_JSON_STRING = r'"(?:[^"\\]|\\.)*"'
_HARMLESS = ("COMMENT", "EXPOSE", "HEALTHCHECK", "LABEL", "MAINTAINER", "STOPSIGNAL", "VOLUME")
# A line at the top that changes how the rest is read.
_DIRECTIVE = r"(?i)# *(?:escape *= *`|syntax *=(?!.*docker/dockerfile))"
# The variables that a plain image or the builder sets.
_PREDEFINED = r"PATH|LANG|PYTHON_\w+|(?:TARGET|BUILD)(?:PLATFORM|OS|ARCH|VARIANT)|(?i:\w+_proxy)"


def build_image(repository: RepositoryScan, shell: Shell, build: Build) -> Image | None:
    """None if the Dockerfile has no stage."""
    builder = _Builder(repository, shell, build)
    instructions = read_instructions(repository, build.dockerfile)
    for instruction in instructions:
        if instruction.keyword == "FROM" and build.target in builder.stages:
            break
        builder.follow(instruction)
    if not builder.stages:
        return None
    machine = builder.image.process.machine
    if build.doubt:
        machine.doubts |= [build.doubt]
    top = instructions[0].origin
    if build.target and build.target not in builder.stages:
        text = repository.snapshot.peek(build.dockerfile) or ""
        is_named = re.search(rf"(?im)^[^#\n]*\bAS\s+{re.escape(build.target)}(?!\S)", text)
        if build.target_at and not (is_named or build.doubt or build.dockerfile in build.written):
            names = [build.target, build.dockerfile]
            meant = closest(build.target, builder.stages)
            fault = Fault(Cause.MISSING_STAGE, build.target_at, names, meant=meant)
            machine.faults = [*machine.faults, fault]
        else:
            machine.add_unknown_form(top, "the stage that is built was not found in this file")
    for _, _, origin in instructions[:3]:
        if origin.source and re.match(_DIRECTIVE, origin.source.text[origin.start : origin.end]):
            machine.add_unknown_form(origin, "this directive changes how the file is read")
    return builder.image


class _Builder:
    """The stages of one build."""

    def __init__(self, repository: RepositoryScan, shell: Shell, build: Build) -> None:
        self.repository = repository
        self.shell = shell
        self.build = build
        self.stages: dict[str, Image] = {}  # by name and by number
        self.stage_count = 0
        self.has_own_command = False  # whether this stage has a `CMD`
        self.context = BuildContext(repository.snapshot, build, self.stages)
        self.image = Image.named(repository, shell, Text.plain("python"))
        self.global_arguments = self.image.process.variables

    def follow(self, instruction: Instruction) -> None:
        image, machine = self.image, self.image.process.machine
        keyword, text, origin = instruction
        if keyword in ("RUN", "COPY") and re.search(r"""<<-?["']?\w""", text.value):
            machine.add_unseen_step(origin, "this here-document is not followed")
        elif keyword == "FROM":
            self._start_stage(text)
        elif keyword in ("ENV", "ARG"):
            self._set_variables(instruction)
        elif keyword in ("COPY", "ADD"):
            words = split_words(text.without(r"""(?<=\s)\[|^\[|[\],](?=[\s"]|$)"""), self._lookup)
            self.context.copy(image, instruction, words)
        elif keyword == "RUN":
            self._run(instruction)
        elif keyword in ("CMD", "ENTRYPOINT"):
            self._set_command(instruction)
        else:
            self._configure(instruction)

    def _configure(self, instruction: Instruction) -> None:
        process, machine = self.image.process, self.image.process.machine
        keyword, text, origin = instruction
        if keyword == "WORKDIR":
            process.directory = self.image.absolute(unquote(text, self._lookup).value)
            machine.files.folders.add(process.directory or "/")
        elif keyword == "USER":
            self.image.switch_user(unquote(text, self._lookup).value)
        elif keyword == "SHELL":
            self.image.shell = self._words(text)
            why = "this shell may activate an environment"
            machine.shared_packages = Doubt(Unknown.PACKAGES, origin, why)
        elif keyword not in _HARMLESS:
            self.context.unseen_targets.append("/")
            machine.add_unknown_form(origin, "this instruction is not followed")

    def _lookup(self, name: str) -> Text | None:
        """Only `ENV` and `ARG` count here, so `$HOME` is empty in a plain image."""
        process = self.image.process
        if name in process.variables:
            return process.variables[name].text
        if re.fullmatch(_PREDEFINED, name):
            return COMPUTED
        if name == "PYTHONPATH" or is_plain_image(process.machine.base_image):
            return None
        if name == "HOME":
            return process.get(name)
        return COMPUTED

    def _start_stage(self, text: Text) -> None:
        arguments = {name: variable.text for name, variable in self.global_arguments.items()}
        base, *rest = Options(split_words(text, arguments.get)).rest or [EMPTY]
        if base.value.lower() in self.stages:
            self.image = self.stages[base.value.lower()].copy()
        else:
            self.image = Image.named(self.repository, self.shell, base)
            self._follow_on_build(base)
        self.has_own_command = False
        self.stages[str(self.stage_count)] = self.image
        self.stage_count += 1
        for name in rest[1:]:
            self.stages[name.value.lower()] = self.image

    def _follow_on_build(self, base: Text) -> None:
        """The tags of Astro's image that end in `-base` have no such instructions."""
        if base.value.endswith("-base"):
            return
        for line in base_image(base.value).on_build:
            keyword, _, rest = line.partition(" ")
            self.follow(Instruction(keyword, Text.plain(rest).placed_at(base.origin), base.origin))

    def _set_command(self, instruction: Instruction) -> None:
        image = self.image
        keyword, text, origin = instruction
        words = self._words(text)
        is_list = _is_list(text)
        is_bad_list = not is_list and text.value.startswith(("['", '["'))
        if is_bad_list and self.repository.may_start_program(text.value):
            self.repository.cannot_follow(origin, Obstacle.NOT_JSON)
        if keyword == "CMD":
            image.command, image.origin = words, origin
            self.has_own_command = True
            return
        image.entrypoint = words
        if not self.has_own_command:
            image.command = ()
        if not image.command or not is_list:
            image.origin = origin

    def _set_variables(self, instruction: Instruction) -> None:
        variables = self.image.process.variables
        words = split_words(instruction.text, self._lookup)
        pairs = [word.partition("=") for word in words]
        if instruction.keyword == "ENV" and pairs and pairs[0][1] is None:
            pairs = [(words[0], Text.join(words[1:], " "))]
        for name, value in pairs:
            earlier = variables.get(name.value)
            if instruction.keyword == "ENV":
                variables[name.value] = Variable.assigned(name, value or EMPTY)
            elif earlier is None or (value and not earlier.exported):
                variables[name.value] = Variable(self._argument(name.value, value), exported=False)

    def _argument(self, name: str, default: Text | None) -> Text:
        if default is None and name in self.global_arguments:
            default = self.global_arguments[name].text
        value = self.build.arguments.get(name) or default
        if value is not None:
            return value
        if self.build.has_all_arguments and not re.fullmatch(_PREDEFINED, name):
            return EMPTY
        # Whoever builds the image gives the arguments that have no default.
        return Text.declared()

    def _run(self, instruction: Instruction) -> None:
        process = self.image.process.subshell()
        process.caller = instruction.origin
        machine, files = process.machine, process.files
        mounts = list(files.mounts)
        for mount in re.findall(r"--mount=(\S*)", instruction.text.value):
            fields = dict(re.findall(r"(\w+)=([^,]*)", mount))
            source = join_path(self.build.context, fields.get("source", fields.get("src", ".")))
            target = self.image.absolute(fields.get("target", fields.get("dst", "."))) or "/"
            if "from" in fields:
                why = "this mounts the files of another stage or image"
                machine.doubt(instruction.origin, why, Unknown.FILES)
            elif fields.get("type") == "secret" and "env" in fields:
                process.put(fields["env"], Variable(Text.declared()))
            elif fields.get("type", "bind") == "bind":
                files.mounts.append(Mount(source, target, self.context.includes))
        for name, variable in process.variables.items():
            process.variables[name] = variable._replace(exported=True)
        words = self._words(instruction.text.without(r"^(?:--\S+\s+)+"))
        machine.absent_lists.clear()
        process.run_command(CommandLine(words, instruction.origin))
        files.mounts = mounts
        if re.search(r"--mount=(?!\S*type=cache)", instruction.text.value):
            return
        for path, typed in machine.absent_lists.items():
            if not self.context.may_supply(machine, path):
                self.image.missing_lists.setdefault(instruction.origin, typed)

    def _words(self, text: Text) -> list[Text]:
        """The words of a list in JSON, or those that hand any other text to a shell."""
        if _is_list(text):
            return [unquote(word) for word in text.split(_JSON_STRING)]
        return [*self.image.shell, text]


def _is_list(text: Text) -> bool:
    try:
        return isinstance(json.loads(text.value), list)
    except (ValueError, RecursionError):
        return False
