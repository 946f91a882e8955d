"""Reads pip's requirements files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Node, Origin, Source
from prodgate.workspace.dependencies.requirement import ARCHIVES, PackageList
from prodgate.workspace.snapshot import Snapshot

_LINE = r"(?:\\\n|[^\n])++"
# A comment, or an option of one requirement, such as `--hash`.
_LINE_END = r"(?:^|\s)#|(?<=\s)--[a-z]"
_INCLUDE = r"(-r|--requirement|-c|--constraint)[ =]*+(\S+)"
_EDITABLE = r"(?:-e|--editable)[ =]*+(\S+)"
_LOCAL_PROJECT = r"(\.[\w./-]*|[\w-]+/[\w./-]*)(?:\[([^\]]*)\])?"
_EGG_NAME = r"[#&]egg=([^&\s]+)"
_OUT_OF_SIGHT = "what this names is not in the repository"


class LocalProject(NamedTuple):
    """A folder that is installed as a package, as `-e .[extra]` is."""

    folder: str  # from the working folder, and not from that of the file
    extras: tuple[str, ...]
    origin: Origin


class RequirementsFile(NamedTuple):
    """A requirements file together with those that it includes."""

    packages: PackageList
    projects: list[LocalProject]


class _Include(NamedTuple):
    """A file to read. One that `-c` names only limits versions, and installs nothing."""

    path: str
    is_constraints: bool


def read_requirements_file(snapshot: Snapshot, path: str) -> RequirementsFile:
    return snapshot.cached(("requirements file", path), lambda: _read(snapshot, path))


def _read(snapshot: Snapshot, first_path: str) -> RequirementsFile:
    result = RequirementsFile(PackageList(), [])
    constraints = RequirementsFile(PackageList(), [])
    pending = [_Include(first_path, is_constraints=False)]
    named_at = {pending[0]: Origin()}
    for path, is_constraints in pending:
        into = result
        if is_constraints:
            into = constraints
        text = None
        if snapshot.has(path):
            text = snapshot.peek(path)
        if text is None:
            into.packages.add_doubt(named_at[_Include(path, is_constraints)], _OUT_OF_SIGHT)
            continue
        source, folder = Source(path, text), posixpath.dirname(path)
        into.packages.files.append(Origin(source))
        for line in _lines(source):
            option = re.match(_INCLUDE, line.text)
            if option is None:
                _add_line(into, line)
                continue
            included = posixpath.normpath(posixpath.join(folder, option[2]))
            include = _Include(included, is_constraints or option[1] in ("-c", "--constraint"))
            if include not in named_at:
                named_at[include] = line.origin
                pending.append(include)
    result.packages.constraints += constraints.packages.requirements
    return result


def _lines(source: Source) -> Iterator[Node]:
    """Each line that says something, without its comment and its trailing options."""
    for match in re.finditer(_LINE, source.text):
        line = match[0].lstrip()
        start = match.end() - len(line)
        text = re.split(_LINE_END, line.replace("\\\n", "  "), maxsplit=1)[0].rstrip()
        if text:
            yield Node(text, Origin(source, (), start, start + len(text)))


def _add_line(into: RequirementsFile, line: Node) -> None:
    text = line.text
    editable = re.match(_EDITABLE, text)
    if editable:
        text = editable[1].strip("\"'")
    elif text.startswith("-"):
        return
    project = re.fullmatch(_LOCAL_PROJECT, text)
    egg_name = re.search(_EGG_NAME, text)
    if project and not text.endswith(ARCHIVES):
        extras = tuple(re.findall(r"[\w.-]+", project[2] or ""))
        into.projects.append(LocalProject(project[1], extras, line.origin))
    elif egg_name:
        into.packages.add(egg_name[1], line.origin)
    elif editable:
        into.packages.add_doubt(line.origin, _OUT_OF_SIGHT)
    else:
        into.packages.add(text, line.origin)
