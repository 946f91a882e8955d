"""Reads lock files: the version of each package, and the packages that it brings.

A lock file may hold megabytes, nearly all of them the addresses of files. So it is searched for the
versions, and is parsed only on demand and without those addresses.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Node, Origin, Source
from prodgate.workspace.dependencies.requirement import (
    Graph,
    Requirement,
    normalised,
    package_keys,
    read_requirement,
)
from prodgate.workspace.snapshot import Snapshot

_TOML_ENTRY = r'\nname = "([\w.-]+)"\s+version = "([^"\n]+)"'
_JSON_ENTRY = r'"([\w.-]+)": \{[^{}]*"version": "==([^"\n]+)"'
_WORKSPACE_MANIFEST = r"\[manifest\]\s+members"
_ADDRESSES = r"(?m)^(?:(?:wheels|files) = \[\n(?:[ \t].*\n)*+\]|sdist = \{.*)"
_EXTRA_MARKER = r"""extra == ["']([\w.-]+)"""


class LockFile(NamedTuple):
    """The packages of a lock file. That of a workspace holds those of all its members."""

    packages: dict[str, Requirement]
    is_workspace: bool


def read_lock_file(snapshot: Snapshot, path: str) -> LockFile:
    return snapshot.cached(("lock file", path), lambda: _read(snapshot, path))


def _read(snapshot: Snapshot, path: str) -> LockFile:
    source = Source(path, snapshot.peek(path) or "")
    pattern = _TOML_ENTRY
    if path.endswith("Pipfile.lock"):
        pattern = _JSON_ENTRY
    packages = {}
    for match in re.finditer(pattern, source.text):
        name = normalised(match[1])
        origin = Origin(source, (), *match.span(1))
        packages[name] = Requirement(name, f"{name}=={match[2]}", origin)
    return LockFile(packages, bool(re.search(_WORKSPACE_MANIFEST, source.text)))


def read_graph(snapshot: Snapshot, path: str) -> Graph:
    """What the packages bring. The groups of a project in a uv.lock are named `name:group`."""
    return snapshot.cached(("lock graph", path), lambda: _graph(path, snapshot.peek(path) or ""))


def _graph(path: str, text: str) -> Graph:
    import tomllib

    try:
        if path.endswith("Pipfile.lock"):
            return _graph_of_pipenv(Node.from_data(json.loads(text), Origin()))
        root = Node.from_data(tomllib.loads(re.sub(_ADDRESSES, "", text)), Origin())
    except (ValueError, RecursionError):
        return {}
    edges = _edges
    if path.endswith("poetry.lock"):
        edges = _edges_of_poetry
    graph: dict[str, list[str]] = {}
    # The root of a workspace may have groups, and be no package.
    for group, entries in root.at("manifest", "dependency-groups").table.items():
        graph[f":{group}"] = _keys(entries)
    # A package has one entry for each of its versions.
    for package in root.at("package").items:
        for key, brought in edges(normalised(package.at("name").text), package):
            graph.setdefault(key, []).extend(brought)
    return graph


def _edges(name: str, package: Node) -> Iterator[tuple[str, list[str]]]:
    """For uv and PDM. The latter has one more entry for each set of extras."""
    extras = [extra.text for extra in package.at("extras").items]
    for key in package_keys(name, extras)[bool(extras) :]:
        yield key, _keys(package.at("dependencies"))
    for extra, entries in package.at("optional-dependencies").table.items():
        yield f"{name}[{extra}]", _keys(entries)
    for group, entries in package.at("dev-dependencies").table.items():
        yield f"{name}:{group}", _keys(entries)


def _keys(entries: Node) -> list[str]:
    keys = []
    for entry in entries.items:
        requirement = read_requirement(entry.text, entry.origin)
        if requirement:
            keys += requirement.keys
        else:
            extras = [extra.text for extra in entry.at("extra").items]
            keys += package_keys(entry.at("name").text, extras)
    return keys


def _edges_of_poetry(name: str, package: Node) -> Iterator[tuple[str, list[str]]]:
    for key in package_keys(name, package.at("extras").table):
        yield key, []
    for other, entries in package.at("dependencies").table.items():
        for entry in entries.items or [entries]:
            brought = package_keys(other, [extra.text for extra in entry.at("extras").items])
            extras = re.findall(_EXTRA_MARKER, entry.at("markers").text)
            for key in package_keys(name, extras)[bool(extras) :]:
                yield key, brought


def _graph_of_pipenv(root: Node) -> Graph:
    """Pipenv only lists the packages of each section. So each brings the rest of its section."""
    sections = {name: set(map(normalised, table.table)) for name, table in root.table.items()}
    graph: dict[str, list[str]] = {}
    for table in root.table.values():
        for name, entry in table.table.items():
            holders = [each for each in sections if normalised(name) in sections[each]]
            if "default" in holders:
                holders = ["default"]
            # What a package of several sections brings is in each of them.
            shared = f":{','.join(holders)}"
            if shared not in graph:
                graph[shared] = sorted(set.intersection(*(sections[each] for each in holders)))
            for key in package_keys(name, [extra.text for extra in entry.at("extras").items]):
                graph[key] = [shared]
    return graph
