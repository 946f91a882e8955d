"""Turns what the user asked for into the projects to check, one repository at a time."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from prodgate.analysis.python import find_module, import_folders
from prodgate.engine.projects.discovery import ProjectRoot, projects_in, projects_of_file
from prodgate.engine.projects.repository import Repository, Request
from prodgate.engine.projects.runs import RunIndex
from prodgate.model import (
    PYTHON_PROGRAM,
    CannotCheck,
    Doubt,
    Doubts,
    Origin,
    Run,
    Source,
    Unknown,
    joined,
)
from prodgate.tools.registry import TOOLS
from prodgate.workspace import Snapshot, View, ancestors, console_scripts, is_script, is_within

_CLASS_TARGET = r"(.+):(\w+)"


class ProjectTask(NamedTuple):
    """One project to check."""

    repository: Repository
    root: ProjectRoot
    profiles: tuple[str, ...]  # those asked for by name
    runs: RunIndex
    script_run: Run | None  # a script that was named as the target, which replaces all other runs

    @property
    def shown_root(self) -> str:
        return self.repository.snapshot.shown(self.root.folder)


class _Target(NamedTuple):
    """Something that the user named, found in a snapshot."""

    written: str
    snapshot: Snapshot
    path: str
    is_folder: bool = False
    class_name: str | None = None
    function: str | None = None  # what a console script calls in that file


class _Wanted(NamedTuple):
    """A project, and the profiles that were asked of it by name."""

    root: ProjectRoot
    profiles: tuple[str, ...]


@contextmanager
def plan(request: Request) -> Iterator[list[ProjectTask]]:
    """The projects of a request, in order. Their snapshots are open until the block ends."""
    with ExitStack() as stack:
        snapshots = _Snapshots(request, stack)
        profile_files = [name for name in request.profiles if _is_profile_file(name)]
        names = tuple(name for name in request.profiles if name not in profile_files)
        by_name = bool(names) or not profile_files
        written = request.targets
        if by_name and not written:
            written = ["."]
        targets = [snapshots.target(one) for one in written]
        profiles = [snapshots.target(one) for one in profile_files]

        tasks = []
        for _, snapshot in sorted(snapshots.by_root.items()):
            own_targets = [target for target in targets if target.snapshot is snapshot]
            searched = [target.path for target in own_targets if target.is_folder]
            repository = Repository(snapshot, request, searched)
            roots = [root for target in own_targets for root in _roots_of(repository, target)]
            wanted = []
            if by_name:
                wanted = [_Wanted(root, names) for root in roots]
            for profile in profiles:
                if profile.snapshot is snapshot:
                    hosts = _roots_of_profile(repository, profile, roots)
                    wanted += [_Wanted(root, ()) for root in hosts]
            tasks += _tasks(repository, wanted)
        yield tasks


def module_file(snapshot: Snapshot, module: str, start: str) -> str | None:
    """The file of `package.module` or `file.py`: near a folder, or else anywhere below it."""
    if module.endswith(".py"):
        path = posixpath.normpath(posixpath.join(start, module))
        if snapshot.has(path):
            return path
        return None
    return find_module(module, [*import_folders(start), *snapshot.walk(start)], snapshot.has)


def _is_profile_file(name: str) -> bool:
    return bool(re.search(r"[./\\]", name)) and os.path.isfile(name)


class _Snapshots:
    """Opens the snapshot of each repository that a request touches."""

    def __init__(self, request: Request, stack: ExitStack) -> None:
        self._request = request
        self._stack = stack
        self.by_root: dict[str, Snapshot] = {}
        self._unsaved = {_real_file(path): text for path, text in request.unsaved.items()}

    def target(self, written: str) -> _Target:
        if os.path.isdir(written):
            return self._located(written, os.path.realpath(written), is_folder=True)
        if os.path.exists(written) or (written and _real_file(written) in self._unsaved):
            return self._located(written, _real_file(written), is_folder=False)

        if match := re.fullmatch(_CLASS_TARGET, written):
            module, class_name = match.groups()
            if os.path.isfile(module):
                return self.target(module)._replace(class_name=class_name)
            here = self.target(".")
            if path := module_file(here.snapshot, module, here.path):
                return _Target(written, here.snapshot, path, class_name=class_name)
        else:
            here = self.target(".")
            for folder in [*ancestors(here.path), *here.snapshot.walk(here.path)]:
                for command in console_scripts(here.snapshot, folder):
                    if command.name == written and command.script:
                        return _Target(
                            written, here.snapshot, command.script, function=command.function
                        )
        raise CannotCheck(
            f"{written} is no file, folder, console script or `package.module:Class` here"
        )

    def _located(self, written: str, real: str, is_folder: bool) -> _Target:
        folder = real
        if not is_folder:
            folder = os.path.dirname(real)
        snapshot = self._open(Snapshot.root_for(folder))
        path = snapshot.relative(real)
        if path is None:
            raise CannotCheck(f"{written} is inside git's own folder")
        is_unsearched = not snapshot.has_folder(path) and snapshot.view is not View.COMMITTED
        if not is_folder or is_unsearched:
            snapshot.admit(path)
        return _Target(written, snapshot, path, is_folder)

    def _open(self, root: str) -> Snapshot:
        if root not in self.by_root:
            settings_folders = [name for tool in TOOLS for name in tool.settings_folders]
            snapshot = Snapshot(root, self._request.view, settings_folders)
            self.by_root[root] = self._stack.enter_context(closing(snapshot))
            for real, text in self._unsaved.items():
                if path := snapshot.relative(real):
                    snapshot.overlay(path, text.encode(errors="surrogatepass"))
        return self.by_root[root]


def _real_file(path: str) -> str:
    """A file's path with the links of its folders followed. The file itself may be a link."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def _roots_of(repository: Repository, target: _Target) -> list[ProjectRoot]:
    if target.class_name:
        for root in projects_of_file(repository, target.path):
            if root.tool.takes_targets:
                return [root._replace(targets=(f"{target.path}:{target.class_name}",))]
        titles = joined((tool.title for tool in TOOLS if tool.takes_targets), "or")
        raise CannotCheck(
            f"{target.path} defines no pipeline class, and lies in no {titles} project"
        )

    if target.is_folder:
        _refuse_unreadable_folders(repository, target.path)
        roots = projects_in(repository, target.path)
    else:
        roots = projects_of_file(repository, target.path)
        roots = [root._replace(function=target.function) for root in roots]
    if not roots:
        raise CannotCheck(_nothing_found(target))
    for root in roots:
        _refuse_unreadable_folders(repository, root.folder)
    return roots


