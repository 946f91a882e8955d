"""The repository as the readers of its deployment files share it."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from prodgate.deployments.discovery import DeploymentFiles
from prodgate.deployments.facts import Obstacle, UnreadableFile, Unrendered
from prodgate.deployments.prefilter import may_lead_to_python, without_harmless_commands
from prodgate.documents import Document, Format
from prodgate.model import (
    PYTHON_PROGRAM,
    Computed,
    Install,
    Node,
    Origin,
    Unreadable,
    is_development_name,
    is_production_name,
)
from prodgate.workspace import ConfigFile, ConsoleScript, Snapshot, console_scripts
from prodgate.workspace.tree import join_path as join_path


class RepositoryScan:
    """Reads files, and records which were read and what could not be followed in them."""

    def __init__(
        self, snapshot: Snapshot, programs: Collection[str], deployment_files: DeploymentFiles
    ) -> None:
        self.snapshot = snapshot
        self.programs = frozenset(programs) - {PYTHON_PROGRAM}
        self.deployment_files = deployment_files
        self.files: dict[str, ConfigFile] = {}
        self.unreadable: dict[tuple[str, int], Computed] = {}
        self.outside_production: set[tuple[str, int]] = set()  # of the keys of `unreadable`
        self.manifests: Sequence[str] = ()  # the texts that the user has rendered
        self.supplied: set[str] = set()  # the files that those come from
        self.deployed_values: dict[str, list[str]] = {}  # by Chart.yaml: what production gives Helm
        self.searched: list[ConfigFile] = []  # for secrets, although no run is found in them
        self.exports: dict[Origin, Install] = {}  # what each command such as `uv export` lists
        self._documents: dict[ConfigFile, Document] = {}
        self._may_start: dict[str, bool] = {}

    def read(self, path: str, form: Format) -> Document:
        file = ConfigFile(path, form, confidential=form.is_env_file)
        if file not in self._documents:
            self._documents[file] = self.snapshot.document(*file)
            self.files.setdefault(path, file)
        return self._documents[file]

    def read_deployment(self, path: str, form: Format) -> Document | None:
        """A file that runs depend on. None if it cannot be parsed, which is recorded."""
        document = self.read(path, form)
        for fault in document.faults:
            if isinstance(fault, Unreadable):
                essential = self._may_hold_production(path)
                detail = UnreadableFile(fault)
                self.unreadable[path, -1] = Computed(path, fault.origin, essential, detail)
                if not essential and is_development_name(posixpath.basename(path)):
                    self.outside_production.add((path, -1))
                return None
        return document

    def _may_hold_production(self, path: str) -> bool:
        """Other files that do not parse may be templates, but these are read as they are."""
        name = posixpath.basename(path)
        is_job_file = path in self.deployment_files["github"] or name == ".gitlab-ci.yml"
        if not is_job_file and not ("compose" in name and is_production_name(name)):
            return False
        if name != ".gitlab-ci.yml" and is_development_name(name):
            return False
        return not is_job_file or self.may_start_program(self.snapshot.peek(path) or "")

    def read_yaml(self, path: str, named_at: Origin | None = None) -> Node | None:
        """A YAML file's root. `named_at` is where another file refers to it."""
        if named_at and not self.snapshot.has(path):
            self.cannot_follow(named_at, Obstacle.MISSING_FILE)
            return None
        document = self.read_deployment(path, Format.YAML)
        if document is None:
            return None
        return document.root

    def cannot_follow(
        self,
        origin: Origin,
        obstacle: Obstacle | Unrendered,
        *,
        production: bool = True,
        essential: bool = False,
    ) -> None:
        """Records a part that may start a pipeline, and whether that may be in `production`."""
        if origin.source is None:
            return
        key = (origin.path, origin.start)
        if production:
            self.outside_production.discard(key)
        elif key not in self.unreadable:
            self.outside_production.add(key)
        self.unreadable.setdefault(key, Computed(origin.path, origin, essential, obstacle))

    def may_start_program(self, text: str) -> bool:
        """A quick test that spares the parsing of most files and jobs."""
        if text not in self._may_start:
            self._may_start[text] = self._names_program(without_harmless_commands(text))
        return self._may_start[text]

    def names_pipeline(self, text: str) -> bool:
        """Whether commands that cannot be followed plainly start a tool or a Python script."""
        tools = "|".join(self.programs)
        command = rf"(?<![\w.-])(?:(?:{tools}) +(?:run|build|seed|snapshot)|python\S* +\S+\.py)\b"
        # In YAML, a command is often a list, and may be split between `command` and `args`.
        words = re.sub(r"""\bargs\b|[][{}"',:]|\s+(?:- )?""", " ", text)
        return re.search(command, words) is not None

    def _names_program(self, text: str) -> bool:
        words = set(re.findall(r"[\w.-]+", text))
        # A name counts with its letters in any order, so that a misspelt one is found.
        names = [sorted(name) for name in self.programs]
        if any(sorted(word) in names for word in words) or may_lead_to_python(text):
            return True
        return not words.isdisjoint(self.console_scripts)

    @cached_property
    def console_scripts(self) -> dict[str, list[ConsoleScript]]:
        """By name, in every package of the repository."""
        scripts: dict[str, list[ConsoleScript]] = {}
        for folder in self.snapshot.walk(""):
            for script in console_scripts(self.snapshot, folder):
                scripts.setdefault(script.name, []).append(script)
        return scripts
