"""Opens a project, and tells which of its profiles a name means."""

from collections.abc import Iterable
from typing import NamedTuple

from prodgate.engine.config.files import Config
from prodgate.engine.projects.discovery import ProjectRoot, files_of
from prodgate.engine.projects.repository import Repository
from prodgate.model import Node, Run, same_profile
from prodgate.tools.protocol import ProfileList, Reader
from prodgate.workspace import ProjectFiles

# The name of a project's configuration where it has only one, unless the user gives another.
SINGLE_PROFILE = "production"


class LoadedProject(NamedTuple):
    """A project that its tool has opened."""

    root: ProjectRoot
    files: ProjectFiles
    config: Config
    reader: Reader
    profiles: ProfileList


def load_project(
    repository: Repository, root: ProjectRoot, runs: Iterable[Run] = ()
) -> LoadedProject:
    config = repository.configs.of(root.folder)
    entry_points = {run.script for run in runs if run.script}
    if root.unmarked:
        entry_points.update(root.unmarked.by_owner.get(root.folder, ()))
    paths = files_of(repository, root)
    files = ProjectFiles(
        repository.snapshot, root.folder, paths, root.named, entry_points, [root.tool.name]
    )
    reader = root.tool.open_project(files)
    profiles = reader.profile_list(repository.environments.undeclared)
    return LoadedProject(root, files, config, reader, profiles)


def has_one_configuration(profiles: ProfileList) -> bool:
    return not profiles.defined and not profiles.built_in


def is_known(profiles: ProfileList, name: str) -> bool:
    """Whether a project can be checked under a profile's name."""
    if has_one_configuration(profiles) or name == profiles.named:
        return True
    return name in profiles.defined or name in profiles.built_in


def own_name(profiles: ProfileList, name: str) -> str:
    """The project's name for a profile: `prod` and `production` stand for each other."""
    for names in (profiles.defined, profiles.built_in):
        if name in names or name == profiles.named:
            return name
        for other in names:
            if same_profile(other, name):
                return other
    return name


def options_of(config: Config, profiles: ProfileList, name: str) -> Node:
    """A profile's table. `[profile.production]` serves all that its tool calls production."""
    table = config.profile(name, profiles.defined)
    if not table.table and name in (profiles.production or ()):
        return config.profile(SINGLE_PROFILE, profiles.defined)
    return table
