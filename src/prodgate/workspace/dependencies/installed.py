"""The packages that a run installs before it starts."""

import re

from prodgate.documents import Format, parse_text
from prodgate.model import Install, Origin, Run, Selection, Source, Unknown
from prodgate.workspace.dependencies.projects import installed_project
from prodgate.workspace.dependencies.requirement import PackageList
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import join_path

_SCRIPT_BLOCK = r"# /// script\n((?:#(?: .*)?\n)*?)# ///(?:\n|$)"


def installed_by(snapshot: Snapshot, run: Run) -> PackageList:
    installed = PackageList(doubt=run.doubts.about(Unknown.PACKAGES))
    for install in run.installs:
        installed.extend(_of_command(snapshot, install))
    return installed


def _of_command(snapshot: Snapshot, install: Install) -> PackageList:
    installed = PackageList()
    for requirement in install.requirements:
        installed.add(requirement.text, requirement.origin)
    projects = [(folder, install.selection, install.origin) for folder in install.projects]
    for path in install.files:
        file = read_requirements_file(snapshot, path)
        installed.extend(file.packages)
        for folder, extras, origin in file.projects:
            selection = Selection(install.selection.manager, extras)
            projects.append((join_path(install.directory, folder), selection, origin))
    if install.script:
        installed.extend(script_packages(snapshot, install.script) or PackageList())
    if install.no_dependencies:
        installed.requirements = [each._replace(is_alone=True) for each in installed.requirements]
        return installed
    for folder, selection, origin in projects:
        installed.extend(installed_project(snapshot, folder, selection, origin))
    return installed


def script_packages(snapshot: Snapshot, path: str) -> PackageList | None:
    """The dependencies in a script's own block, which PEP 723 defines. None if it has no block."""
    source = Source(path, snapshot.peek(path) or "")
    position = f"\n{source.text}".find("\n# /// script\n")
    block = re.compile(_SCRIPT_BLOCK).match(source.text, max(position, 0))
    if block is None:
        return None
    installed = PackageList(files=[Origin(source)])
    # A space in the place of each `#` keeps every value at its offset.
    metadata = parse_text(Source(path, re.sub(r"(?m)^#", " ", block[1])), Format.TOML).root
    if metadata is None:
        installed.add_doubt(Origin(source, (), *block.span()), "this block could not be parsed")
        return installed
    for entry in metadata.at("dependencies").items:
        start, end = block.start(1) + entry.origin.start, block.start(1) + entry.origin.end
        installed.add(entry.text, Origin(source, (), start, end))
    return installed
