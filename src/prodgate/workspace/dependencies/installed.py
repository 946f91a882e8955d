"""The packages that a run installs before it starts."""

import posixpath
import re
from collections.abc import Iterable

from prodgate.documents import Format, parse_text
from prodgate.model import Install, Origin, Run, Source
from prodgate.workspace.dependencies.file_names import LOCK_FILES, PROJECT_FILES
from prodgate.workspace.dependencies.lock_files import read_lock_file
from prodgate.workspace.dependencies.project_files import read_project_file
from prodgate.workspace.dependencies.requirement import PackageList
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors

_SCRIPT_BLOCK = r"(?m)^# /// script\n((?:#(?: .*)?\n)+?)# ///$"


def installed_by(snapshot: Snapshot, run: Run) -> PackageList:
    installed = PackageList(has_unseen=not run.installs)
    for install in run.installs:
        installed.extend(_of_command(snapshot, run, install))
    if run.installs and run.script:
        installed.extend(_of_script(snapshot, run.script))
    return installed


def _of_command(snapshot: Snapshot, run: Run, install: Install) -> PackageList:
    installed = PackageList(has_unseen=install.unseen)
    for requirement in install.requirements:
        installed.add(requirement.text, requirement.origin)
    for path in install.files:
        if path in run.written_files:
            installed.has_unseen = True
            continue
        file = read_requirements_file(snapshot, path)
        installed.extend(file.packages)
        for project in file.projects:
            installed.extend(_of_project(snapshot, project.folder, project.extras))
    for folder in install.projects:
        installed.extend(_of_project(snapshot, folder, install.extras))
    return installed


def _of_project(snapshot: Snapshot, folder: str, groups: Iterable[str]) -> PackageList:
    installed = PackageList()
    for name in PROJECT_FILES:
        path = posixpath.join(folder, name)
        if snapshot.has(path):
            packages = read_project_file(snapshot, path).with_groups(groups)
            # Beside a Pipfile, a pyproject.toml often holds only the settings of linters.
            if packages.requirements or not snapshot.has(posixpath.join(folder, "Pipfile")):
                installed.extend(packages)
    if not installed.files:
        installed.has_unseen = True
    for above in ancestors(folder):
        for name in sorted(snapshot.names(above).intersection(LOCK_FILES)):
            lock = read_lock_file(snapshot, posixpath.join(above, name))
            if above == folder or lock.is_workspace:
                installed.locked = lock.packages | installed.locked
    return installed


def _of_script(snapshot: Snapshot, path: str) -> PackageList:
    """The dependencies in a script's own metadata block, which PEP 723 defines."""
    installed = PackageList()
    source = Source(path, snapshot.peek(path) or "")
    position = source.text.find("# /// script\n")
    if position < 0:
        return installed
    block = re.compile(_SCRIPT_BLOCK).match(source.text, position)
    if block is None:
        return installed
    # A space in the place of each `#` keeps every value at its offset.
    metadata = parse_text(Source(path, re.sub(r"(?m)^#", " ", block[1])), Format.TOML).root
    if metadata is None:
        return PackageList(has_unseen=True)
    for entry in metadata.at("dependencies").items:
        start, end = block.start(1) + entry.origin.start, block.start(1) + entry.origin.end
        installed.add(entry.text, Origin(source, (), start, end))
    return installed
