"""Finds the runs of Compose services."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.containers.compose_files import (
    ServiceId,
    as_list,
    base_file,
    is_overlay,
    override_files,
    parent_services,
    read_services,
    variable_nodes,
)
from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.image import Build
from prodgate.deployments.containers.images import Images, image_name
from prodgate.deployments.filesystem import Content, Mount
from prodgate.deployments.interpolation import interpolate, split_words
from prodgate.deployments.machine import Machine
from prodgate.deployments.process import Job, Process, Variable
from prodgate.deployments.repository import join_path
from prodgate.deployments.text import Text
from prodgate.model import NO_DOUBTS, Node, Run, Unknown, is_development_name, is_production_name
from prodgate.workspace.env_files import Dialect

_HOST_ROOT = "/host"


def compose_runs(images: Images, paths: Sequence[str]) -> list[Run]:
    repository = images.repository
    services: list[Service] = []
    overlaid: set[ServiceId] = set()
    for path in paths:
        base = base_file(repository, posixpath.dirname(path))
        if base and path in override_files(repository, base):
            continue
        files = [path, *override_files(repository, path)]
        own = read_services(repository, files)
        if base and base != path and is_overlay(own, read_services(repository, [base])):
            merged = read_services(repository, [base, path])
            own = {name: merged[name] for name in own}
            overlaid.update((base, name) for name in own)
        for name, node in own.items():
            services.append(Service(images, path, name, node, _server(images, path, node)))
    for service in services:
        service.register_image()
    extended, templates = parent_services(repository, paths)
    overlaid |= extended
    not_started = templates | images.started_services
    runs = []
    for service in services:
        if (service.path, service.name) in not_started:
            continue
        container = service.container()
        if (service.path, service.name) in overlaid:
            why = "another file adds to this service, which may never start by itself"
            container.doubt(service.node.origin, why, Unknown.VARIABLES)
        runs += service.start(container)
    return runs


def _server(images: Images, path: str, service: Node) -> Process:
    """The shell in which someone starts a Compose file. Any variable may be set there."""
    machine = Machine(images.repository)
    machine.files.mounts.append(Mount("", _HOST_ROOT, lambda path: True))
    machine.doubt(service.origin, "the shell that starts it is out of sight", Unknown.VARIABLES)
    return Process(machine, images.shell, Job(path), _HOST_ROOT)


class Service:
    """One service, with the shell that starts it."""

    def __init__(self, images: Images, path: str, name: str, node: Node, host: Process) -> None:
        self.images = images
        self.path = path
        self.name = name
        self.node = node
        self.host = host.subshell()
        self.root = host.machine.files.mounts[0]

    def register_image(self) -> None:
        build = self._build()
        name = image_name(self._text(self.node.at("image")).value)
        if build and name:
            self.images.builds.setdefault(name, build)

    def start(self, container: Container) -> list[Run]:
        build = self._build()
        if build:
            return self.images.start_built(container, build)
        return self.images.start_named(container, self._text(self.node.at("image")), self.path)

    def container(self) -> Container:
        node = self.node
        names = [self.path, self.name, *(item.text for item in node.at("profiles").items)]
        production = any(map(is_production_name, names))
        if is_development_name(self.name) or is_development_name(posixpath.basename(self.path)):
            production = False
        named_at = node.get("command") or node.get("entrypoint") or node
        container = Container(
            Job(f"{self.path}:{self.name}", production=production), named_at.origin
        )
        container.entrypoint = self._words(node.at("entrypoint"))
        container.command = self._words(node.at("command"))
        if node.get("working_dir"):
            container.directory = self._text(node.at("working_dir"))
        for key in ("extends", "volumes_from"):
            if node.get(key):
                container.doubt(node.at(key).origin, f"`{key}` may add settings", Unknown.VARIABLES)
        self._add_env_files(container)
        container.variables.update(self._environment())
        self._add_volumes(container)
        return container

    def _add_env_files(self, container: Container) -> None:
        for entry in as_list(self.node.at("env_file")):
            host = self._host_beside(entry)
            host.doubts = NO_DOUBTS
            path = self._text(entry.get("path") or entry)
            container.variables |= load_env_file(host, path, Dialect.COMPOSE)
            container.doubts |= host.doubts

    def _environment(self) -> Iterator[tuple[str, Variable]]:
        for name, node in variable_nodes(self.node.at("environment")).items():
            text = self._variable(name)
            if node.value is not None:
                text = interpolate(Text.of_node(node), self._variable)
            # A value is missing if the shell lacks the variable that it is taken from.
            if text is not None and (text.value or not node.text):
                yield name, Variable(text, node.origin)

    def _add_volumes(self, container: Container) -> None:
        for volume in self.node.at("volumes").items:
            source, _, target = self._text(volume).value.partition(":")
            if volume.table:
                source = self._text(volume.at("source")).value
                target = self._text(volume.at("target")).value
            target = target.partition(":")[0]
            if re.match(r"[\w-]+$", source):
                container.unseen_folders[target] = volume.origin
            elif target:
                container.bind(self._host_beside(volume), source, target, volume.origin)
        for entry in [*self.node.at("secrets").items, *self.node.at("configs").items]:
            container.doubt(entry.origin, "this file may hold settings", Unknown.VARIABLES)
            if entry.at("target").text.startswith("/"):
                container.written[entry.at("target").text] = Content(entry.origin)

    def _build(self) -> Build | None:
        node = self.node.at("build")
        if node.value is None or node.get("dockerfile_inline"):
            return None
        context = node.at("context")
        if node.text:
            context = node
        folder = join_path(self._folder_of(context), self._text(context).value)
        dockerfile = join_path(folder, self._text(node.at("dockerfile")).value or "Dockerfile")
        arguments = {}
        for name, value in variable_nodes(node.at("args")).items():
            if value.value is not None:
                arguments[name] = interpolate(Text.of_node(value), self._variable)
        return Build(dockerfile, folder, self._text(node.at("target")).value.lower(), arguments)

    def _folder_of(self, node: Node) -> str:
        """Relative paths start beside the file that holds them."""
        return posixpath.dirname(node.origin.path or self.path)

    def _host_beside(self, node: Node) -> Process:
        host = self.host.subshell()
        folder = posixpath.relpath(self._folder_of(node) or ".", self.root.source or ".")
        host.directory = join_path(self.root.target, folder)
        return host

    def _variable(self, name: str) -> Text | None:
        if name in self.host.variables or self.host.is_complete:
            return self.host.get(name)
        return Text.declared(name)

    def _text(self, node: Node) -> Text:
        """A path or a command. There, a default is taken, as nothing else is known."""
        text = Text.of_node(node)

        def lookup(name: str) -> Text | None:
            if name == "PWD":
                return Text.plain(".")
            if name not in self.host.variables and re.search(rf"\{{{name}:?-", text.value):
                return None
            return self._variable(name)

        return interpolate(text, lookup)

    def _words(self, node: Node) -> list[Text] | None:
        if node.value is None:
            return None
        if node.text:
            return split_words(self._text(node))
        return [self._text(item) for item in node.items]
