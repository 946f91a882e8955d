"""Which of a tool's packages a project installs, and in which versions."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.model import Node, is_development_name, words
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
_LOCKED = r'(?m)^name = "({0}[\w.-]*)"\s+version = "([^"]+)"|"({0}[\w.-]*)": \{{[^{{}}]*"version": "==([^"]+)"'
_WORKSPACE_LOCK = r"\[manifest\]\s+members"
_REQUIREMENT = (
    r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[([^\]]*)\])?[\s(]*((?:[<>=!~]=*\s*[\w.*+!-]+[\s,]*)*)"
)
_INCLUDE = r"(?m)^\s*(-r|--requirement|-c|--constraint)[ =]*([^\s#]+)"
_SIDE_WORDS = ("docs", "lint", "optional")


class Requirement(NamedTuple):
    """An `optional` one belongs to an extra, to a group, or to a file for developers."""

    name: str
    extras: tuple[str, ...] = ()
    specifier: str = ""
    optional: bool = False

    @property
    def exact(self) -> str | None:
        match = re.search(r"(?:^|,)===?(\d[\w.+!-]*)(?:,|$)", self.specifier)
        return match[1] if match else None


class Packages(NamedTuple):
    """Exact versions (None where unpinned) by normalised name, and what asks for the packages."""

    versions: dict[str, str | None]
    requirements: list[Requirement]


class _Folder(NamedTuple):
    requirements: list[Requirement]
    constraints: list[Requirement]
    locked: dict[str, str]


def normalised(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package.strip()).lower()


def dependency_format(path: str) -> Format | None:
    """How to read a dependency file; None for any other."""
    folder, _, name = path.rpartition("/")
    if name.endswith((".txt", ".in")) and (
        name.startswith("requirements") or folder.endswith("requirements")
    ):
        return Format.TEXT
    return (
        Format.LOCK
        if name in _LOCKS
        else Format.TOML
        if name in ("pyproject.toml", "Pipfile")
        else None
    )


def packages(snapshot: Snapshot, root: str, family: str) -> Packages:
    """The packages whose names start with `family`, from the nearest folder that lists any.

    What a folder further up leaves optional is not this project's. A lock file there, as in a
    workspace, still supplies the versions that the project leaves open.
    """
    versions: dict[str, str | None] = {}
    requirements: list[Requirement] = []
    for folder in ancestors(root):
        listed, constraints, locked = _in_folder(snapshot, folder, family)
        if not versions:
            requirements = [one for one in listed if folder == root or not one.optional]
            exact = _exact_pins([*constraints, *listed]) | locked
            versions = {one.name: exact.get(one.name) for one in listed}
        versions |= {
            name: version
            for name, version in locked.items()
            if name in versions and not versions[name]
        }
    return Packages(versions, requirements)


def _exact_pins(requirements: list[Requirement]) -> dict[str, str | None]:
    """Required pins outrank optional ones. Two that differ, as under environment markers, settle nothing."""
    found: dict[tuple[bool, str], set[str]] = {}
    for one in requirements:
        if one.exact:
            found.setdefault((not one.optional, one.name), set()).add(one.exact)
    return {
        name: min(pins) if len(pins) == 1 else None for (_, name), pins in sorted(found.items())
    }


@lru_cache(maxsize=64)
def _in_folder(snapshot: Snapshot, folder: str, family: str) -> _Folder:
    found, is_workspace = _Folder([], [], {}), False
    for name in sorted(filter(dependency_format, snapshot.names(folder))):
        path = posixpath.join(folder, name)
        if name in _LOCKS:
            text = snapshot.peek(path) or ""
            is_workspace |= bool(re.search(_WORKSPACE_LOCK, text))
            found.locked.update(_locked(text, family))
        elif name.startswith("requirements"):
            _add_requirements_file(found, snapshot, path, family)
        elif family in (snapshot.peek(path) or "").lower() and (
            root := snapshot.document(path, Format.TOML).root
        ):
            for line, optional in _project_lines(root):
                found.requirements.extend(_parsed(line, family, optional))
    # A lock file also holds what only an extra, a group or another member of the workspace needs.
    maybe = is_workspace or any(one.optional for one in found.requirements)
    found.requirements.extend(Requirement(name, optional=maybe) for name in found.locked)
    return found


def _locked(text: str, family: str) -> Iterator[tuple[str, str]]:
    for match in re.finditer(_LOCKED.format(family), text):
        package, version = filter(None, match.groups())
        yield normalised(package), version


def _parsed(line: str, family: str, optional: bool) -> Iterator[Requirement]:
    if (match := re.match(_REQUIREMENT, line)) and (name := normalised(match[1])).startswith(
        family
    ):
        extras = tuple(map(normalised, re.findall(r"[\w.-]+", match[2] or "")))
        yield Requirement(name, extras, re.sub(r"\s", "", match[3]), optional)


def _add_requirements_file(found: _Folder, snapshot: Snapshot, first: str, family: str) -> None:
    """Add a file's requirements, and those of the files that it includes with `-r` or `-c`."""
    name = posixpath.basename(first)
    optional = is_development_name(name) or any(word in _SIDE_WORDS for word in words(name))
    pending, seen = [(first, found.requirements)], {first}
    for path, into in pending:
        text = snapshot.peek(path) or ""
        into.extend(one for line in text.splitlines() for one in _parsed(line, family, optional))
        for option, included in re.findall(_INCLUDE, text):
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), included))
            if other not in seen and snapshot.has(other):
                seen.add(other)
                pending.append(
                    (other, found.constraints if option.lstrip("-").startswith("c") else into)
                )


def _project_lines(root: Node) -> Iterator[tuple[str, bool]]:
    """The requirements of a pyproject.toml or a Pipfile, and whether each is optional."""
    poetry = root.at("tool", "poetry")
    yield from ((item.text, False) for item in root.at("project", "dependencies").items)
    for groups in (root.at("project", "optional-dependencies"), root.at("dependency-groups")):
        yield from ((item.text, True) for group in groups.table.values() for item in group.items)
    for table in (poetry.at("dependencies"), root.at("packages")):
        yield from _table_lines(table.table, optional=False)
    for table in (
        root.at("dev-packages"),
        *(group.at("dependencies") for group in poetry.at("group").table.values()),
    ):
        yield from _table_lines(table.table, optional=True)


def _table_lines(table: Mapping[str, Node], optional: bool) -> Iterator[tuple[str, bool]]:
    for name, spec in table.items():
        extras, version = (
            ",".join(item.text for item in spec.at("extras").items),
            spec.text or spec.at("version").text,
        )
        line = f"{name}[{extras}]{'==' if version[:1].isdigit() else ''}{version}"
        yield line, optional or spec.at("optional").value is True
