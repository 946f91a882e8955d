"""Opens a dlt project, and stacks each profile's providers for a rehearsal."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from prodgate.analysis.python import Module
from prodgate.documents import Document
from prodgate.model import Fact, Node
from prodgate.tools.dlt.code.flow import Flow
from prodgate.tools.dlt.code.overrides import RuntimeOverrides
from prodgate.tools.dlt.project.layout import Layout
from prodgate.tools.dlt.project.project_file import Merged
from prodgate.tools.dlt.project.unopened import unopened_files
from prodgate.tools.dlt.providers.lookup import Keys, Layer, Lookup
from prodgate.tools.dlt.resolve.profile_resolver import ProfileResolver
from prodgate.tools.dlt.resolve.resolver import Resolver
from prodgate.tools.dlt.unused.unused_keys import has_dlt_variable
from prodgate.tools.protocol import ProfileList, ProfileRequest, Reader, Resolution
from prodgate.workspace import ConfigFile, Environment, ProjectFiles

_COMMAND = re.compile(r"""["'][\w.]+:(\w+)["']""")


class DltReader(Reader):
    def __init__(self, project_files: ProjectFiles) -> None:
        self.project_files = project_files
        self.layout = Layout(project_files)
        commands = (
            _COMMAND.findall(project_files.text(project_files.path("pyproject.toml")))
            if project_files.has("pyproject.toml")
            else ()
        )
        self.flow = Flow(
            project_files.modules_using("dlt", _exported), project_files.code, commands
        )

    def config_files(self) -> Iterable[ConfigFile]:
        return self.layout.config_files()

    def profile_list(self, environment: Environment) -> ProfileList:
        return self.layout.profile_list(environment)

    def resolve(self, request: ProfileRequest) -> Resolution:
        name, environment = request.name, request.environment
        layout, project = self.layout, self.layout.project
        secrets, config = layout.documents("secrets", name), layout.documents("config", name)
        faults: list[Fact] = [
            fault for document in (*secrets, *config) for fault in document.faults
        ]
        merged = (
            project.merged(name, environment, layout.plus_version) if project else Merged(Node({}))
        )
        if faults or not merged.loads:
            return Resolution(layout.marker, [*faults, *merged.facts])
        overrides = RuntimeOverrides(self.project_files, self.flow, environment)
        in_sight = bool(secrets) or overrides.has_dotenv or has_dlt_variable(environment)
        written = [_merged(secrets), _merged(config), merged.settings]
        resolver = Resolver(
            Lookup(_layers(written, overrides), overrides.environment), merged.pending
        )
        profile_resolver = ProfileResolver(
            layout, name, resolver, overrides, verifiable=in_sight or environment.complete
        )
        facts = [
            *merged.facts,
            *profile_resolver.facts(merged.root),
            *unopened_files(layout, name),
            *layout.remarks(),
            *self.project_files.unread_scripts(),
        ]
        values = _overlaid(_stacked(written[::-1]), resolver.received)._replace(
            origin=layout.marker
        )
        return Resolution(layout.marker, facts, values, secrets_in_sight=in_sight)


def _exported(module: Module) -> Iterable[str]:
    """The functions, classes and pipelines that another module may set going without a word of dlt."""
    yield from module.defined_names & module.scope.bindings.keys() - {"main"}
    for call in module.calls:
        match call.parent:
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Attribute(attr="pipeline") | ast.Name("pipeline"))
            ):
                yield from [name] if call.scope is module.scope else []


def _merged(documents: Sequence[Document]) -> Node:
    return _stacked([document.root for document in documents if document.root])


def _stacked(weakest_first: Sequence[Node]) -> Node:
    return reduce(lambda weaker, root: root.merged_over(weaker), weakest_first, Node({}))


def _layers(written: Sequence[Node], overrides: RuntimeOverrides) -> list[Layer]:
    """Code that assigns to `dlt.secrets` or `dlt.config` changes the document of that provider."""
    secrets, config, project = written
    return [
        Layer(overrides.tables["dlt.secrets"].merged_over(secrets), holds_secrets=True),
        Layer(overrides.tables["dlt.config"].merged_over(config), holds_secrets=False),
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
