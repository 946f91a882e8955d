"""A dlt+ project's `dlt.yml`: its includes, and each profile merged over the top level."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.documents import Format
from prodgate.model import Fact, Ignored, Mismatch, Node, Origin, UnknownKey, Unreadable
from prodgate.tools.dlt.project.project_variables import Expansion
from prodgate.workspace import ConfigFile, Environment, ProjectFiles

IMPLICIT_PROFILES = ("tests", "access")
MOST_INCLUDES = 100
DEEPEST_INCLUDE = 5
_INCLUDE = "!include "
_INHERITANCE_KEYS = ("extends", "inherits", "inherit", "inherits_from", "parent", "base")
_NOT_SETTINGS = (
    "project",
    "profiles",
    "pipelines",
    "datasets",
    "caches",
    "transformations",
    "destinations",
)


class Merged(NamedTuple):
    """One profile merged over the top level, with its variables expanded."""

    root: Node
    facts: Sequence[Fact] = ()
    pending: Mapping[Origin, Sequence[Fact]] = {}

    @property
    def loads(self) -> bool:
        return not any(map(_stops, self.facts))

    @property
    def settings(self) -> Node:
        """What the file serves as a provider: `destinations` under the singular name, without types."""
        table = {
            key: node
            for key, node in self.root.table.items()
            if key not in (*_NOT_SETTINGS, *_INHERITANCE_KEYS)
        }
        for served, key in (("destination", "destinations"), ("sources", "sources")):
            if entries := self.root.get(key):
                table[served] = entries._replace(
                    value={name: _untyped(entry) for name, entry in entries.table.items()}
                )
        return Node(table, self.root.origin)


def _stops(fact: Fact) -> bool:
    if isinstance(fact, UnknownKey | Mismatch):
        return fact.refused if isinstance(fact, UnknownKey) else fact.stops
    return isinstance(fact, Unreadable)


def _untyped(entry: Node) -> Node:
    return entry._replace(
        value={key: node for key, node in entry.table.items() if key not in ("type", "with_args")}
    )


class ProjectFile:
    def __init__(self, project_files: ProjectFiles, path: str) -> None:
        self.project_files, self.path = project_files, path
        self.files: list[ConfigFile] = []
        self.faults: list[Fact] = []
        self.root = self._load(path, ())
        self.profiles = self.root.at("profiles").table
        self.default = self.root.at("project", "default_profile").text or "dev"

    @property
    def is_readable(self) -> bool:
        return not any(isinstance(fault, Unreadable) for fault in self.faults)

    def _load(self, path: str, including: tuple[str, ...]) -> Node:
        self.files.append(ConfigFile(path, Format.YAML_1_1))
        document = self.project_files.read(self.files[-1])
        self.faults += document.faults
        root = document.root or Node(None, document.origin)
        if _INCLUDE not in document.source.text:
            return root
        return root.mapped(lambda scalar: self._included(scalar, (*including, path)))

    def _included(self, node: Node, including: tuple[str, ...]) -> Node:
        if not node.text.startswith(_INCLUDE):
            return node
        path = posixpath.normpath(
            posixpath.join(posixpath.dirname(including[-1]), node.text.removeprefix(_INCLUDE))
        )
        if not self.project_files.snapshot.has(path):
            reason, fix = (
                "it includes a file that the repository lacks",
                "give a path from this file's folder",
            )
        elif (
            path in including or len(including) > DEEPEST_INCLUDE or len(self.files) > MOST_INCLUDES
        ):
            reason = f"its includes loop, number more than {MOST_INCLUDES} or go more than {DEEPEST_INCLUDE} deep"
            fix = "remove an `!include`"
        else:
            return self._load(path, including)
        self.faults.append(Unreadable(reason, node.origin, fix))
        return Node(None, node.origin)

    def merged(self, name: str, environment: Environment, pinned: tuple[int, int] | None) -> Merged:
        if not self.is_readable:
            return Merged(Node({}), self.faults)
        profile = self.profiles.get(name)
        root = profile.merged_over(self.root) if profile and profile.table else self.root
        root = Node(
            {key: node for key, node in root.table.items() if key != "profiles"}, self.root.origin
        )
        expansion = Expansion(self._variables(root, name), environment, pinned)
        expanded = expansion.expand(root)
        whole = (
            Node({**root.table, "profiles": self.root.at("profiles")}, root.origin)
            if root.table
            else self.root
        )
        facts = [
            *self.faults,
            *map(
                _explained, schema_validation.check(whole, schema_validation.schema("dlt-project"))
            ),
            *expansion.faults,
        ]
        if "destinations" in root.table and (singular := root.get("destination")):
            reason, fix = (
                "`destinations` replaces it in this file",
                "move its entries under `destinations`",
            )
            facts.append(Ignored("`destination`", singular.origin.of_name, reason, fix))
        return Merged(expanded, facts, expansion.pending)

    def _variables(self, root: Node, profile: str) -> dict[str, str]:
        defaults = {
            "name": posixpath.basename(self.project_files.root or self.project_files.snapshot.root),
            "project_dir": ".",
            "data_dir": f"_data/{profile}",
            "local_dir": f"_data/{profile}/local",
            "current_profile": profile,
            "default_profile": self.default,
        }
        own = {
            key: node.text
            for key, node in root.at("project").table.items()
            if node.text and "{" not in node.text
        }
        return defaults | own


def _explained(fact: Mismatch | UnknownKey) -> Fact:
    if isinstance(fact, UnknownKey) and fact.name in _INHERITANCE_KEYS:
        fix = "share settings with a YAML anchor (`staging: &shared`, then `<<: *shared`) or with `!include`"
        return Ignored(f"`{fact.name}`", fact.origin, "dlt's profiles do not inherit", fix)
    return fact
