"""prodgate's own configuration: `prodgate.toml`, or `[tool.prodgate]` in `pyproject.toml`."""

import posixpath
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn

from prodgate import shapes
from prodgate.documents import Document, Format
from prodgate.files import Repository, glob_pattern
from prodgate.model import (
    CannotCheck,
    Duplicate,
    Mismatch,
    Node,
    Origin,
    UnknownKey,
    Unreadable,
    did_you_mean,
    dotted,
    quoted,
    same_profile,
)
from prodgate.secrets import mask_text

FILE_NAME = "prodgate.toml"


def refuse(origin: Origin, problem: str, fix: str = "") -> NoReturn:
    """End the run over a mistake in a file that configures prodgate."""
    raise CannotCheck(f"{origin.describe()}: {mask_text(problem)}" + (f"\nhelp: {mask_text(fix)}" if fix else ""))


def refuse_fault(fault: Unreadable | Duplicate | Mismatch | UnknownKey) -> NoReturn:
    match fault:
        case Unreadable():
            refuse(fault.origin, f"cannot be read: {fault.reason}", fault.fix)
        case Duplicate():
            refuse(fault.origin, f"`{fault.name}` is given twice", "delete one")
        case UnknownKey():
            fix = did_you_mean(fault.name, fault.known) or f"use {quoted(fault.known, 'or')}"
            refuse(fault.origin, f"unknown key `{fault.name}`", fix)
        case Mismatch():
            refuse(fault.origin, f"`{dotted(fault.origin.key)}` must be {fault.expected}", fault.fix)


def root_of(document: Document) -> Node:
    for fault in document.faults:
        refuse_fault(fault)
    return document.root or Node(None, document.origin)


class Config(NamedTuple):
    """`folder` is what its paths start from. One that is not `in_repository` has no line that a finding could show."""

    root: Node = Node({})
    folder: str = ""
    document: Document | None = None
    in_repository: bool = True

    @classmethod
    def load(cls, document: Document, folder: str, in_repository: bool = True) -> "Config":
        root = root_of(document)
        if posixpath.basename(document.source.path) == "pyproject.toml":
            root = root.get("tool", "prodgate") or Node({}, root.origin)
        faults = shapes.check(root, shapes.schema("prodgate"))
        for fault in sorted(faults, key=lambda fault: fault.origin.start):
            refuse_fault(fault)
        return cls(root, folder, document, in_repository)

    def texts(self, key: str) -> list[str]:
        return [item.text for item in self.root.at(key).items]

    def profile(self, name: str, defined: Collection[str] = ()) -> Node:
        """A profile's table. `prod` and `production` stand for each other, unless the project has `defined` both."""
        tables = self.root.at("profile").table
        aliases = (table for other, table in tables.items() if same_profile(other, name) and other not in defined)
        return tables.get(name) or next(aliases, Node({}))

    def path(self, relative: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, relative))

    def matcher(self, globs: list[str]) -> Callable[[str], bool]:
        """Whether a path, or a folder above it, matches one of the globs."""
        patterns = [glob_pattern(self.path(glob) + tail) for glob in globs for tail in ("", "/**")]
        return lambda path: any(pattern.fullmatch(path) for pattern in patterns)


class Configs:
    """The configuration of each folder: the nearest one at or above it."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._by_folder: dict[str, Config] = {}

    def __call__(self, folder: str) -> Config:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._own(folder) or (self(posixpath.dirname(folder)) if folder else Config())
        return self._by_folder[folder]

    def _own(self, folder: str) -> Config | None:
        names = self.repository.names(folder)
        if FILE_NAME in names:
            return Config.load(self.repository.document(posixpath.join(folder, FILE_NAME), Format.TOML), folder)
        path = posixpath.join(folder, "pyproject.toml")
        if "pyproject.toml" in names and "prodgate" in (text := self.repository.peek(path) or ""):
            document = self.repository.document(path, Format.TOML)
            if document.root.get("tool", "prodgate") if document.root else "tool.prodgate" in text:
                return Config.load(document, folder)
        return None
