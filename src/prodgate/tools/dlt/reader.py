"""Opens a dlt project, and stacks each profile's providers for a rehearsal."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from prodgate.documents import Document
from prodgate.documents.python import Module
from prodgate.files import ConfigFile, Environment, Site
from prodgate.model import Fact, Node
from prodgate.tools.dlt.flow import Flow
from prodgate.tools.dlt.layout import Layout
from prodgate.tools.dlt.lookup import Keys, Layer, Lookup
from prodgate.tools.dlt.project_file import Merged
from prodgate.tools.dlt.rehearsal import Rehearsal
from prodgate.tools.dlt.resolver import Resolver
from prodgate.tools.dlt.strays import has_dlt_variable
from prodgate.tools.dlt.supplies import Supplies
from prodgate.tools.dlt.unopened import unopened_files
from prodgate.tools.protocol import Catalogue, Resolution

_COMMAND = re.compile(r"""["'][\w.]+:(\w+)["']""")


class DltReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.layout = Layout(site)
        commands = _COMMAND.findall(site.text(site.path("pyproject.toml"))) if site.has("pyproject.toml") else ()
        self.flow = Flow(site.modules_using("dlt", _exported), site.code, commands)

    def config_files(self) -> Iterable[ConfigFile]:
        return self.layout.config_files()

    def catalogue(self, environment: Environment) -> Catalogue:
        return self.layout.catalogue(environment)

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution:
        layout, project = self.layout, self.layout.project
        secrets, config = layout.documents("secrets", name), layout.documents("config", name)
        faults: list[Fact] = [fault for document in (*secrets, *config) for fault in document.faults]
        merged = project.merged(name, environment, layout.plus_version) if project else Merged(Node({}))
        if faults or not merged.loads:
            return Resolution(layout.marker, [*faults, *merged.facts])
        supplies = Supplies(self.site, self.flow, environment)
        in_sight = bool(secrets) or supplies.has_dotenv or has_dlt_variable(environment)
        written = [_merged(secrets), _merged(config), merged.settings]
        resolver = Resolver(Lookup(_layers(written, supplies), supplies.environment), merged.pending)
        rehearsal = Rehearsal(layout, name, resolver, supplies, verifiable=in_sight or environment.complete)
        facts = [
            *merged.facts,
            *rehearsal.facts(merged.root),
            *unopened_files(layout, name),
            *layout.remarks(),
            *self.site.unread_scripts(),
        ]
        values = _overlaid(_stacked(written[::-1]), resolver.received)._replace(origin=layout.marker)
        return Resolution(layout.marker, facts, values, secrets_in_sight=in_sight)


def _exported(module: Module) -> Iterable[str]:
    """The functions, classes and pipelines that another module may set going without a word of dlt."""
    yield from module.defined_names & module.scope.bindings.keys() - {"main"}
    for call in module.calls:
        match call.parent:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr="pipeline") | ast.Name("pipeline"))):
                yield from [name] if call.scope is module.scope else []


def _merged(documents: Sequence[Document]) -> Node:
    return _stacked([document.root for document in documents if document.root])


def _stacked(weakest_first: Sequence[Node]) -> Node:
    return reduce(lambda weaker, root: root.merged_over(weaker), weakest_first, Node({}))


def _layers(written: Sequence[Node], supplies: Supplies) -> list[Layer]:
    """Code that assigns to `dlt.secrets` or `dlt.config` changes the document of that provider."""
    secrets, config, project = written
    return [
        Layer(supplies.tables["dlt.secrets"].merged_over(secrets), holds_secrets=True),
        Layer(supplies.tables["dlt.config"].merged_over(config), holds_secrets=False),
        Layer(project, holds_secrets=True),
    ]


def _overlaid(written: Node, received: Mapping[Keys, Node]) -> Node:
    """Everything that the files say, under what each pipeline, destination and source really receives."""
    table = {**written.table, **received.get((), Node({})).table}
    by_key: dict[str, dict[Keys, Node]] = {}
    for path in filter(None, received):
        by_key.setdefault(path[0], {})[path[1:]] = received[path]
    for key, below in by_key.items():
        table[key] = _overlaid(table.get(key, Node({}, next(iter(below.values())).origin)), below)
    return Node(table, written.origin)
