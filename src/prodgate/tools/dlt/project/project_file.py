"""A dlt+ project's `dlt.yml`: its includes, and each profile merged over the top level."""

import posixpath
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.documents import Format
from prodgate.model import Fact, Fault, Mismatch, Node, Origin, UnknownKey, Unreadable
from prodgate.tools.dlt.facts import DltFault
from prodgate.tools.dlt.project.project_variables import VariableExpander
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
    *_INHERITANCE_KEYS,
)


class MergedProfile(NamedTuple):
    """One profile merged over the top level, with its variables expanded."""

    root: Node
    facts: Sequence[Fact] = ()
    # Facts about a value that matter only if something uses that value.
    facts_if_used: Mapping[Origin, Sequence[Fact]] = MappingProxyType({})

    @property
    def loads(self) -> bool:
        return not any(map(_stops_loading, self.facts))

    @property
    def settings(self) -> Node:
        """What the file serves as a provider. `destinations` is served as `destination`."""
        table = {key: node for key, node in self.root.table.items() if key not in _NOT_SETTINGS}
        for key, served_as in (("destinations", "destination"), ("sources", "sources")):
            entries = self.root.get(key)
            if entries:
                untyped = {name: _without_type(entry) for name, entry in entries.table.items()}
                table[served_as] = Node(untyped, entries.origin)
        return Node(table, self.root.origin)


def _stops_loading(fact: Fact) -> bool:
    if isinstance(fact, UnknownKey):
        return fact.refused
    if isinstance(fact, Mismatch):
        return fact.stops
    if isinstance(fact, Fault):
        return fact.kind not in (DltFault.INHERITANCE_KEY, DltFault.REPLACED_SECTION)
    return isinstance(fact, Unreadable)


def _is_malformed(fact: Fact) -> bool:
    return isinstance(fact, Fault) and fact.kind is DltFault.MALFORMED_BRACES


def _without_type(entry: Node) -> Node:
    table = {key: node for key, node in entry.table.items() if key not in ("type", "with_args")}
    return Node(table, entry.origin, entry.overrode)


class DltProjectFile:
    """A dlt.yml, with the files that it includes."""

    def __init__(self, project_files: ProjectFiles, path: str) -> None:
        self._project_files = project_files
        self.files: list[ConfigFile] = []
        self._faults: list[Fact] = []
        self.root = self._load(path, including=())
        self.profiles = self.root.at("profiles").table
        self.default_profile = self.root.at("project", "default_profile").text or "dev"
        self.is_readable = not any(map(_stops_loading, self._faults))

    def _load(self, path: str, including: tuple[str, ...]) -> Node:
        file = ConfigFile(path, Format.YAML_1_1)
        self.files.append(file)
        document = self._project_files.read(file)
        self._faults += document.faults
        root = document.root or Node(None, document.origin)
        if _INCLUDE not in document.source.text:
            return root
        return root.mapped(lambda scalar: self._follow_include(scalar, (*including, path)))

    def _follow_include(self, node: Node, including: tuple[str, ...]) -> Node:
        if not node.text.startswith(_INCLUDE):
            return node
        folder = posixpath.dirname(including[-1])
        path = posixpath.normpath(posixpath.join(folder, node.text.removeprefix(_INCLUDE)))
        is_past_limit = len(including) > DEEPEST_INCLUDE or len(self.files) > MOST_INCLUDES
        if not self._project_files.snapshot.has(path):
            self._faults.append(Fault(DltFault.ABSENT_INCLUDE, node.origin))
        elif path in including or is_past_limit:
            self._faults.append(Fault(DltFault.ENDLESS_INCLUDE, node.origin))
        else:
            return self._load(path, including)
        return Node(None, node.origin)

    def merge_profile(
        self, name: str, environment: Environment, version: tuple[int, int] | None
    ) -> MergedProfile:
        """`version` is that of dlt-plus, if the project pins one."""
        if not self.is_readable:
            return MergedProfile(Node({}), self._faults)
        merged = self.root
        profile = self.profiles.get(name)
        if profile and profile.table:
            merged = profile.merged_over(self.root)
        table = {key: node for key, node in merged.table.items() if key != "profiles"}
        root = Node(table, self.root.origin)

        expander = VariableExpander(self._project_variables(root, name), environment, version)
        expanded = root.mapped(expander.expand)
        facts = [*self._faults, *self._check_schema(root)]
        for value_facts in expander.facts_by_value.values():
            facts += [fact for fact in value_facts if _is_malformed(fact)]
        if "destinations" in table and "destination" in table:
            facts.append(Fault(DltFault.REPLACED_SECTION, table["destination"].origin.of_name))
        return MergedProfile(expanded, facts, expander.facts_by_value)

    def _check_schema(self, root: Node) -> list[Fact]:
        whole = self.root
        if root.table:
            whole = Node({**root.table, "profiles": self.root.at("profiles")}, root.origin)
        facts: list[Fact] = []
        for fact in schema_validation.check(whole, schema_validation.schema("dlt-project")):
            if isinstance(fact, UnknownKey) and fact.name in _INHERITANCE_KEYS:
                facts.append(Fault(DltFault.INHERITANCE_KEY, fact.origin, [fact.name]))
            else:
                facts.append(fact)
        return facts

    def _project_variables(self, root: Node, profile: str) -> dict[str, str]:
        files = self._project_files
        variables = {
            "name": posixpath.basename(files.root or files.snapshot.root),
            "project_dir": ".",
            "data_dir": f"_data/{profile}",
            "local_dir": f"_data/{profile}/local",
            "current_profile": profile,
            "default_profile": self.default_profile,
        }
        for key, node in root.at("project").table.items():
            if node.text and "{" not in node.text:
                variables[key] = node.text
        return variables
