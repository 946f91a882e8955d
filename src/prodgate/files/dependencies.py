"""Which of a tool's packages a project installs, and in which versions."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.files.repository import Repository, ancestors
from prodgate.model import Node

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
_LOCKED = r'(?m)^name = "({0}[\w.-]*)"\s+version = "([^"]+)"|"({0}[\w.-]*)": \{{[^{{}}]*"version": "==([^"]+)"'
_REQUIREMENT = re.compile(
    r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[([^\]]*)\])?\s*(?:\(?===?\s*(\d[\w.+!-]*)\s*\)?\s*(?:[;#\\]|--|$))?"
)


class Packages(NamedTuple):
    """Exact versions (None where unpinned) by normalised name, and the extras of the main package."""

    versions: dict[str, str | None]
    extras: set[str]


def normalised(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def is_dependency_file(name: str) -> bool:
    return name in (*_LOCKS, "pyproject.toml", "Pipfile") or (
        name.startswith("requirements") and name.endswith((".txt", ".in"))
    )


def packages(repository: Repository, root: str, family: str) -> Packages:
    """The packages whose names start with `family`, from the nearest folder that lists any.

    A lock file further up, as in a workspace, supplies the versions that this folder leaves open.
    """
    found = Packages({}, set())
    for folder in ancestors(root):
        listed, locked = _in_folder(repository, folder, family)
        if not found.versions:
            found = Packages(listed.versions | locked, listed.extras)
        else:
            found.versions.update({n: locked[n] for n, v in found.versions.items() if not v and n in locked})
    return found


@lru_cache(maxsize=64)
def _in_folder(repository: Repository, folder: str, family: str) -> tuple[Packages, dict[str, str]]:
    listed, locked = Packages({}, set()), dict[str, str]()
    for name in sorted(filter(is_dependency_file, repository.names(folder))):
        path = posixpath.join(folder, name)
        if name in _LOCKS:
            for match in re.finditer(_LOCKED.format(family), repository.peek(path) or ""):
                package, version = filter(None, match.groups())
                locked[normalised(package)] = version
            continue
        for requirement in filter(None, map(_REQUIREMENT.match, _requirements(repository, path, family))):
            package = normalised(requirement[1])
            if package.startswith(family):
                listed.versions[package] = listed.versions.get(package) or requirement[3]
                listed.extras.update(re.findall(r"[\w-]+", requirement[2] or "") if package == family else ())
    return listed, locked


def _requirements(repository: Repository, path: str, family: str) -> Iterator[str]:
    text = repository.peek(path) or ""
    if path.endswith((".txt", ".in")):
        yield from text.splitlines()
        for included in re.findall(r"(?m)^(?:-r|--requirement)[ =]*(\S+)", text):
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), included))
            yield from (repository.peek(other) or "").splitlines() if repository.has(other) else ()
    elif family in text.lower() and (root := repository.document(path, Format.TOML).root):
        yield from _project_requirements(root)


def _project_requirements(root: Node) -> Iterator[str]:
    groups = [*root.at("project", "optional-dependencies").table.values(), *root.at("dependency-groups").table.values()]
    for group in [root.at("project", "dependencies"), *groups]:
        yield from (item.text for item in group.items)
    for name, spec in {**root.at("tool", "poetry", "dependencies").table, **root.at("packages").table}.items():
        extras = ",".join(item.text for item in spec.at("extras").items)
        yield f"{name}[{extras}]=={(spec.text or spec.at('version').text).removeprefix('==')}"
