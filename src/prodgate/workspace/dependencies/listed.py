"""The packages that the dependency files of a folder list, whichever of them gets installed."""

import posixpath

from prodgate.workspace.dependencies.file_names import (
    LOCK_FILES,
    PROJECT_FILES,
    dependency_format,
    is_for_developers,
)
from prodgate.workspace.dependencies.lock_files import read_lock_file
from prodgate.workspace.dependencies.project_files import read_project_file
from prodgate.workspace.dependencies.requirement import PackageList
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.snapshot import Snapshot


def listed_in(snapshot: Snapshot, folder: str, word: str) -> PackageList:
    """A pyproject.toml or lock file is read only if it holds `word`. Most hold no tool's name."""
    return snapshot.cached(("listed", folder, word), lambda: _read(snapshot, folder, word))


def _read(snapshot: Snapshot, folder: str, word: str) -> PackageList:
    listed = PackageList()
    for path in snapshot.cached(("dependency files", folder), lambda: _paths(snapshot, folder)):
        name = posixpath.basename(path)
        if name.startswith("requirements"):
            listed.extend(_requirements_file(snapshot, path))
        elif word not in (snapshot.peek(path) or "").lower():
            continue
        elif name in PROJECT_FILES:
            listed.extend(read_project_file(snapshot, path).packages)
        elif name in LOCK_FILES:
            lock = read_lock_file(snapshot, path)
            listed.lock_files.add(path)
            for package, entry in lock.packages.items():
                listed.locked[package] = entry._replace(optional=lock.is_workspace)
    return listed


def _paths(snapshot: Snapshot, folder: str) -> list[str]:
    names = sorted(filter(dependency_format, snapshot.names(folder)))
    return [posixpath.join(folder, name) for name in names]


def _requirements_file(snapshot: Snapshot, path: str) -> PackageList:
    packages = PackageList()
    packages.extend(read_requirements_file(snapshot, path).packages)
    if is_for_developers(posixpath.basename(path)):
        packages.requirements = [one._replace(optional=True) for one in packages.requirements]
        packages.constraints = [one._replace(optional=True) for one in packages.constraints]
    return packages
