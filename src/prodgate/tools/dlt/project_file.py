"""A dlt+ project's `dlt.yml`: its includes, its profiles, and the pipelines that it declares."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from prodgate import shapes
from prodgate.documents import Format
from prodgate.documents.python import Expr, Function
from prodgate.documents.python.module import Import
from prodgate.files import ConfigFile, Environment, Site
from prodgate.model import Computed, Fact, Mismatch, Node, Origin, Reference, UnknownKey, Unread, Unreadable, quoted
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.arguments import Injection, Parameter, signature
from prodgate.tools.dlt.pipelines import Pipeline, Target
from prodgate.tools.dlt.project_variables import Expansion
from prodgate.tools.dlt.sources import BUILT_IN, built_in_parameters, source_search

IMPLICIT_PROFILES = ("tests", "access")
MOST_INCLUDES = 100
_INCLUDE = "!include "
_INHERITANCE_KEYS = ("extends", "inherits", "inherit", "inherits_from", "parent", "base")
_NOT_SETTINGS = ("project", "profiles", "pipelines", "datasets", "caches", "transformations", "destinations")


class Merged(NamedTuple):
    """One profile merged over the top level, with its variables expanded."""

    root: Node
    facts: Sequence[Fact] = ()
    pending: Mapping[Origin, Sequence[Fact]] = {}

    @property
    def settings(self) -> Node:
        """What the file serves as a provider: `destinations` under the singular name, without types."""
        table = {key: node for key, node in self.root.table.items() if key not in (*_NOT_SETTINGS, *_INHERITANCE_KEYS)}
        for served, key in (("destination", "destinations"), ("sources", "sources")):
            if entries := self.root.get(key):
                table[served] = entries._replace(value={name: _untyped(entry) for name, entry in entries.table.items()})
        return Node(table, self.root.origin)

    @property
    def destination_types(self) -> dict[str, Node]:
        entries = self.root.at("destinations").table.items()
        return {name: entry.table["type"] for name, entry in entries if entry.at("type").value}


def _untyped(entry: Node) -> Node:
    return entry._replace(value={key: node for key, node in entry.table.items() if key not in ("type", "with_args")})


class ProjectFile:
    def __init__(self, site: Site, path: str) -> None:
        self.site, self.path = site, path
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
        document = self.site.read(self.files[-1])
        self.faults += document.faults
        root = document.root or Node(None, document.origin)
        return self._with_includes(root, (*including, path)) if _INCLUDE in document.source.text else root

    def _with_includes(self, node: Node, including: tuple[str, ...]) -> Node:
        if node.table:
            return node._replace(
                value={key: self._with_includes(child, including) for key, child in node.table.items()}
            )
        if node.items:
            return node._replace(value=[self._with_includes(item, including) for item in node.items])
        if not node.text.startswith(_INCLUDE):
            return node
        path = posixpath.normpath(posixpath.join(posixpath.dirname(including[-1]), node.text.removeprefix(_INCLUDE)))
        if not self.site.repository.has(path):
            reason, fix = ("it includes a file that the repository lacks", "give a path from this file's folder")
        elif path in including or len(including) > 5 or len(self.files) > MOST_INCLUDES:
            reason, fix = (f"its includes loop, or are more than {MOST_INCLUDES} or 5 deep", "remove an `!include`")
        else:
            return self._load(path, including)
        self.faults.append(Unreadable(reason, node.origin, fix))
        return Node(None, node.origin)

    def merged(self, name: str, environment: Environment, pinned: tuple[int, int] | None) -> Merged:
        profile = self.profiles.get(name)
        root = profile.merged_over(self.root) if profile and profile.table else self.root
        root = Node({key: node for key, node in root.table.items() if key != "profiles"}, self.root.origin)
        expansion = Expansion(self._variables(root, name), environment, pinned)
        expanded = expansion.expand(root)
        whole = Node({**root.table, "profiles": self.root.at("profiles")}, root.origin) if root.table else self.root
        facts = [*map(_explained, shapes.check(whole, shapes.schema("dlt-project"))), *expansion.faults]
        return Merged(expanded, facts, expansion.pending)

    def _variables(self, root: Node, profile: str) -> dict[str, str]:
        defaults = {
            "name": posixpath.basename(self.site.root or self.site.repository.root),
            "project_dir": ".",
            "data_dir": f"_data/{profile}",
            "local_dir": f"_data/{profile}/local",
            "current_profile": profile,
            "default_profile": self.default,
        }
        own = {key: node.text for key, node in root.at("project").table.items() if node.text and "{" not in node.text}
        return defaults | own


def _explained(fact: Mismatch | UnknownKey) -> Fact:
    if isinstance(fact, UnknownKey) and fact.name in _INHERITANCE_KEYS:
        fix = "share settings with a YAML anchor (`staging: &shared`, then `<<: *shared`) or with `!include`"
        return Unread(f"`{fact.name}`", fact.origin, "dlt's profiles do not inherit", fix)
    return fact


def declared_pipelines(root: Node) -> Iterator[Pipeline]:
    for name, entry in root.at("pipelines").table.items():
        given = {key: node for key, node in entry.table.items() if node.value is not None}
        destination, staging = (Target(given[key]) if key in given else None for key in ("destination", "staging"))
        yield Pipeline(name, entry.origin, given, destination, staging, runs=True, open=True)


def declared_sources(root: Node, site: Site) -> Iterator[Injection | Fact]:
    sources = root.at("sources").table
    for pipeline, entry in root.at("pipelines").table.items():
        yield from _restrictions(entry, root)
        used = entry.at("source")
        source = sources.get(used.text, used)
        kind = source.table.get("type") or Node(used.text, source.origin)
        parameters = _parameters(kind.text, source.origin, site) if kind.text else []
        if parameters is not None:
            search = source_search(used.text, used.text, source.origin, (pipeline,))
            own = [parameter._replace(origin=source.origin) for parameter in parameters]
            yield Injection(f"source `{used.text}`", ("sources", used.text), search, own)
        elif "." in kind.text and not _is_own_module(kind.text, site):
            yield Computed(f"the arguments of source `{used.text}`", kind.origin, "keep its code inside the project")
        else:
            known = [name for name in (*sources, *BUILT_IN) if name != kind.text]
            fix = "declare it under `sources`, with a `type` that is built in or the path of a function"
            yield Reference("source", kind.text, kind.origin, known, fix)


def _restrictions(pipeline: Node, root: Node) -> Iterator[Fact]:
    destination = pipeline.at("destination")
    allowed = [item.text for item in root.at("datasets", pipeline.at("dataset_name").text, "destination").items]
    if allowed and destination.text and destination.text not in allowed:
        yield Mismatch(
            destination.origin, f"one that its dataset allows: {quoted(allowed, 'or')}", "add it under `datasets`"
        )
    for kind, built_in in (("source", BUILT_IN), ("destination", fields.destinations())):
        used = pipeline.at(kind)
        if root.at("project", "allow_undefined_entities").value is False and used.text in built_in:
            yield Reference(kind, used.text, used.origin, root.at(f"{kind}s").table, f"declare it under `{kind}s`")


def _parameters(kind: str, origin: Origin, site: Site) -> list[Parameter] | None:
    if (name := kind.rpartition(".")[2]) in BUILT_IN and (name == kind or kind.startswith("dlt.")):
        return built_in_parameters(name, origin)
    for dotted in (kind, f"sources.{kind}", f"sources.{kind}.{kind}", f"sources.{kind}.source"):
        function = site.code.imported(Import(dotted, 0, site.path("dlt.yml")))
        if isinstance(function, Expr):
            return signature(function) if isinstance(function.node, Function) else []
    return [] if _is_own_module(f"sources.{kind}.", site, exactly=True) else None


def _is_own_module(dotted: str, site: Site, exactly: bool = False) -> bool:
    module = dotted.rpartition(".")[0]
    names = [module] if exactly else [module, f"sources.{module}"]
    is_in_package = not exactly and module.startswith("sources.") and bool(site.files_in("sources"))
    return is_in_package or any(site.code.module(Import(name, 0, site.path("dlt.yml"))) for name in names)
