"""What Kustomize may change in a manifest. Its patches are noticed, and not applied."""

import posixpath
import re
from functools import cached_property

from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.model import Node, Origin

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
# The keys that can change a container's variables or its command.
_CHANGES = r"patches\w*|\w+Generator|replacements|components|transformers|generators"


class Kustomizations:
    """The kustomization files of a repository."""

    def __init__(self, repository: RepositoryScan) -> None:
        self.repository = repository
        self.snapshot = repository.snapshot
        self._words: dict[str, set[str]] = {}

    def namespace_of(self, manifest: str) -> str:
        root = self._roots.get(posixpath.dirname(manifest), Node({}))
        return root.at("namespace").text

    def patches_of(self, manifest: str) -> list[tuple[Origin, set[str]]]:
        """For each kustomization that may change a manifest, where, and with which words."""
        seen = set()
        patches = []
        pending = [manifest]
        while pending:
            for folder in self._users.get(pending.pop(), ()):
                if folder in seen:
                    continue
                seen.add(folder)
                pending.append(folder)
                changes = self._changes(folder)
                if changes:
                    patches.append((changes[0].origin, self._words_of_changes(folder)))
        return patches

    def _changes(self, folder: str) -> list[Node]:
        table = self._roots[folder].table
        return [node for key, node in table.items() if re.fullmatch(_CHANGES, key)]

    def _words_of_changes(self, folder: str) -> set[str]:
        if folder not in self._words:
            texts = []
            for node in Node(self._changes(folder)).scalars():
                texts.append(node.text)
                path = join_path(folder, node.text)
                paths = [path]
                if path in self._roots:
                    paths = [join_path(path, name) for name in self.snapshot.names(path)]
                texts += [self.snapshot.peek(one) or "" for one in paths if self.snapshot.has(one)]
            self._words[folder] = set(re.findall(r"\w+", "\n".join(texts)))
        return self._words[folder]

    @cached_property
    def _roots(self) -> dict[str, Node]:
        """The content of each kustomization, by its folder."""
        roots = {}
        for folder in self.snapshot.walk(""):
            for name in _NAMES:
                if name in self.snapshot.names(folder):
                    root = self.repository.read_yaml(posixpath.join(folder, name))
                    roots[folder] = root or Node({})
        return roots

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        """For each file or folder, the folders whose kustomization lists it."""
        users: dict[str, list[str]] = {}
        for folder, root in self._roots.items():
            for item in [*root.at("resources").items, *root.at("bases").items]:
                users.setdefault(join_path(folder, item.text), []).append(folder)
        return users
