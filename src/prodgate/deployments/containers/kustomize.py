"""What Kustomize may change in a manifest. Its patches are noticed, and not applied."""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from prodgate.deployments.repository import RepositoryScan, join_path
from prodgate.model import Node, Origin, is_development_name, is_production_name

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
# The keys that cannot change a container's variables or its command.
_HARMLESS = (
    r"apiVersion|kind|metadata|resources|bases|name(?:space|Prefix|Suffix)|images|replicas|labels"
    r"|common(?:Labels|Annotations)|generatorOptions|sortOptions|buildMetadata|openapi|crds"
)


class Patches(NamedTuple):
    """The changes that may reach one manifest."""

    origin: Origin  # of the overlay that is most likely production's
    overlays: dict[str, Origin]  # by folder: those that no other uses, without development's
    words: set[str]
    generated: dict[str, Origin]  # the keys that generators set


class Kustomizations:
    """The kustomization files of a repository."""

    def __init__(self, repository: RepositoryScan) -> None:
        self.repository = repository
        self.snapshot = repository.snapshot
        self._words: dict[str, set[str]] = {}

    def namespace_of(self, manifest: str) -> str:
        root = self._roots.get(posixpath.dirname(manifest), Node({}))
        return root.at("namespace").text

    @cached_property
    def patch_files(self) -> set[str]:
        """They look like objects, but are only parts of others."""
        paths = set()
        for folder, root in self._roots.items():
            for entry in [*root.at("patches").items, *root.at("patchesStrategicMerge").items]:
                paths.add(join_path(folder, (entry.get("path") or entry).text))
        return paths

    def patches_of(self, manifest: str) -> Patches | None:
        """Those of production's overlays, or of all if none is named for production."""
        folders = _reached([manifest], self._users)
        tops = [folder for folder in folders if folder not in self._users]
        if any(map(is_production_name, tops)):
            below = set(_reached(list(filter(is_production_name, tops)), self._parts))
            folders = [one for one in folders if one in below or is_production_name(one)]
        changes = [node for folder in folders for node in self._changes(folder)]
        if not changes:
            return None
        overlays, generated = {}, {}
        words = set()
        for folder in folders:
            words |= self._words_of_changes(folder)
            own = self._changes(folder) or [self._roots[folder].at("resources")]
            if folder not in self._users and not is_development_name(folder):
                overlays[folder] = own[0].origin
            for generator in self._roots[folder].at("configMapGenerator").items:
                for literal in generator.at("literals").items:
                    generated[literal.text.partition("=")[0]] = literal.origin
        return Patches(next(iter(overlays.values()), changes[0].origin), overlays, words, generated)

    def _changes(self, folder: str) -> list[Node]:
        table = self._roots[folder].table
        return [node for key, node in table.items() if not re.fullmatch(_HARMLESS, key)]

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
    def _parts(self) -> dict[str, list[str]]:
        """For each folder, the files and folders that its kustomization lists."""
        parts = {}
        for folder, root in self._roots.items():
            items = [*root.at("resources").items, *root.at("bases").items]
            parts[folder] = [join_path(folder, item.text) for item in items]
        return parts

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        """For each file or folder, the folders whose kustomization lists it."""
        users: dict[str, list[str]] = {}
        for folder, parts in self._parts.items():
            for part in parts:
                users.setdefault(part, []).append(folder)
        return users


def _reached(pending: list[str], links: dict[str, list[str]]) -> list[str]:
    found: dict[str, None] = {}
    while pending:
        new = [one for one in links.get(pending.pop(), ()) if one not in found]
        found |= dict.fromkeys(new)
        pending += new
    return list(found)
