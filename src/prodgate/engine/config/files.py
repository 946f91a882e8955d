"""prodgate's own configuration: `prodgate.toml`, or `[tool.prodgate]` in `pyproject.toml`."""

import posixpath
from collections.abc import Collection
from functools import cached_property

from prodgate import schema_validation
from prodgate.documents import Document, Format
from prodgate.engine.config.errors import refuse, refuse_invalid, root_of
from prodgate.model import Node, same_profile
from prodgate.workspace import GlobTable, Snapshot, ancestors
from prodgate.workspace.globs import MOST_STARS, is_too_complex
from prodgate.workspace.tree import join_path

FILE_NAME = "prodgate.toml"
_PYPROJECT = "pyproject.toml"


class Config:
    """One configuration. Without a document, it is the default one."""

    def __init__(
        self, document: Document | None = None, folder: str = "", in_repository: bool = True
    ) -> None:
        self.document = document
        self.folder = folder  # where its paths start from
        self.in_repository = in_repository  # if not, no finding can point into it
        self.root = Node({})
        if document is not None:
            self.root = _valid_root(document)

    def texts(self, key: str) -> list[str]:
        """The entries of a list at the top of the configuration."""
        return [item.text for item in self.root.at(key).items]

    def profile(self, name: str, defined: Collection[str] = ()) -> Node:
        """A profile's table. `prod` and `production` share one, unless both are `defined`."""
        tables = self.root.at("profile").table
        if name in tables:
            return tables[name]
        for other, table in tables.items():
            if same_profile(other, name) and other not in defined:
                return table
        return Node({})

    def path(self, relative: str) -> str:
        """A path from the repository's root."""
        return posixpath.normpath(posixpath.join(self.folder, relative))

    def glob(self, written: Node) -> str:
        """A glob from the repository's root. A leading `/` stands for this file's folder."""
        if is_too_complex(written.text):
            refuse(written.origin, f"this glob has more than {MOST_STARS} `*`", "split it in two")
        return join_path(self.folder, written.text.lstrip("/"))

    def excludes(self, path: str) -> bool:
        return self._excluded.covers(path)

    def excludes_folder(self, folder: str) -> bool:
        """Whether all that a folder may hold is excluded."""
        return self._excluded.covers(posixpath.join(folder, ""))

    @cached_property
    def _excluded(self) -> GlobTable[Node]:
        return GlobTable((self.glob(entry), entry) for entry in self.root.at("exclude").items)


class Configs:
    """Each folder's configuration: the nearest one at or above it, or the one in `--config`."""

    def __init__(self, snapshot: Snapshot, given_path: str | None = None) -> None:
        self._snapshot = snapshot
        self._by_folder: dict[str, Config] = {}
        self._default = Config()
        self.given: Config | None = None
        if given_path is not None:
            self.given = _given_config(snapshot, given_path)

    def of(self, folder: str) -> Config:
        if self.given is not None:
            return self.given
        passed = []
        config = self._default
        for above in ancestors(folder):
            passed.append(above)
            if found := self._by_folder.get(above) or self._own(above):
                config = found
                break
        self._by_folder.update(dict.fromkeys(passed, config))
        return config

    def _own(self, folder: str) -> Config | None:
        path = config_file_in(self._snapshot, folder)
        if path is None:
            return None
        return Config(self._snapshot.document(path, Format.TOML), folder)


def config_file_in(snapshot: Snapshot, folder: str) -> str | None:
    """The file of a folder that configures prodgate, if it has one."""
    names = snapshot.names(folder)
    if FILE_NAME in names:
        return posixpath.join(folder, FILE_NAME)
    path = posixpath.join(folder, _PYPROJECT)
    if _PYPROJECT not in names or "prodgate" not in (snapshot.peek(path) or ""):
        return None
    document = snapshot.document(path, Format.TOML)
    if document.root and document.root.get("tool", "prodgate"):
        return path
    # A pyproject.toml that will not parse matters only if it was meant to configure prodgate.
    if document.root is None and "tool.prodgate" in (snapshot.peek(path) or ""):
        return path
    return None


def _given_config(snapshot: Snapshot, path: str) -> Config:
    document = snapshot.named_document(path, Format.TOML)
    if snapshot.is_outside(document.source.path):
        return Config(document, in_repository=False)
    return Config(document, posixpath.dirname(document.source.path))


def _valid_root(document: Document) -> Node:
    root = root_of(document)
    if document.source.path.endswith(_PYPROJECT):
        table = root.get("tool", "prodgate")
        if table is None:
            help = "add that table, or pass a prodgate.toml"
            refuse(root.origin, "there is no `[tool.prodgate]`", help)
        root = table
    faults = schema_validation.check(root, schema_validation.schema("prodgate"))
    if faults:
        refuse_invalid(faults, root.origin.key)
    return root
