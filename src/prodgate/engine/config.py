"""prodgate's own configuration: `prodgate.toml`, or `[tool.prodgate]` in `pyproject.toml`."""

import posixpath
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn

from prodgate import schema_validation
from prodgate.documents import Document, Format
from prodgate.model import (
    CannotCheck,
    Duplicate,
    KeyPath,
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
from prodgate.workspace import Snapshot, ancestors, glob_pattern

FILE_NAME = "prodgate.toml"
_PYPROJECT = "pyproject.toml"


def refuse(origin: Origin, problem: str, fix: str = "") -> NoReturn:
    """End the run over a mistake in a file that configures prodgate."""
    raise CannotCheck(
        f"{origin.describe()}: {mask_text(problem)}" + (f"\nhelp: {mask_text(fix)}" if fix else "")
    )


def root_of(document: Document) -> Node:
    """The values of a file that configures prodgate, which must be free of faults."""
    match document.faults:
        case [Unreadable(reason, origin, fix), *_]:
            refuse(origin, f"cannot read this file: {reason}", fix)
        case [Duplicate(name, origin), *_]:
            refuse(origin, f"`{name}` is given twice", "delete one, or merge the two")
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
        if document.source.path.endswith(_PYPROJECT):
            fix = "add that table, or pass a prodgate.toml"
            root = root.get("tool", "prodgate") or refuse(
                root.origin, "there is no `[tool.prodgate]`", fix
            )
        if faults := schema_validation.check(root, schema_validation.schema("prodgate")):
            # An unknown key often explains why another is absent.
            first = min(faults, key=lambda fault: (isinstance(fault, Mismatch), fault.origin.start))
            refuse(first.origin, *_worded(first, root.origin.key))
        return cls(root, folder, document, in_repository)

    def texts(self, key: str) -> list[str]:
        return [item.text for item in self.root.at(key).items]

    def profile(self, name: str, defined: Collection[str] = ()) -> Node:
        """A profile's table. `prod` and `production` stand for each other, unless the project has `defined` both."""
        tables = self.root.at("profile").table
        aliases = (
            table
            for other, table in tables.items()
            if same_profile(other, name) and other not in defined
        )
        return tables.get(name) or next(aliases, Node({}))

    def path(self, relative: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, relative))

    def glob(self, written: str) -> str:
        """A glob from the repository's root. As in `.gitignore`, a leading `/` stands for this file's folder."""
        return self.path(written.lstrip("/"))

    def matcher(self, globs: list[str]) -> Callable[[str], bool]:
        """Whether a path, or a folder above it, matches one of the globs."""
        patterns = [glob_pattern(self.glob(glob + tail)) for glob in globs for tail in ("", "/**")]
        return lambda path: any(pattern.fullmatch(path) for pattern in patterns)


class Configs:
    """The configuration of each folder: the nearest one at or above it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._by_folder: dict[str, Config] = {}

    def __call__(self, folder: str) -> Config:
        passed, config = [], None
        for above in ancestors(folder):
            passed.append(above)
            if config := self._by_folder.get(above) or self._own(above):
                break
        self._by_folder |= dict.fromkeys(passed, config or Config())
        return self._by_folder[folder]

    def _own(self, folder: str) -> Config | None:
        names = self.snapshot.names(folder)
        if FILE_NAME in names:
            return Config.load(
                self.snapshot.document(posixpath.join(folder, FILE_NAME), Format.TOML), folder
            )
        path = posixpath.join(folder, _PYPROJECT)
        if _PYPROJECT not in names or "prodgate" not in (text := self.snapshot.peek(path) or ""):
            return None
        document = self.snapshot.document(path, Format.TOML)
        # A pyproject.toml that will not parse is our business only if it was meant to configure us.
        configures_us = (
            document.root.get("tool", "prodgate") if document.root else "tool.prodgate" in text
        )
        return Config.load(document, folder) if configures_us else None


def _worded(fault: Mismatch | UnknownKey, table: KeyPath) -> tuple[str, str]:
    """The problem and its fix. `table` is the key of the whole configuration in its file."""
    key = fault.origin.key[len(table) :]
    # In TOML, a key written below a table's header falls into that table.
    may_have_strayed = isinstance(fault, UnknownKey) or key[:-1] in (("rules",), ("profile",))
    if may_have_strayed and (home := _home_of(key[-1], table)):
        return f"`{key[-1]}` does not belong here", f"move it {home}"
    if isinstance(fault, Mismatch):
        name = f"`{dotted(tuple(part for part in fault.origin.key if isinstance(part, str)))}`"
        subject = f"each entry of {name}" if isinstance(fault.origin.key[-1], int) else name
        return f"{subject} must be {fault.expected}", fault.fix
    if key == ("tool",):
        return "unknown key `tool`", "delete `tool.prodgate`, which only pyproject.toml needs"
    return f"unknown key `{fault.name}`", did_you_mean(
        fault.name, fault.known
    ) or f"use {quoted(fault.known, 'or')}"


def _home_of(key: str | int, table: KeyPath) -> str | None:
    top = schema_validation.schema("prodgate")["properties"]
    if key in top:
        return f"directly under `[{dotted(table)}]`" if table else "above the first table"
    if key in top["profile"]["additionalProperties"]["properties"]:
        return f"under `[{dotted((*table, 'profile', 'NAME'))}]`"
    return None
