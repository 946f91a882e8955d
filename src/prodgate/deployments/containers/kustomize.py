"""What Kustomize may change in a manifest. Its patches are noticed, and not applied."""

import posixpath
import re
from functools import cached_property

from prodgate.deployments.repository import join_path
from prodgate.workspace import Snapshot

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_CHANGES = r"(?m)^(?:patches\w*|\w+Generator|replacements|components):"
_PATH = r"(?m)^[ \t]*- +(?:path: +)?[\"']?([\w./-]+)[\"']?[ \t]*$"
_MAX_LEVELS = 10


class Kustomizations:
    """The kustomization files of a repository."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def namespace_of(self, manifest: str) -> str:
        found = re.search(
            r"(?m)^namespace: *(\S+)", self._texts.get(posixpath.dirname(manifest), "")
        )
        if found is None:
            return ""
        return found[1]

    def patches_of(self, manifest: str) -> set[str] | None:
        """The words of all that may change a manifest. None if nothing does."""
        texts = []
        folders = set(self._users.get(manifest, ()))
        for _ in range(_MAX_LEVELS):
            for folder in list(folders):
                folders.update(self._users.get(folder, ()))
        for folder in folders:
            text = self._texts[folder]
            if not re.search(_CHANGES, text):
                continue
            texts.append(text)
            for path in self._listed(folder):
                if path != manifest and self.snapshot.has(path):
                    texts.append(self.snapshot.peek(path) or "")
        if not texts:
            return None
        return set(re.findall(r"\w+", "\n".join(texts)))

    def _listed(self, folder: str) -> list[str]:
        return [join_path(folder, path) for path in re.findall(_PATH, self._texts[folder])]

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = {}
        for folder in self.snapshot.walk(""):
            for name in _NAMES:
                if name in self.snapshot.names(folder):
                    texts[folder] = self.snapshot.peek(posixpath.join(folder, name)) or ""
        return texts

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        """For each file or folder, the folders whose kustomization lists it."""
        users: dict[str, list[str]] = {}
        for folder in self._texts:
            for path in self._listed(folder):
                users.setdefault(path, []).append(folder)
        return users
