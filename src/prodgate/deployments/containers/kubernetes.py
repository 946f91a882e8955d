"""Finds the runs of Kubernetes workloads."""

import base64
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.images import Images, image_name
from prodgate.deployments.containers.kustomize import Kustomizations
from prodgate.deployments.filesystem import Content
from prodgate.deployments.process import Job, Variable
from prodgate.deployments.text import COMPUTED, Text
from prodgate.documents import Format
from prodgate.model import Node, Run, Unknown, is_development_name

# Where each kind of workload has the specification of its pod.
_POD_PATHS = {
    "Pod": (),
    "Job": ("spec", "template"),
    "Deployment": ("spec", "template"),
    "StatefulSet": ("spec", "template"),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
}
# What `envsubst`, a template engine or SOPS fills in before the file is applied.
_FILLED_LATER = r"\$\{\w+[^}]{0,200}\}|^\$[A-Z_]+$|\{\{.{0,200}?\}\}|^ENC\[.*"
_SECRET_INJECTORS = r"vault|secret|doppler|infisical|1password"


class Manifests:
    """The Kubernetes objects of a repository."""

    def __init__(self, images: Images) -> None:
        self.images = images
        self.repository = images.repository
        self.kustomizations = Kustomizations(images.repository)

    def runs(self) -> Iterator[Run]:
        for path in self.repository.deployment_files["kubernetes"]:
            for workload in self._objects(path):
                if workload.at("kind").text in _POD_PATHS:
                    yield from self._workload_runs(path, workload)

    def _objects(self, path: str) -> Iterator[Node]:
        document = self.repository.read_deployment(path, Format.YAML_STREAM)
        if document:
            for root in document.roots:
                yield from root.at("items").items or [root]

    def _workload_runs(self, path: str, workload: Node) -> Iterator[Run]:
        kind = workload.at("kind").text
        name = workload.at("metadata", "name").text or workload.at("metadata", "generateName").text
        namespace = workload.at("metadata", "namespace").text
        names = (path, name, self.kustomizations.namespace_of(path) or namespace)
        production = not any(map(is_development_name, names))
        job = Job(f"{path}:{name}", production=production, scheduled=kind == "CronJob")
        pod = workload.at(*_POD_PATHS[kind])
        spec = pod.at("spec")
        for node in [*spec.at("initContainers").items, *spec.at("containers").items]:
            # Without an image, it is a patch of another object.
            if node.get("image") is None:
                continue
            container = self.container(path, job, pod, node, namespace)
            reference = _text(node.at("image"))
            build = None
            if not container.has_command and image_name(reference.value) not in self.images.builds:
                build = self.images.likely_build(reference, path, is_job=kind.endswith("Job"))
            if build:
                yield from self.images.start_built(container, build)
            else:
                yield from self.images.start_named(container, reference, path)

    def container(self, path: str, job: Job, pod: Node, node: Node, namespace: str) -> Container:
        named_at = node.get("command") or node.get("args") or node.at("image")
        container = Container(job, named_at.origin)
        for source in node.at("envFrom").items:
            self._add_all(container, source, path, namespace)
        for entry in node.at("env").items:
            name = entry.at("name")
            value = self._value(container, entry, path, namespace)
            container.variables[name.text] = value or _variable(name, Text.plain(""))
        if node.get("command"):
            container.entrypoint = [_expanded(container, item) for item in node.at("command").items]
        container.command = [_expanded(container, item) for item in node.at("args").items]
        if node.get("workingDir"):
            container.directory = _text(node.at("workingDir"))
        volumes = {each.at("name").text: each for each in pod.at("spec", "volumes").items}
        for mount in node.at("volumeMounts").items:
            volume = volumes.get(mount.at("name").text, Node({}))
            self._mount(container, mount, volume, path, namespace)
        if pod.get("spec", "serviceAccountName"):
            # The cluster may have bound that account to an identity in its cloud.
            container.identities = ("aws", "azure", "gcp")
        for key, annotation in pod.at("metadata", "annotations").table.items():
            if re.search(_SECRET_INJECTORS, key):
                why = "this annotation may inject secrets"
                container.doubt(annotation.origin, why, Unknown.VARIABLES)
        self._allow_for_patches(container, path)
        return container

    def _allow_for_patches(self, container: Container, path: str) -> None:
        for origin, patched_words in self.kustomizations.patches_of(path):
            container.doubt(origin, "Kustomize may change the job here", Unknown.VARIABLES)
            for name in container.variables.keys() & patched_words:
                container.variables[name] = container.variables[name]._replace(text=COMPUTED)

    def _value(
        self, container: Container, entry: Node, path: str, namespace: str
    ) -> Variable | None:
        name = entry.at("name")
        if entry.get("value"):
            return _variable(name, _expanded(container, entry.at("value")))
        if not entry.get("valueFrom"):
            return None
        secret = entry.get("valueFrom", "secretKeyRef")
        reference = secret or entry.at("valueFrom", "configMapKeyRef")
        holder, key = reference.at("name").text, reference.at("key").text
        kind = "ConfigMap"
        if secret:
            kind = "Secret"
        data = self._data(kind, holder, path, namespace) or {}
        if key in data and data[key].text.is_known:
            origin = data[key].origin
            # The key is the variable's name only if the two happen to be the same.
            return Variable(data[key].text, origin._replace(name_start=0, name_end=0))
        if secret:
            return _variable(name, Text.declared(f"{holder}/{key}"))
        return _variable(name, Text.declared())

    def _add_all(self, container: Container, source: Node, path: str, namespace: str) -> None:
        kind, reference = "ConfigMap", source.get("configMapRef")
        if reference is None:
            kind, reference = "Secret", source.at("secretRef")
        data = self._data(kind, reference.at("name").text, path, namespace)
        if data is None:
            why = f"the keys of this {kind} are out of sight"
            container.doubt(source.origin, why, Unknown.VARIABLES)
            return
        for key, variable in data.items():
            container.variables[source.at("prefix").text + key] = variable

    def _mount(
        self, container: Container, mount: Node, volume: Node, path: str, namespace: str
    ) -> None:
        target = posixpath.normpath(mount.at("mountPath").text)
        if volume.get("configMap"):
            source = volume.at("configMap")
            data = self._data("ConfigMap", source.at("name").text, path, namespace)
        elif volume.get("secret"):
            source = volume.at("secret")
            data = self._data("Secret", source.at("secretName").text, path, namespace)
        else:
            container.unseen_folders[target] = mount.origin
            if volume.get("projected") or volume.get("csi"):
                container.doubt(volume.origin, "this volume may hold settings", Unknown.VARIABLES)
            return
        if data is None:
            container.doubt(volume.origin, "this volume may hold settings", Unknown.VARIABLES)
            if mount.get("subPath"):
                container.written[target] = Content(mount.origin)
            return
        names = {item.at("key").text: item.at("path").text for item in source.at("items").items}
        for key, variable in data.items():
            name = names.get(key, key)
            content = Content(variable.origin, variable.text)
            if mount.at("subPath").text == name:
                container.written[target] = content
            elif not mount.get("subPath") and (key in names or not names):
                container.written[posixpath.join(target, name)] = content

    def _data(self, kind: str, name: str, near: str, namespace: str) -> dict[str, Variable] | None:
        """The entries of a ConfigMap or Secret. None unless exactly one in sight is meant."""
        by_closeness: dict[int, list[Node]] = {}
        for path, node in self._holders.get((kind, name), {}).get(_top_folder(near), []):
            own_namespace = node.at("metadata", "namespace").text
            if not (namespace and own_namespace) or namespace == own_namespace:
                closeness = len(posixpath.commonpath([path, near]))
                by_closeness.setdefault(closeness, []).append(node)
        if not by_closeness or len(by_closeness[max(by_closeness)]) > 1:
            return None
        (holder,) = by_closeness[max(by_closeness)]
        data = {}
        for key, node in holder.at("data").table.items():
            text = _text(node)
            if kind == "Secret":
                text = _decoded(text).placed_at(node.origin)
            data[key] = Variable(text, node.origin)
        for key, node in holder.at("stringData").table.items():
            data[key] = Variable(_text(node), node.origin)
        return data

    @cached_property
    def _holders(self) -> dict[tuple[str, str], dict[str, list[tuple[str, Node]]]]:
        """The ConfigMaps and Secrets, by kind and name, and then by their top folder."""
        holders: dict[tuple[str, str], dict[str, list[tuple[str, Node]]]] = {}
        for path in self.repository.deployment_files["kubernetes data"]:
            if not self.repository.snapshot.is_exposed(path):
                continue
            for node in self._objects(path):
                key = (node.at("kind").text, node.at("metadata", "name").text)
                holders.setdefault(key, {}).setdefault(_top_folder(path), []).append((path, node))
        return holders


def _top_folder(path: str) -> str:
    return posixpath.dirname(path).partition("/")[0]


def _variable(name: Node, value: Text) -> Variable:
    return Variable.assigned(Text.of_node(name), value)


def _text(node: Node) -> Text:
    return Text.of_node(node).substitute(_FILLED_LATER, lambda _: Text.declared())


def _expanded(container: Container, node: Node) -> Text:
    """Text with `$(NAME)` filled in. A script for a shell keeps its own `${NAME}`."""

    def replace(match: re.Match[str]) -> Text:
        if match[1] in container.variables:
            return container.variables[match[1]].text
        if container.doubts.about(Unknown.VARIABLES) and match[1].isupper():
            return COMPUTED
        return Text.plain(match[0])

    text = Text.of_node(node)
    if node.origin.key[-1:] == ("value",):
        text = _text(node)
    return text.substitute(r"\$\((\w+)\)", replace)


def _decoded(text: Text) -> Text:
    try:
        return Text.plain(base64.b64decode(text.value, validate=True).decode())
    except ValueError:
        return Text.declared()
