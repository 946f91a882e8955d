"""Tells whether a project has just lost its production profile."""

from collections.abc import Iterator
from contextlib import closing

from prodgate.engine.production.status import profile_status
from prodgate.engine.projects.discovery import ProjectRoot
from prodgate.engine.projects.loading import LoadedProject, load_project
from prodgate.engine.projects.repository import Repository, Request
from prodgate.model import CannotCheck
from prodgate.workspace import Snapshot


def deleted_production_profiles(repository: Repository, project: LoadedProject) -> list[str]:
    """The production profiles that a project had before the change under check, and has no more."""
    for snapshot in _earlier_snapshots(repository.snapshot):
        with closing(snapshot):
            names = _production_profiles(snapshot, project)
        deleted = [name for name in names if name not in project.profiles.defined]
        if deleted:
            return deleted
    return []


def _earlier_snapshots(snapshot: Snapshot) -> Iterator[Snapshot]:
    """The last commit. If nothing is staged, that commit is the change, so also its parent."""
    head = snapshot.cached("HEAD", lambda: snapshot.at_commit("HEAD"))
    if head is None:
        return
    yield head
    if snapshot.cached("nothing staged", lambda: head.tracked == snapshot.tracked):
        parent = snapshot.cached("HEAD^", lambda: snapshot.at_commit("HEAD^"))
        if parent is not None:
            yield parent


def _production_profiles(snapshot: Snapshot, project: LoadedProject) -> list[str]:
    root = ProjectRoot(project.root.tool, project.root.folder)
    if not root.tool.is_root(snapshot, root.folder):
        return []
    try:
        earlier = load_project(Repository(snapshot, Request()), root)
    except CannotCheck:
        return []  # A fault of an earlier commit must not stop the commit that mends it.
    profiles = earlier.profiles
    return [
        name
        for name in profiles.defined
        if profile_status(project.config, profiles, name).production
    ]
