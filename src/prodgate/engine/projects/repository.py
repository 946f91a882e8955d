"""One repository under check: its snapshot, and what is worked out once for all its projects."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from prodgate.deployments import Deployments, find_runs
from prodgate.engine.config.files import Configs
from prodgate.engine.projects.environments import Environments
from prodgate.model import PYTHON_PROGRAM
from prodgate.tools.protocol import Tool
from prodgate.tools.registry import TITLES, TOOLS
from prodgate.workspace import Snapshot, View, ancestors


class Request(NamedTuple):
    """What the user asked to check. Paths are from the working folder."""

    targets: Sequence[str] = ()
    profiles: Sequence[str] = ()
    view: View = View.DEFAULT
    env_files: Sequence[str] = ()
    config: str | None = None
    unsaved: Mapping[str, str] = MappingProxyType({})  # an editor's text, by path
    manifests: Sequence[str] = ()  # the texts that Helm or Kustomize has rendered


class Repository:
    """Everything here follows from the snapshot and the request, and no check changes it."""

    def __init__(self, snapshot: Snapshot, request: Request, searched: Sequence[str] = ()) -> None:
        self.snapshot = snapshot
        self.searched = searched  # the folders that were asked for
        self._manifests = request.manifests
        self.configs = Configs(snapshot, request.config)
        self._programs = {program for tool in TOOLS for program in tool.programs}
        self.environments = Environments(snapshot, request.env_files, self._programs)
        self._tools_at: dict[str, list[Tool]] = {}

    @cached_property
    def deployments(self) -> Deployments:
        """The runs of the repository. Under `--live` this shell is the run, so none is read."""
        if self.snapshot.view is View.LIVE:
            return Deployments((), (), {})
        libraries = [tool.name for tool in TOOLS if PYTHON_PROGRAM in tool.programs]
        return find_runs(self.snapshot, self._programs, self.searched, libraries, self._manifests)

    def tools_at(self, folder: str) -> list[Tool]:
        """The tools whose marker files make this folder a project."""
        if folder not in self._tools_at:
            self._tools_at[folder] = [tool for tool in TOOLS if tool.is_root(self.snapshot, folder)]
        return self._tools_at[folder]

    def is_copy_of_a_tool(self, folder: str) -> bool:
        """Whether a folder is a tool's own package, and not a project's folder named after it."""
        if folder.rpartition("/")[2] not in TITLES:
            return False
        return {"__init__.py", "py.typed"} <= self.snapshot.names(folder)

    def marked_root(self, tool: Tool, folder: str) -> str | None:
        """The nearest folder, at or above this one, that has a tool's marker files."""
        for above in ancestors(folder):
            if tool in self.tools_at(above):
                return above
        return None
