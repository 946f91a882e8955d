"""The variables and files that a Kubernetes container gets from its manifest."""

import posixpath
import re
from collections.abc import Collection
from functools import partial

from prodgate.deployments.containers.container import Container
from prodgate.deployments.containers.kubernetes_data import DataObjects, filled_text, text_faults
from prodgate.deployments.containers.kustomize import Patches
from prodgate.deployments.facts import Cause
from prodgate.deployments.filesystem import Content
from prodgate.deployments.process import Variable
from prodgate.deployments.text import COMPUTED, Text
from prodgate.deployments.yaml_forms import check_keys
from prodgate.model import Doubt, Fault, Node, Origin, Unknown, closest

_ENTRY_KEYS = "name value valueFrom"
_REFERENCE_KEYS = "configMapKeyRef fieldRef resourceFieldRef secretKeyRef"
_SOURCE_KEYS = "configMapRef prefix secretRef"
_UNSEEN_VOLUME = "this volume may hold settings"


class ContainerValues:
    """Fills one container. `path` and `namespace` say which ConfigMaps and Secrets it means."""

    def __init__(
        self,
        container: Container,
        data: DataObjects,
        path: str,
        namespace: str,
        patches: Patches | None,
    ) -> None:
        self.container = container
        self.entries = partial(data.entries, near=path, namespace=namespace, faults=container.facts)
        self.unused_like = data.unused_like
        self.is_rendered = bool(data.rendered)
        self.patches = patches

    def add_variables(self, node: Node) -> None:
        container = self.container
        for source in node.at("envFrom").items:
            container.facts += check_keys(container, source, _SOURCE_KEYS)
            self._add_all(source)
        for entry in node.at("env").items:
            container.facts += check_keys(container, entry, _ENTRY_KEYS)
            container.facts += check_keys(container, entry.at("valueFrom"), _REFERENCE_KEYS)
            name = entry.at("name")
            if entry.get("value") or not entry.get("valueFrom"):
                container.facts += text_faults(name.text, entry.at("value"))
                container.variables[name.text] = _variable(name, self._literal(entry.at("value")))
            elif value := self._value_from(entry):
                container.variables[name.text] = value

    def _add_all(self, source: Node) -> None:
        kind, reference = "ConfigMap", source.get("configMapRef")
        if reference is None:
            kind, reference = "Secret", source.at("secretRef")
        name = reference.at("name").text
        data = self.entries(kind, name)
        if data is None:
            why = f"the keys of the {kind} `{name}` are out of sight"
            advice = self._note_other_name(kind, reference)
            self.container.doubts |= [Doubt(Unknown.VARIABLES, source.origin, why, advice)]
            return
        for key, variable in data.items():
            self.container.variables[source.at("prefix").text + key] = variable

    def _note_other_name(self, kind: str, reference: Node) -> str:
        """Notes an unused object that a reference may have been meant for, and gives advice."""
        name = reference.at("name")
        if self.patches or reference.at("optional").value or not filled_text(name).is_known:
            return ""
        other = self.unused_like(kind, name.text)
        if other is None:
            return ""
        names = [name.text, kind, other.text]
        fault = Fault(Cause.OTHER_NAME, name.origin, names, related=other.origin)
        self.container.facts.append(fault)
        return f"make the names agree: the pod uses the {kind} `{name.text}`, not `{other.text}`"

    def _literal(self, node: Node) -> Text:
        value = self.expanded(node)
        for reference in re.findall(r"(?<!\$)\$\(([A-Z_][A-Z0-9_]*)\)", node.text):
            if f"$({reference})" in value.value:
                self.container.facts.append(Fault(Cause.UNEXPANDED, node.origin, [reference]))
                return Text.declared().placed_at(node.origin)
        return value

    def _value_from(self, entry: Node) -> Variable | None:
        """None if the key is optional, and absent."""
        kind, reference = "Secret", entry.get("valueFrom", "secretKeyRef")
        if reference is None:
            kind, reference = "ConfigMap", entry.at("valueFrom", "configMapKeyRef")
        holder, key = reference.at("name").text, reference.at("key")
        data = self.entries(kind, holder)
        if data is None and holder:
            self._note_other_name(kind, reference)
        if data is not None and key.text not in data and filled_text(key).is_known:
            if reference.at("optional").value is not True:
                self._note_missing(kind, key, data)
            elif kind == "ConfigMap":
                return None
        if data and key.text in data and data[key.text].text.is_known:
            text, origin, *_ = data[key.text]
            # The key is the variable's name only if the two happen to be the same.
            return Variable(text, origin._replace(name_start=0, name_end=0))
        if kind == "Secret":
            return _variable(entry.at("name"), Text.declared(f"{holder}/{key.text}"))
        return _variable(entry.at("name"), Text.declared())

    def _note_missing(self, kind: str, key: Node, keys: Collection[str]) -> None:
        doubt = None
        if self.patches:
            doubt = Doubt(Unknown.VARIABLES, self.patches.origin, "Kustomize may add the key")
        elif kind == "Secret" and not self.is_rendered:
            why = "the cluster may have another version of this Secret"
            doubt = Doubt(Unknown.VARIABLES, key.origin, why)
        fault = Fault(Cause.MISSING_KEY, key.origin, [key.text, kind], doubt=doubt)
        self.container.facts.append(fault._replace(meant=closest(key.text, keys)))

    def mount(self, mount: Node, volume: Node) -> None:
        container = self.container
        target = posixpath.normpath(mount.at("mountPath").text)
        data = self._files_of(volume, mount.origin)
        if not (volume.get("configMap") or volume.get("secret")):
            container.unseen_folders[target] = mount.origin
            if volume.get("projected") or volume.get("csi"):
                container.doubt(volume.origin, _UNSEEN_VOLUME, Unknown.VARIABLES)
        elif data is None or mount.get("subPathExpr"):
            container.doubt(volume.origin, _UNSEEN_VOLUME, Unknown.VARIABLES)
            if mount.get("subPath"):
                container.written[target] = Content(mount.origin)
        elif not mount.get("subPath"):
            container.covered.append(target)
            for name, file in data.items():
                container.written[posixpath.join(target, name)] = Content(file.origin, file.text)
        elif chosen := data.get(mount.at("subPath").text):
            container.written[target] = Content(chosen.origin, chosen.text)

    def _files_of(self, volume: Node, mounted_at: Origin) -> dict[str, Variable] | None:
        """The files of a ConfigMap's or a Secret's volume, by their paths in it."""
        kind, source = "ConfigMap", volume.get("configMap")
        if source is None:
            kind, source = "Secret", volume.at("secret")
        data = self.entries(kind, (source.get("secretName") or source.at("name")).text)
        if not source.at("items").items:
            return data
        files = {}
        for item in source.at("items").items:
            key = item.at("key")
            if data is not None and key.text not in data and not source.at("optional").value:
                self._note_missing(kind, key, data)
            files[item.at("path").text] = (data or {}).get(key.text, Variable(COMPUTED, mounted_at))
        return files

    def expanded(self, node: Node) -> Text:
        """Text with `$(NAME)` filled in. A script for a shell keeps its own `${NAME}`."""
        container = self.container

        def replace(match: re.Match[str]) -> Text:
            if match[0] == "$$":
                return Text.plain("$")
            if match[1] in container.variables:
                return container.variables[match[1]].text
            is_unseen = not container.complete or re.search(r"_SERVICE_(?:HOST|PORT)", match[1])
            if is_unseen and match[1].isupper():
                return COMPUTED
            return Text.plain(match[0])

        text = Text.of_node(node)
        # In a single word, only a name of the container's own is surely meant to be expanded later.
        names = re.findall(r"\w+", node.text)
        is_word = " " not in node.text and container.variables.keys().isdisjoint(names)
        if node.origin.key[-1:] == ("value",) or is_word:
            text = filled_text(node)
        return text.substitute(r"\$\$|\$\((\w+)\)", replace)


def _variable(name: Node, value: Text) -> Variable:
    return Variable.assigned(Text.of_node(name), value)
