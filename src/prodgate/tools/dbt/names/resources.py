"""Lists the resources of one project: its models, seeds, snapshots, sources, tests and others."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from prodgate.model import Node, Origin
from prodgate.tools.dbt.code.files import CodeFile, CodeKind
from prodgate.tools.dbt.code.index import CodeIndex
from prodgate.tools.dbt.code.outline import Link, Outline, links_in
from prodgate.tools.dbt.names.generic_tests import GenericTest, tests_of

REFABLE = ("model", "seed", "snapshot")
_KINDS = {
    CodeKind.MODEL: "model",
    CodeKind.PYTHON_MODEL: "model",
    CodeKind.SEED: "seed",
    CodeKind.TEST: "test",
    CodeKind.ANALYSIS: "analysis",
}
# The sections of a property file that describe a file's resource, and those that define their own.
DESCRIBING = {
    "models": "model",
    "seeds": "seed",
    "snapshots": "snapshot",
    "analyses": "analysis",
    "data_tests": "test",
}
_DEFINING = {
    "exposures": "exposure",
    "metrics": "metric",
    "saved_queries": "saved_query",
    "semantic_models": "semantic_model",
    "unit_tests": "unit_test",
}
_SNAPSHOT = re.compile(r"\{%[-+]?\s*snapshot\s+(\w+)")


@dataclass(eq=False)
class Resource:
    """A node of dbt's graph. The kind `unread` stands for all in a file that was not parsed."""

    kind: str
    name: str
    fqn: tuple[str, ...]  # the project, the folders and the name, as dbt selects by them
    file: CodeFile
    index: CodeIndex  # of its project
    entry: Node | None = None  # in a property file
    configs: list[Node] = field(default_factory=list)  # from that file, the weakest first
    links: list[Link] | None = field(default_factory=list)  # from that file; None if unknown
    version: str = ""
    is_latest: bool = True
    test: GenericTest | None = None
    outline: Outline | None = None  # of its SQL or Python file

    @property
    def code(self) -> str:
        if self.outline is None:
            return self.index.unread_properties.get(self.file, "")
        return self.outline.code

    @property
    def origin(self) -> Origin:
        if self.entry is not None and self.file.kind is CodeKind.PROPERTIES:
            return self.entry.at("name").origin
        return self.index.project.files.origin_of(self.file.path)

    def place_of(self, pattern: str) -> Origin:
        """Where the group of a pattern is in its file."""
        document = self.index.project.sql(self.file.path)
        found = re.search(pattern, document.source.text)
        if found is None:
            return document.origin
        return Origin(document.source, (found[1],), *found.span(1))


