"""Which profiles.yml, which profile and which target dbt takes."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from prodgate.documents import Document
from prodgate.model import (
    Computed,
    Fact,
    Need,
    Node,
    Origin,
    Reference,
    State,
)
from prodgate.tools.dbt.detect import PROFILES_FILE
from prodgate.tools.dbt.facts import (
    ProfileName,
    RequiredProfilesFile,
    TargetName,
    Unknown,
)
from prodgate.tools.dbt.invocation import Invocation
from prodgate.tools.dbt.rendering import Rendered, Renderer
from prodgate.tools.dbt.target_names import named_for_production, production_targets
from prodgate.tools.dbt.yaml_files import load_faults, root_of, yaml_file

_HOME_FILE = f"~/.dbt/{PROFILES_FILE}"


class Selection:
    """The choices of one invocation. `document` is None if no profiles.yml is in sight."""

    def __init__(self, invocation: Invocation) -> None:
        self.invocation = invocation
        self._project = invocation.project
        # Without its default, a name that comes from a variable could never be followed.
        self._renderer = Renderer(invocation.profile_functions(uses_defaults=True))
        written = self._project.written.at("profile")
        self._profile_name = self._renderer.render(invocation.option("profile") or written)
        self.profile_name = self._profile_name.node
        self.requested_target = invocation.option("target")
        self.document = self._find_document()
        self.profiles: Mapping[str, Node] = {}
        self.profile = Node(None, written.origin)
        if self.document is not None:
            root = root_of(self.document)
            self.profiles = root.table
            if not self._project.has_file:
                self.profile_name = _only_choice(root)
            elif self.profile_name.unseen:
                self.profile_name = self._renderer.render(written).node
            self.profile = root.at(self.profile_name.text)
        self.targets = self.profile.at("outputs").table
        self.production = production_targets(self.targets)

    # The file

    def _find_document(self) -> Document | None:
        run = self.invocation.run
        if self.invocation.is_package:
            return None
        if run is None:
            return self._read(self._path_without_run())
        paths = self._paths_of_run
        for path in paths or ():
            if self.invocation.files.has(path):
                return self._read(path)
        if paths is not None and run.complete:
            return None
        # The file is out of sight. The repository's own stands in for it, if it fits the command.
        guess = self._path_without_run()
        requested = self.requested_target
        if guess and requested and requested.text and requested.text not in self._targets_in(guess):
            return None
        return self._read(guess)

    def _read(self, path: str | None) -> Document | None:
        if path is None:
            return None
        return self.invocation.files.read(yaml_file(path))

    @cached_property
    def _paths_of_run(self) -> list[str] | None:
        """Where a run looks for the file; None if that is not known."""
        run = self.invocation.run
        option = self.invocation.option("profiles-dir")
        if run is None or (option and option.unseen):
            return None
        if option:
            path = run.locate(posixpath.join(option.text, PROFILES_FILE))
            if path is None:
                return None
            return [path]
        if run.directory is None or self.invocation.has_unknown_arguments:
            return None
        return [posixpath.join(run.directory, PROFILES_FILE), _HOME_FILE]

    def _path_without_run(self) -> str | None:
        project = self._project
        snapshot = project.files.snapshot
        if project.named_profiles_file:
            return project.named_profiles_file
        option = self.invocation.option("profiles-dir")
        if option and option.text and self.invocation.run is None:
            real_path = os.path.join(snapshot.root, project.root, option.text, PROFILES_FILE)
            path = snapshot.relative(real_path)
            if path and snapshot.has(path):
                return path
            if self.invocation.live:
                return None
        if project.files.has(PROFILES_FILE):
            return project.files.path(PROFILES_FILE)
        return project.repository.best_profiles_file(self.profile_name.text, project.root)

    def _targets_in(self, path: str) -> Mapping[str, Node]:
        return self._project.repository.yaml(path).at(self.profile_name.text, "outputs").table

    def missing_file(self) -> Need | None:
        """The need of a run that is sure to find no profiles.yml."""
        run = self.invocation.run
        paths = self._paths_of_run
        if run is None or paths is None or not run.complete:
            return None
        files = self.invocation.files
        if any(map(files.has, paths)) or any(path.startswith("/") for path in paths):
            return None
        # An image that is built by hand gets the files that git ignores.
        if (
            not paths[0].startswith("~")
            and run.keeps_file(paths[0])
            and files.snapshot.ignores(paths[0])
        ):
            return None
        elsewhere = self._path_without_run()
        detail = RequiredProfilesFile(paths, elsewhere)
        origin = self._project.written.at("profile").origin
        return Need(PROFILES_FILE, origin, (), State.MISSING, detail=detail)

    # The profile

    @cached_property
    def faults(self) -> list[Fact]:
        """Why no target of the file can be loaded."""
        if self.document is None:
            return []
        faults = load_faults(self.document)
        if faults or self.profile_name.unseen:
            return faults
        name = self.profile_name.text
        if name not in self.profiles:
            origin = self.profile_name.origin
            detail = ProfileName(self.document.source.path)
            return [Reference("profile", name, origin, self.profiles, detail=detail)]
        if not self.targets:
            return [self.target_reference("", self.profile.at("outputs").origin)]
        return []

    def profile_facts(self) -> Iterator[Fact]:
        """What the choice of the profile needs, or leaves unknown."""
        yield from self._profile_name.facts
        run = self.invocation.run
        if run is None:
            return
        is_unknown = self._profile_name.node.unseen or self.target_of_run.unseen
        default_needs = [fact for fact in self._written_default.facts if isinstance(fact, Need)]
        if not self.requested_target and any(need.state is State.MISSING for need in default_needs):
            is_unknown = False
        if is_unknown and self.document is not None:
            origin = self.profile.at("outputs").origin
            yield Computed("target", origin, detail=Unknown.SELECTION)

    # The target

    @cached_property
    def _written_default(self) -> Rendered:
        written = self.profile.get("target")
        if written is None:
            return Rendered(Node("default", self.profile.origin))
        return self._renderer.render(written)

    @property
    def target_of_run(self) -> Node:
        """The name of the target that dbt takes. It may be unknown, or name no target."""
        if self.requested_target:
            return self.requested_target
        command = self.invocation.command
        if command and command.unknown_argument:
            return command.unknown_argument
        return self._written_default.node

    @property
    def is_target_chosen(self) -> bool:
        """Whether an option or a variable chooses the target, as opposed to the file's default."""
        if self.requested_target:
            return True
        variables = self.invocation.variables
        states = map(variables.state, self._written_default.variables)
        return State.SET in states

    def default_target_facts(self) -> Iterator[Fact]:
        """What is wrong with the target that dbt takes when the command names none."""
        run = self.invocation.run
        target = self.target_of_run
        if run is not None and not self.requested_target:
            yield from self._written_default.facts
        if target.unseen or target.text in self.targets:
            return
        # Without a run, a profile may leave its target to the command, or to a variable.
        is_left_open = "target" not in self.profile.table or self._written_default.variables
        if run is not None or self.is_target_chosen or not is_left_open:
            yield self.target_reference(str(target.value), target.origin, is_default=True)

    def target_reference(self, name: str, origin: Origin, *, is_default: bool = False) -> Reference:
        detail = TargetName(self.profile_name.text, is_default and not self.requested_target)
        return Reference("target", name, origin, self.targets, detail=detail)


def _only_choice(profiles: Node) -> Node:
    """The profile to check in a file without a project: one with a production target, if any."""
    names = [name for name, profile in profiles.table.items() if profile.get("outputs")]
    for name in names:
        if named_for_production(profiles.at(name, "outputs").table):
            return Node(name, profiles.at(name).origin)
    return Node(next(iter(names), ""), profiles.origin)
