"""What `COPY` and `ADD` put into an image."""

import posixpath
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from prodgate.deployments.base_images import is_plain_image
from prodgate.deployments.commands.options import Options
from prodgate.deployments.containers.dockerignore import ignore_rules
from prodgate.deployments.containers.image import Build, Image
from prodgate.deployments.containers.instructions import Instruction
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import Content, Mount, below
from prodgate.deployments.machine import Machine
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Origin, Unknown
from prodgate.workspace import Snapshot, ancestors

# Stages that each copy the one before twice could otherwise multiply without end.
_MAX_COPIES = 200
_VALUES = "--from --chown --chmod --checksum"
_FLAGS = "--link --parents"
_UNPACKED = r".*\.(?:tar|tgz|tar\.\w+|git(?:#.*)?)"
_SOURCES_OF_LISTS = ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg", ".in", ".lock")
_WILDCARD = r"[*?\[]"


class BuildContext:
    """The files that one build may copy."""

    def __init__(self, snapshot: Snapshot, build: Build, stages: Mapping[str, Image]) -> None:
        self.snapshot = snapshot
        self.build = build
        self.stages = stages
        self.unseen_targets: list[str] = []  # where a copy may put files that are out of sight
        self._is_ignored = ignore_rules(snapshot, build.dockerfile, build.context)

    def includes(self, path: str) -> bool:
        if self.build.is_checkout and not self.snapshot.is_exposed(path):
            return False
        return not self._is_ignored(path)

    def may_supply(self, machine: Machine, path: str) -> bool:
        """Whether the real build may have a file that was not found in a stage."""
        if any(below(target, path) is not None for target in self.unseen_targets):
            return True
        for mount in machine.files.mounts:
            source = mount.source_of(path)
            if source is None:
                continue
            if self.build.is_guess or self.build.doubt:
                return True
            if not self._is_ignored(source) and _may_be_generated(self.snapshot, source):
                return True
        return False

    def copy(self, image: Image, instruction: Instruction, words: list[Text]) -> None:
        machine, origin = image.process.machine, instruction.origin
        options = Options(words, _VALUES, flags=_FLAGS)
        if options.unknown or len(options.rest) < 2:
            machine.add_unknown_form(origin, "this form of copy is not known")
        if len(options.rest) < 2:
            return
        *sources, destination = options.rest
        target = image.absolute(destination.value)
        if target is None or not all(source.is_known for source in sources):
            self.unseen_targets.append(target or "/")
            machine.add_unseen_step(origin, "this copy's paths are computed")
            return
        if instruction.keyword == "ADD" or options.has("--from"):
            self.unseen_targets.append(target)
        if len(sources) > 1 or re.search(r"(?:/|(?:^|/)\.\.?)$", destination.value):
            machine.files.folders.add(target)
        for source in sources:
            if stage := options.last("--from"):
                self._copy_from_stage(image, stage, posixpath.join("/", source.value), target)
            elif instruction.keyword == "ADD" and re.fullmatch(_UNPACKED, source.value):
                machine.add_unseen_step(origin, "this archive may hold any file")
            else:
                self._copy_from_context(machine, source.value, target, options, origin)

    def _copy_from_context(
        self, machine: Machine, source: str, target: str, options: Options, origin: Origin
    ) -> None:
        written = join_path(self.build.context, source.lstrip("/"))
        if not self._has(written):
            self.unseen_targets.append(target)
        for path in self._matches(written):
            landings = [target]
            if options.has("--parents"):
                root = join_path(self.build.context, "".join(re.findall(r"^(.*?)/\./", source)))
                landings = [join_path(target, below(root, path) or "")]
            elif not self.snapshot.has_folder(path):
                landings = _landings(machine, path, target)
            for landing in landings:
                self._add_mount(machine, Mount(path, landing, self.includes, origin))

    def _has(self, path: str) -> bool:
        return self.snapshot.has(path) or self.snapshot.has_folder(path)

    def _matches(self, pattern: str) -> list[str]:
        """The files and folders that a path with wildcards stands for."""
        if not re.search(_WILDCARD, pattern) or self._has(pattern):
            return [pattern]
        paths = [""]
        for part in pattern.split("/"):
            inside: list[str] = []
            for folder in paths:
                inside += self.snapshot.subfolders(folder)
                inside += [posixpath.join(folder, name) for name in self.snapshot.names(folder)]
            paths = [path for path in inside if fnmatchcase(posixpath.basename(path), part)]
        return sorted(paths)

    def _add_mount(self, machine: Machine, mount: Mount) -> None:
        machine.files.mounts.append(mount)
        if not self._has(mount.source):
            # The build fails without it, so something puts it into the context.
            machine.files.written[mount.target] = Content(mount.origin, COMPUTED)
            if posixpath.basename(mount.source) in self.snapshot.settings_folders:
                why = "the settings that this copies are not in the repository"
                machine.doubt(mount.origin, why, Unknown.VARIABLES)
        for path, content in self.build.written.items():
            rest = below(mount.source, path)
            if rest is not None and not self._is_ignored(path):
                machine.files.written[join_path(mount.target, rest)] = content

    def _copy_from_stage(self, image: Image, name: Text, source: str, target: str) -> None:
        machine = image.process.machine
        machine.command_lines.append(f"copy from {name.value}")
        stage = self.stages.get(name.value.lower())
        if stage is None or stage is image:
            if not is_plain_image(name.value):
                machine.add_unseen_packages(name.origin, "this image is built elsewhere")
            return
        source = posixpath.normpath(source)
        other = stage.process.machine
        if len(machine.files.mounts) + len(machine.files.written) > _MAX_COPIES:
            image.process.cannot_follow(name.origin, Obstacle.TOO_LARGE)
            return
        image.missing_lists |= stage.missing_lists
        for install in other.installs:
            # Only in its old place is an environment certainly the same one.
            if source != target or below(source, install.environment or "") is None:
                install = install._replace(environment=None)
            if install not in machine.installs:
                machine.installs.append(install)
        machine.faults = machine.faults or other.faults
        machine.doubts |= other.doubts
        machine.inherit(other)
        if re.search(_WILDCARD, source):
            machine.doubt(name.origin, "this copies files by a pattern", Unknown.FILES)
            source = posixpath.dirname(source)
        landings = [target]
        if other.files.has_file(source):
            landings = _landings(machine, source, target)
        for landing in landings:
            machine.files.add_folder(other.files, source, landing)


def _landings(machine: Machine, file: str, target: str) -> list[str]:
    """Where a file lands: inside the target if that is a folder. In doubt, in both places."""
    name = posixpath.basename(file)
    inside = posixpath.join(target, name)
    if machine.files.is_folder(target):
        return [inside]
    may_be_folder = not posixpath.splitext(target)[1] and posixpath.basename(target) != name
    if may_be_folder and machine.doubts.about(Unknown.FILES):
        return [target, inside]
    return [target]


def _may_be_generated(snapshot: Snapshot, path: str) -> bool:
    """Whether a list's folder is absent too, or there is a file that it could be made from."""
    folder = posixpath.dirname(path)
    if not snapshot.has_folder(folder):
        return True
    for above in ancestors(folder):
        if any(name.endswith(_SOURCES_OF_LISTS) for name in snapshot.names(above)):
            return True
    return False