class ProjectResources:
    """The resources of a project, or of one package."""

    def __init__(self, index: CodeIndex) -> None:
        self.index = index
        self.name = index.project.name
        self.undescribed: list[tuple[str, Node]] = []  # the entries that describe nothing, by kind
        self.redescribed: list[tuple[Node, Node]] = []  # a second entry, with the first
        self._declared: dict[CodeFile, list[Resource]] = {}
        self._by_name: dict[tuple[str, str], list[Resource]] = {}
        self.all: list[Resource] = []
        for file in index.files:
            for resource in self._defined_by(file):
                self._by_name.setdefault((resource.kind, resource.name), []).append(resource)
                self.all.append(resource)
        for file in index.property_files:
            for section, kind in DESCRIBING.items():
                for entry in index.properties(file).at(section).items:
                    self._describe(kind, entry)
            self.all += self.declared_in(file)
        for file in index.unread_properties:
            self.all.append(self._resource("unread", file, ""))

    @cached_property
    def snapshots(self) -> list[Resource]:
        return [resource for resource in self.all if resource.kind == "snapshot"]

    @cached_property
    def groups(self) -> set[str]:
        names: set[str] = set()
        for file in self.index.property_files:
            names.update(map(name_of, self.index.properties(file).at("groups").items))
        return names

    def declared_in(self, file: CodeFile) -> list[Resource]:
        """The resources that a property file defines itself."""
        if file not in self._declared:
            self._declared[file] = list(self._declarations(file, self.index.properties(file)))
        return self._declared[file]

    def _resource(self, kind: str, file: CodeFile, *names: str) -> Resource:
        fqn = (self.name, *file.parts[:-1], *names)
        outline = self.index.outlines.get(file)
        return Resource(kind, names[-1], fqn, file, self.index, outline=outline)

    def _defined_by(self, file: CodeFile) -> Iterator[Resource]:
        if file.kind in _KINDS:
            yield self._resource(_KINDS[file.kind], file, file.parts[-1])
        elif file.kind is CodeKind.SNAPSHOT:
            for name in _SNAPSHOT.findall(self.index.outlines[file].code):
                yield self._resource("snapshot", file, file.parts[-1], name)

    def _describe(self, kind: str, entry: Node) -> None:
        if entry.at("versions").items:
            self._describe_versions(entry)
            return
        resources = self._by_name.get((kind, name_of(entry)), [])
        if not resources and kind in REFABLE and not entry.get("relation"):
            self.undescribed.append((kind, entry))
        for resource in resources:
            if resource.entry is not None and kind in REFABLE:
                self.redescribed.append((entry, resource.entry))
            resource.entry = entry
            resource.configs = [_only(entry, "group", "access"), entry.at("config")]

    def _describe_versions(self, entry: Node) -> None:
        name = name_of(entry)
        versions = {str(version.at("v").value): version for version in entry.at("versions").items}
        latest = str(entry.at("latest_version").value or max(versions, key=_version_order))
        for number, version in versions.items():
            stem = version.at("defined_in").text or f"{name}_v{number}"
            if number == latest and ("model", stem) not in self._by_name:
                stem = name
            for resource in self._by_name.get(("model", stem), []):
                resource.name, resource.entry = name, entry
                resource.fqn = (*resource.fqn[:-1], name, f"v{number}")
                resource.version, resource.is_latest = number, number == latest
                resource.configs = [_only(entry, "group", "access"), entry.at("config")]
                resource.configs += [_only(version, "access"), version.at("config")]

    def _declarations(self, file: CodeFile, root: Node) -> Iterator[Resource]:
        for source in root.at("sources").items:
            for table in source.at("tables").items:
                resource = self._resource("source", file, name_of(source), name_of(table))
                configs = [*_configs_of(source), *_configs_of(table)]
                yield replace(resource, entry=table, configs=configs)
                link = Link("source", name_of(source), name_of(table))
                tags = [_only(source, "tags"), _only(table, "tags")]
                yield from self._tests(file, table, link, tags)
        for section in ("models", "seeds", "snapshots"):
            for entry in root.at(section).items:
                for version in entry.at("versions").items or [Node(None)]:
                    link = Link("ref", "", name_of(entry), str(version.at("v").value or ""))
                    yield from self._tests(file, entry, link, [])
                    if version.table.keys() & {"columns", "tests", "data_tests"}:
                        unknown = self._resource("unread", file, "")
                        yield replace(unknown, links=None)
                if section == "snapshots" and entry.get("relation"):
                    yield self._declaration("snapshot", file, entry)
        for section, kind in _DEFINING.items():
            for entry in root.at(section).items:
                yield self._declaration(kind, file, entry)

    def _declaration(self, kind: str, file: CodeFile, entry: Node) -> Resource:
        resource = self._resource(kind, file, name_of(entry))
        resource.links = _links_at(_only(entry, "relation", "depends_on", "model"))
        if kind == "unit_test":
            model = entry.at("model")
            resource = self._resource(kind, file, model.text, name_of(entry))
            resource.links = [Link("ref", "", model.text, origin=model.origin)]
        if kind in ("metric", "saved_query"):
            resource.links = None
        return replace(resource, entry=entry, configs=_configs_of(entry))

    def _tests(
        self, file: CodeFile, entry: Node, link: Link, inherited: list[Node]
    ) -> Iterator[Resource]:
        folders = posixpath.relpath(file.path, self.index.project.root or ".").split("/")[1:-1]
        for test in tests_of(entry):
            name = test.full_name(link)
            configs = [*inherited, *(_only(one, "tags") for one in _configs_of(test.column))]
            configs += [_only(test.settings, "tags", "enabled"), test.settings.at("config")]
            links = [link, *_links_at(Node(dict(test.arguments)))]
            fqn = (self.name, *folders, name)
            yield Resource("test", name, fqn, file, self.index, None, configs, links, test=test)


def name_of(entry: Node) -> str:
    return str(entry.at("name").value or "")


def _only(entry: Node, *keys: str) -> Node:
    return Node({key: entry.table[key] for key in keys if key in entry.table})


def _configs_of(entry: Node) -> list[Node]:
    return [_only(entry, "tags"), entry.at("config")]


def _links_at(node: Node) -> list[Link]:
    links = []
    for scalar in node.scalars():
        links += [link._replace(origin=scalar.origin) for link in links_in(scalar.text)]
    return links


def _version_order(version: str) -> tuple[float, str]:
    if re.fullmatch(r"\d+(?:\.\d+)?", version):
        return float(version), ""
    return 0, version
