"""Turns what the user asked for into the projects to open, one repository at a time."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from prodgate.documents import Document, Format, parse, read_limited
from prodgate.engine.config import Config, Configs
from prodgate.engine.discovery import Finder, Place
from prodgate.engine.variables import Variables
from prodgate.model import CannotCheck, joined
from prodgate.tools.registry import TOOLS
from prodgate.workspace import Snapshot, View, ancestors

_CLASS_TARGET = re.compile(r"(.+):(\w+)")


class Request(NamedTuple):
    """Paths are from the working directory."""

    targets: Sequence[str] = ()
    profiles: Sequence[str] = ()
    view: View = View.DEFAULT
    env_files: Sequence[str] = ()
    config: str | None = None


class Workspace:
    """One repository, with the configuration and variables that apply in it. `searched` lists the folders asked for."""

    def __init__(self, snapshot: Snapshot, request: Request) -> None:
        self.snapshot = snapshot
        self.searched: list[str] = []
        self._visited: set[str] = set()
        self.config_of: Callable[[str], Config] = Configs(snapshot)
        if request.config:
            central = self._central(request.config)
            self.config_of = lambda folder: central
        self.finder = Finder(snapshot, self.config_of)
        self.variables = Variables(
            snapshot, [self.given(path, Variables.format_of(path)) for path in request.env_files]
        )

    def first_visit(self, path: str) -> bool:
        """Whether nobody asked about this file or folder before."""
        is_new = path not in self._visited
        self._visited.add(path)
        return is_new

    def given(self, path: str, form: Format) -> Document:
        """A file that the user named, wherever it is. One outside the repository keeps its absolute path."""
        real = os.path.realpath(path)
        name = self.snapshot.relative(real) or real
        try:
            return parse(name, read_limited(path), form, confidential=form is Format.DOTENV)
        except OSError as error:
            raise CannotCheck(f"cannot open {path}: {error.strerror}") from None

    def _central(self, path: str) -> Config:
        document = self.given(path, Format.TOML)
        inside = not os.path.isabs(document.source.path)
        return Config.load(
            document, posixpath.dirname(document.source.path) if inside else "", inside
        )

    def module_file(self, module: str, start: str) -> str | None:
        """The file of `package.module` or `file.py`: from the starting folder if it is there, else from anywhere."""
        if module.endswith(".py"):
            path = posixpath.normpath(posixpath.join(start, module))
            return path if self.snapshot.has(path) else None
        stem = module.replace(".", "/")
        nearby = [
            posixpath.join(above, inner) for above in ancestors(start) for inner in ("", "src")
        ]
        for folder in [*nearby, *self.snapshot.walk(start)]:
            for path in (
                posixpath.join(folder, f"{stem}.py"),
                posixpath.join(folder, stem, "__init__.py"),
            ):
                if self.snapshot.has(path):
                    return path
        return None


class Job(NamedTuple):
    """A project to open, and the profiles asked of it by name."""

    workspace: Workspace
    place: Place
    profiles: tuple[str, ...]


@contextmanager
def jobs_for(request: Request) -> Iterator[list[Job]]:
    planner = _Planner(request)
    try:
        yield planner.jobs()
    finally:
        for workspace in planner.workspaces.values():
            workspace.snapshot.close()


class _Planner:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.workspaces: dict[str, Workspace] = {}

    def jobs(self) -> list[Job]:
        request = self.request
        files = [
            name for name in request.profiles if re.search(r"[./]", name) and os.path.isfile(name)
        ]
        names = tuple(name for name in request.profiles if name not in files)
        by_name = bool(names) or not files
        found = [
            job
            for target in request.targets or (["."] if by_name else [])
            for job in self._of_target(target)
        ]
        jobs = [job._replace(profiles=names) for job in found if by_name]
        jobs += [job for path in files for job in self._of_profile_file(path, found)]
        return sorted(
            dict.fromkeys(jobs),
            key=lambda job: (job.workspace.snapshot.root, job.place.root, job.place.tool.name),
        )

    def _locate(self, path: str) -> tuple[Workspace, str]:
        is_folder = os.path.isdir(path)
        folder = os.path.realpath(path if is_folder else os.path.dirname(os.path.abspath(path)))
        root = Snapshot.root_for(folder)
        if root not in self.workspaces:
            snapshot = Snapshot(
                root, self.request.view, [name for tool in TOOLS for name in tool.settings_folders]
            )
            self.workspaces[root] = Workspace(snapshot, self.request)
        snapshot = self.workspaces[root].snapshot
        relative = snapshot.relative(
            folder if is_folder else os.path.join(folder, os.path.basename(path))
        )
        if relative is None:
            raise CannotCheck(f"{path} is inside git's own folder")
        if not is_folder or (
            not snapshot.has_folder(relative) and snapshot.view is not View.COMMITTED
        ):
            snapshot.admit(relative)
        return self.workspaces[root], relative

    def _of_target(self, target: str) -> list[Job]:
        if not os.path.exists(target):
            return self._of_class(target)
        workspace, path = self._locate(target)
        if os.path.isdir(target):
            workspace.searched.append(path)
            places = workspace.finder.in_folder(path)
        else:
            places = workspace.finder.of_file(path)
        if not places:
            raise CannotCheck(_nothing_found(target, workspace.snapshot))
        return [Job(workspace, place, ()) for place in places]

    def _of_class(self, target: str) -> list[Job]:
        match = _CLASS_TARGET.fullmatch(target)
        if match and os.path.isfile(match[1]):
            workspace, path = self._locate(match[1])
        elif match:
            workspace, here = self._locate(".")
            path = workspace.module_file(match[1], here) or ""
        if not (match and path):
            raise CannotCheck(f"{target} is no file, folder or `package.module:Class` here")
        places = [place for place in workspace.finder.of_file(path) if place.tool.takes_targets]
        if not places:
            raise CannotCheck(f"{path} defines no pipeline class, and lies in no ETLantic project")
        return [Job(workspace, places[0]._replace(targets=(f"{path}:{match[2]}",)), ())]

    def _of_profile_file(self, path: str, found: Sequence[Job]) -> list[Job]:
        """A profile given by its path is checked in its own project, with the pipelines that the targets name."""
        workspace, relative = self._locate(path)
        places = workspace.finder.of_file(relative, as_profile=True)
        if not places:
            raise CannotCheck(
                f"{path} is not a profile of {joined((tool.title for tool in TOOLS), 'or')}"
            )
        own = places[0]
        same_tool = [
            job.place for job in found if job.workspace is workspace and job.place.tool is own.tool
        ]
        hosts = [place for place in same_tool if place.targets or place.named] or (
            same_tool[:1] if own.alone else []
        )
        with_file = [
            place._replace(named=relative, targets=place.targets or _named_definition(place))
            for place in hosts
        ]
        return [Job(workspace, place, ()) for place in with_file or [own]]


def _named_definition(place: Place) -> tuple[str, ...]:
    return (place.named,) if place.named and place.named.endswith(".json") else ()


def _nothing_found(target: str, snapshot: Snapshot) -> str:
    looked_for = "".join(f"\n  {tool.title}: {tool.markers}" for tool in TOOLS)
    staged = (
        "\nhelp: --committed sees only what `git add` has staged"
        if snapshot.view is View.COMMITTED
        else ""
    )
    where = "here" if target == "." else f"at {target}"
    return (
        f"found no project {where}. Outside what `exclude` lists, it looked for{looked_for}{staged}"
    )
