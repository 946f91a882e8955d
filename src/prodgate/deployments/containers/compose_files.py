"""Puts the services of Compose files together from includes, overrides and `extends`."""

import posixpath
from collections.abc import Sequence
from functools import cached_property

from prodgate.deployments.facts import Obstacle
from prodgate.deployments.interpolation import Lookup, interpolate
from prodgate.deployments.process import Variable
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import EMPTY, Text
from prodgate.deployments.yaml_forms import tag_of
from prodgate.model import Node, is_production_name, words

BASE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")

ServiceId = tuple[str, str]  # its file and its name

_TEMPLATE_WORDS = frozenset({"base", "common", "defaults", "shared", "template"})
_MAX_EXTENDS = 20
_MAX_FILES = 100
# Keys whose lists are joined when two files define a service. Other lists replace.
_JOINED = ("env_file", "volumes", "secrets", "configs", "tmpfs", "profiles")
_ABSENT = Node(None)


class ComposeProject:
    """The services of several files, each laid over those before it."""

    def __init__(
        self, repository: RepositoryScan, paths: Sequence[str], folder: str | None = None
    ) -> None:
        self.repository = repository
        if folder is None:
            folder = posixpath.dirname(paths[0])
        self.folder = folder
        self.own_paths = paths
        self.services: dict[str, Node] = {}
        self.included: dict[str, Node] = {}  # by service: the entry of `include` that brings it
        self.folders: dict[str, str] = {}  # by file: where its relative paths start
        self._read(paths, folder, None)

    def folder_of(self, node: Node) -> str:
        path = node.origin.path
        return self.folders.get(path, posixpath.dirname(path))

    @cached_property
    def host_names(self) -> frozenset[str]:
        """The names by which the services reach one another."""
        names = set(self.services)
        for service in self.services.values():
            names.update(service.at(key).text for key in ("container_name", "hostname"))
        return frozenset(names - {""})

    def _read(self, paths: Sequence[str], folder: str, included_by: Node | None) -> None:
        if len(self.folders) > _MAX_FILES:
            return
        paths = [path for path in paths if path not in self.folders]
        self.folders |= dict.fromkeys(paths, folder)
        for path in paths:
            root = self.repository.read_yaml(path)
            if root is None:
                self.services.clear()
                return
            for entry in root.at("include").items:
                self._include(entry, folder)
            for name, node in root.at("services").table.items():
                if tag_of(node) == "!reset":
                    self.services.pop(name, None)
                    continue
                self.services[name] = self._extended(path, node, self.services.get(name, _ABSENT))
                if included_by:
                    self.included[name] = included_by

    def _include(self, entry: Node, folder: str) -> None:
        paths = [join_path(folder, node.text) for node in as_list(entry.get("path") or entry)]
        if not paths or not all(map(self.repository.snapshot.has, paths)):
            self.repository.cannot_follow(entry.origin, Obstacle.MISSING_FILE)
        elif entry.get("project_directory"):
            self._read(paths, join_path(folder, entry.at("project_directory").text), entry)
        else:
            self._read(paths, posixpath.dirname(paths[0]), entry)

    def _extended(self, path: str, service: Node, earlier: Node, depth: int = 0) -> Node:
        """A service over what it `extends`. It keeps that key only if the parent is not found."""
        extends = service.get("extends")
        if extends is None:
            return _merged(service, earlier)
        path, name = _parent_of(path, self.folder_of(extends), extends)
        root = self.repository.read_yaml(path, named_at=extends.origin)
        parent = root and root.get("services", name)
        if parent is None or depth > _MAX_EXTENDS:
            self.repository.cannot_follow(extends.origin, Obstacle.MISSING_PARENT)
            return _merged(service, earlier)
        own = {key: node for key, node in service.table.items() if key != "extends"}
        return _merged(Node(own, service.origin), self._extended(path, parent, earlier, depth + 1))


def parent_services(
    repository: RepositoryScan, paths: Sequence[str]
) -> tuple[set[ServiceId], set[ServiceId]]:
    """The services that other files extend, and the services that exist only to be extended."""
    extended, templates = set(), set()
    for path in paths:
        root = repository.read_yaml(path) or Node({})
        for service in root.at("services").table.values():
            if service.get("extends") is None:
                continue
            file, name = _parent_of(path, posixpath.dirname(path), service.at("extends"))
            file_name = posixpath.basename(file)
            if not _TEMPLATE_WORDS.isdisjoint(words(name)):
                templates.add((file, name))
            elif file != path and file_name in BASE_NAMES:
                extended.add((file, name))
            elif file != path and not is_production_name(file_name):
                templates.add((file, name))
    return extended, templates


def default_files(repository: RepositoryScan, folder: str) -> list[str]:
    """The file that Compose reads when it is given none, and the one that it lays over it."""
    bases = [posixpath.join(folder, name) for name in BASE_NAMES]
    overrides = [".override".join(posixpath.splitext(path)) for path in bases]
    found = list(filter(repository.snapshot.has, bases))[:1]
    if not found:
        return []
    return found + list(filter(repository.snapshot.is_exposed, overrides))[:1]


def is_overlay(services: dict[str, Node], base: dict[str, Node]) -> bool:
    """Whether a service relies on the base file for its build or its image."""
    for name in services.keys() & base.keys():
        own = services[name]
        if own.get("build"):
            continue
        if base[name].get("build") or not own.get("image"):
            return True
    return False


def _parent_of(path: str, folder: str, extends: Node) -> ServiceId:
    if extends.get("file"):
        path = join_path(folder, extends.at("file").text)
    return path, extends.text or extends.at("service").text


def _merged(node: Node, weaker: Node, key: str = "") -> Node:
    if tag_of(node) == "!override":
        weaker = _ABSENT
        if node.text:
            node = Node(node.text.removeprefix("!override").lstrip(), node.origin)
    if key in ("environment", "args"):
        node = Node(variable_nodes(node), node.origin)
    if key in _JOINED:
        return Node([*as_list(weaker), *as_list(node)], node.origin)
    if key == "depends_on" and node.items:
        node = Node({item.text: item for item in node.items}, node.origin)
    if key == "build" and node.text:
        node = Node({"context": node}, node.origin)
    if not isinstance(node.value, dict):
        return node
    table = dict(weaker.table)
    for name, child in node.table.items():
        table[name] = _merged(child, table.get(name, _ABSENT), name)
        if tag_of(child) == "!reset":
            del table[name]
    return Node(table, node.origin)


def as_list(node: Node) -> list[Node]:
    if node.text:
        return [node]
    return node.items


def variable_nodes(block: Node) -> dict[str, Node]:
    """A map, or a list of `NAME=value` and `NAME`."""
    entries = dict(block.table)
    for item in block.items:
        name, value = Text.of_node(item).partition("=")
        origin = Variable.assigned(name, value or EMPTY).origin
        if item.text:
            entries[name.value] = Node(value and value.value, origin)
    return entries


def filled_variables(block: Node, lookup: Lookup) -> dict[str, Variable | None]:
    """The variables of an `environment` or `args`. None is a bare name that the shell lacks."""
    variables: dict[str, Variable | None] = {}
    for name, node in variable_nodes(block).items():
        text = lookup(name)
        if node.value is not None:
            text = interpolate(Text.of_node(node), lookup)
        variables[name] = None
        if text is not None:
            variables[name] = Variable(text, node.origin)
    return variables
