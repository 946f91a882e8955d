"""Puts the services of Compose files together from overrides and `extends`."""

import posixpath
from collections.abc import Sequence

from prodgate.deployments.facts import Obstacle
from prodgate.deployments.process import Variable
from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.deployments.text import EMPTY, Text
from prodgate.model import Node, is_production_name, words

BASE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")

ServiceId = tuple[str, str]  # its file and its name

_TEMPLATE_WORDS = frozenset({"base", "common", "defaults", "shared", "template"})
_MAX_EXTENDS = 20
# Keys whose lists are joined when two files define a service. Other lists replace.
_JOINED = ("env_file", "volumes", "secrets", "configs")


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
            file, name = _parent_of(path, service.at("extends"))
            file_name = posixpath.basename(file)
            if not _TEMPLATE_WORDS.isdisjoint(words(name)):
                templates.add((file, name))
            elif file != path and file_name in BASE_NAMES:
                extended.add((file, name))
            elif file != path and not is_production_name(file_name):
                templates.add((file, name))
    return extended, templates


def base_file(repository: RepositoryScan, folder: str) -> str | None:
    """The file that Compose reads when it is given none."""
    for name in BASE_NAMES:
        path = posixpath.join(folder, name)
        if repository.snapshot.has(path):
            return path
    return None


def override_files(repository: RepositoryScan, path: str) -> list[str]:
    """The file that Compose lays over this one by itself, if there is one."""
    if posixpath.basename(path) not in BASE_NAMES:
        return []
    stem = posixpath.splitext(path)[0]
    paths = [f"{stem}.override.yaml", f"{stem}.override.yml"]
    return [each for each in paths if repository.snapshot.is_exposed(each)][:1]


def read_services(repository: RepositoryScan, paths: Sequence[str]) -> dict[str, Node]:
    """The services of several files, each laid over those before it."""
    services: dict[str, Node] = {}
    for path in paths:
        root = repository.read_yaml(path)
        if root is None:
            return {}
        for name, node in root.at("services").table.items():
            services[name] = _merged(_extended(repository, path, node, 0), services.get(name))
    return services


def is_overlay(services: dict[str, Node], base: dict[str, Node]) -> bool:
    """Whether a service relies on the base file for its build or its image."""
    for name in services.keys() & base.keys():
        own = services[name]
        if own.get("build"):
            continue
        if base[name].get("build") or not own.get("image"):
            return True
    return False


def _extended(repository: RepositoryScan, path: str, service: Node, depth: int) -> Node:
    """A service with what it `extends`. It keeps that key only if the parent cannot be found."""
    extends = service.get("extends")
    if extends is None:
        return service
    path, name = _parent_of(path, extends)
    root = repository.read_yaml(path, named_at=extends.origin)
    parent = root and root.get("services", name)
    if parent is None or depth > _MAX_EXTENDS:
        repository.cannot_follow(extends.origin, Obstacle.MISSING_PARENT)
        return service
    own = {key: node for key, node in service.table.items() if key != "extends"}
    return _merged(Node(own, service.origin), _extended(repository, path, parent, depth + 1))


def _parent_of(path: str, extends: Node) -> ServiceId:
    if extends.get("file"):
        path = join_path(posixpath.dirname(path), extends.at("file").text)
    return path, extends.text or extends.at("service").text


def _merged(service: Node, weaker: Node | None) -> Node:
    if weaker is None:
        return service
    table = {**weaker.table, **service.merged_over(weaker).table}
    for key in _JOINED:
        table[key] = Node([*as_list(weaker.at(key)), *as_list(service.at(key))], service.origin)
    entries = variable_nodes(weaker.at("environment")) | variable_nodes(service.at("environment"))
    table["environment"] = Node(entries, service.origin)
    return Node(table, service.origin)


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
        entries[name.value] = Node(value and value.value, origin)
    return entries