def _refuse_unreadable_folders(repository: Repository, searched: str) -> None:
    """A folder that cannot be opened may hold a project, a pipeline or a secret."""
    for folder in repository.snapshot.unreadable_folders:
        config = repository.configs.of(posixpath.dirname(folder))
        if is_within(folder, searched) and not config.excludes_folder(folder):
            raise CannotCheck(
                f"cannot open the folder {repository.snapshot.shown(folder)}: permission denied\n"
                "help: make it readable, or list it under `exclude` in prodgate.toml"
            )


def _roots_of_profile(
    repository: Repository, profile: _Target, targets: Sequence[ProjectRoot]
) -> list[ProjectRoot]:
    """A profile given by its path is checked with the pipelines that the targets name."""
    owners = projects_of_file(repository, profile.path, as_profile=True)
    if not owners:
        titles = joined((tool.title for tool in TOOLS), "or")
        raise CannotCheck(f"{profile.written} is not a profile of {titles}")
    owner = owners[0]
    same_tool = [root for root in targets if root.tool is owner.tool]
    hosts = [root for root in same_tool if root.targets or root.named]
    if not hosts and owner.alone:
        hosts = same_tool[:1]

    roots = []
    for host in hosts:
        pipelines = host.targets
        if not pipelines and host.named and host.named.endswith(".json"):
            pipelines = (host.named,)
        roots.append(host._replace(named=profile.path, targets=pipelines))
    return roots or [owner]


def _tasks(repository: Repository, wanted: Sequence[_Wanted]) -> list[ProjectTask]:
    unique = {}
    for root, profiles in wanted:
        unique[root.folder, root.tool.name, root.named or "", root.targets, profiles] = root
    index = RunIndex(repository, list(unique.values()))
    tasks = []
    for key, root in sorted(unique.items()):
        run = _script_run(repository, root)
        if run is not None:
            # The script reads the settings of the folder that it is started in.
            folder = root.tool.run_folder(repository.snapshot, run)
            if folder is not None and root.tool in repository.tools_at(folder):
                root = root._replace(folder=folder)
        tasks.append(ProjectTask(repository, root, key[-1], index, run))
    return tasks


def _script_run(repository: Repository, root: ProjectRoot) -> Run | None:
    """A script that is named as the target is one run, started from the working folder."""
    snapshot = repository.snapshot
    path = root.named
    if path is None or root.targets or PYTHON_PROGRAM not in root.tool.programs:
        return None
    if not path.endswith(".py") and not is_script(snapshot, path, root.folder):
        return None
    origin = Origin(Source(path, ""))
    by_hand = Doubt(
        Unknown.VARIABLES, origin, "this script is checked without a job that starts it"
    )
    return Run(
        name=path,
        origin=origin,
        program=PYTHON_PROGRAM,
        script=path,
        function=root.function,
        directory=snapshot.relative(os.path.realpath(os.getcwd())),
        doubts=Doubts([by_hand]),
        production=True,
    )


def _nothing_found(target: _Target) -> str:
    where = f"at {target.written}"
    if target.written == ".":
        where = "here"
    lines = [f"found no project {where}. Outside what `exclude` lists, it looked for"]
    lines += [f"  {tool.title}: {tool.markers}" for tool in TOOLS]
    if target.snapshot.view is View.COMMITTED:
        lines.append("help: --committed sees only what `git add` has staged")
    return "\n".join(lines)
