"""The objects of Kubernetes manifests, and the entries of their ConfigMaps and Secrets."""

import base64
import posixpath
from collections.abc import Sequence
from functools import cached_property

from prodgate.deployments.containers.kustomize import Kustomizations
from prodgate.deployments.facts import Cause
from prodgate.deployments.process import Variable
from prodgate.deployments.repository import RepositoryScan
from prodgate.deployments.text import Text
from prodgate.documents import Format
from prodgate.model import Fact, Fault, Node, closest

# What `envsubst`, a template engine or SOPS fills in before the file is applied.
_FILLED_LATER = r"\$\{\w+[^}]{0,200}\}|^\$[A-Z_]+$|\{\{.{0,200}?\}\}|^ENC\[.*"


def objects_in(repository: RepositoryScan, path: str) -> list[Node]:
    document = repository.read_deployment(path, Format.YAML_STREAM)
    if document is None:
        return []
    return listed_objects(document.roots)


def listed_objects(roots: Sequence[Node]) -> list[Node]:
    return [node for root in roots for node in root.at("items").items or [root]]


def filled_text(node: Node) -> Text:
    return Text.of_node(node).substitute(_FILLED_LATER, lambda _: Text.declared())


def text_faults(name: str, value: Node) -> list[Fault]:
    """Kubernetes takes no number, `true` or `false` for the value of a variable or of an entry."""
    if isinstance(value.value, int | float):
        return [Fault(Cause.NOT_TEXT, value.origin, [name])]
    return []


class DataObjects:
    """The ConfigMaps and Secrets of the repository, or else those that were `rendered`."""

    def __init__(
        self, repository: RepositoryScan, kustomizations: Kustomizations, rendered: Sequence[Node]
    ) -> None:
        self.repository = repository
        self.kustomizations = kustomizations
        self.rendered = rendered

    def entries(
        self, kind: str, name: str, near: str, namespace: str, faults: list[Fact]
    ) -> dict[str, Variable] | None:
        """None unless exactly one object in sight is meant. Its own `faults` are added."""
        by_closeness: dict[int, list[Node]] = {}
        if self.rendered:
            near = ""
        for path, node in self._holders.get((kind, name, _top_folder(near)), []):
            own_namespace = node.at("metadata", "namespace").text
            if not (namespace and own_namespace) or namespace == own_namespace:
                closeness = len(posixpath.commonpath([path, near]))
                by_closeness.setdefault(closeness, []).append(node)
        if not by_closeness or len(by_closeness[max(by_closeness)]) > 1:
            return None
        (holder,) = by_closeness[max(by_closeness)]
        if holder.at("kind").text == "ExternalSecret":
            return _external_entries(holder.at("spec"))
        data = {}
        for section in ("data", "stringData", "binaryData"):
            for key, node in holder.at(section).table.items():
                faults += text_faults(key, node)
                text = filled_text(node)
                if self.rendered and kind == "Secret":  # These may be production's real secrets.
                    text = Text.declared()
                elif section == "binaryData" or (kind, section) == ("Secret", "data"):
                    text = _decoded(text).placed_at(node.origin)
                data[key] = Variable(text, node.origin)
        return data

    def unused_like(self, kind: str, name: str) -> Node | None:
        """The name of an object that nothing uses, and that an absent one was likely meant for."""
        names = {}
        for (own_kind, own_name, _), holders in self._holders.items():
            if own_kind == kind:
                names[own_name] = _name_of(holders[0][1])
        if name in names:
            return None
        meant = closest(name, names.keys() - self._mentioned, cutoff=0.6)
        return names[meant] if meant else None

    @cached_property
    def _mentioned(self) -> set[str]:
        """Every value in the workloads, apart from their labels and their own names."""
        objects = list(self.rendered)
        for path in self.repository.deployment_files["kubernetes"]:
            objects += objects_in(self.repository, path)
        users = [node.at("spec") for node in objects if node.at("kind").text != "ExternalSecret"]
        return {node.text for node in Node(users).scalars() if "metadata" not in node.origin.key}

    @cached_property
    def _holders(self) -> dict[tuple[str, str, str], list[tuple[str, Node]]]:
        """The objects with their files, by kind, name and top folder."""
        objects = [("", node) for node in self.rendered]
        for path in self.repository.deployment_files["kubernetes data"]:
            is_whole = not self.rendered and path not in self.kustomizations.patch_files
            if is_whole and self.repository.snapshot.is_exposed(path):
                objects += [(path, node) for node in objects_in(self.repository, path)]
        holders: dict[tuple[str, str, str], list[tuple[str, Node]]] = {}
        for path, node in objects:
            kind = node.at("kind").text.removeprefix("External")
            key = (kind, _name_of(node).text, _top_folder(path))
            holders.setdefault(key, []).append((path, node))
        return holders


def _name_of(holder: Node) -> Node:
    return holder.get("spec", "target", "name") or holder.at("metadata", "name")


def _external_entries(spec: Node) -> dict[str, Variable] | None:
    """The keys of the Secret that an ExternalSecret makes, unless it takes or adds any others."""
    is_merged = spec.at("target", "creationPolicy").text in ("Merge", "None")
    if is_merged or spec.get("dataFrom") or spec.get("target", "template"):
        return None
    keys = [Text.of_node(entry.at("secretKey")) for entry in spec.at("data").items]
    return {key.value: Variable.assigned(key, Text.declared()) for key in keys}


def _top_folder(path: str) -> str:
    return posixpath.dirname(path).partition("/")[0]


def _decoded(text: Text) -> Text:
    try:
        return Text.plain(base64.b64decode(text.value, validate=True).decode())
    except ValueError:
        return Text.declared()
