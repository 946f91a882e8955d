"""Loads one of SAYN's files as SAYN does: with most names in lower case, and by its schema."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.documents import Document
from prodgate.model import Duplicate, Fact, Node, Reference
from prodgate.tools.sayn.facts import Referent

NAMING_KEYS = (
    "database_prefix",
    "database_suffix",
    "database_override",
    "schema_prefix",
    "schema_suffix",
    "schema_override",
    "table_prefix",
    "table_suffix",
    "table_override",
)

_Conversion = Callable[[Node], Node]


class LoadedFile(NamedTuple):
    """The content of project.yaml, settings.yaml or a task file."""

    root: Node
    faults: Sequence[Fact] = ()  # SAYN stops at any of these
    case_duplicates: Sequence[Duplicate] = ()  # SAYN silently keeps the later of each pair


def lower_case(node: Node) -> Node:
    """A name, or a list of names, in lower case. SAYN takes a number or a boolean as a name too."""
    if node.items:
        return node._replace(value=[lower_case(item) for item in node.items])
    if isinstance(node.value, str | int | float):
        return node._replace(value=str(node.value).lower())
    return node


def load_project(document: Document) -> LoadedFile:
    loader = _FileLoader()
    conversions: dict[str, _Conversion] = {
        **dict.fromkeys([*NAMING_KEYS, "required_credentials", "default_db"], lower_case),
        "parameters": loader.optional_map,
        "presets": partial(loader.optional_map, each=loader.map),
        "groups": loader.map,
    }
    loaded = loader.load(document, "sayn-project", conversions)
    return _with_references(loaded, _project_references(loaded.root))


def load_settings(document: Document) -> LoadedFile:
    loader = _FileLoader()
    in_profile: dict[str, _Conversion] = {
        **dict.fromkeys([*NAMING_KEYS, "default_run"], lower_case),
        "credentials": partial(loader.map, each=lower_case),
        "parameters": loader.optional_map,
    }
    conversions: dict[str, _Conversion] = {
        "default_profile": lower_case,
        "credentials": loader.map,
        "profiles": partial(loader.map, each=partial(_converted, conversions=in_profile)),
    }
    loaded = loader.load(document, "sayn-settings", conversions)
    return _with_references(loaded, _settings_references(loaded.root))


def load_tasks(document: Document) -> LoadedFile:
    loader = _FileLoader()
    map_of_maps = partial(loader.map, each=loader.map)
    conversions = dict.fromkeys(("tasks", "presets", "tests"), map_of_maps)
    return loader.load(document, "sayn-tasks", conversions)


def _unchanged(node: Node) -> Node:
    return node


class _FileLoader:
    """Converts one file, and notes the keys that collide in lower case."""

    def __init__(self) -> None:
        self._duplicates: list[Duplicate] = []

    def load(
        self, document: Document, schema: str, conversions: Mapping[str, _Conversion]
    ) -> LoadedFile:
        if document.root is None or document.faults:
            return LoadedFile(Node(None, document.origin), document.faults)
        root = _converted(document.root, conversions)
        faults = schema_validation.check(root, schema_validation.schema(schema))
        return LoadedFile(root, faults, self._duplicates)

    def map(self, node: Node, each: _Conversion = _unchanged) -> Node:
        """A map with its keys in lower case."""
        if not node.table:
            return node
        table: dict[str, Node] = {}
        for key, child in node.table.items():
            earlier = table.get(key.lower())
            if earlier:
                self._duplicates.append(Duplicate(key, child.origin.of_name, earlier.origin))
            table[key.lower()] = each(child)
        return node._replace(value=table)

    def optional_map(self, node: Node, each: _Conversion = _unchanged) -> Node:
        """A map of which SAYN only asks whether it is empty, so that `[]` passes for none."""
        if node.value in ([], ""):
            return node._replace(value=None)
        return self.map(node, each)


def _converted(node: Node, conversions: Mapping[str, _Conversion]) -> Node:
    if not node.table:
        return node
    table = {key: conversions.get(key, _unchanged)(child) for key, child in node.table.items()}
    return node._replace(value=table)


def _with_references(loaded: LoadedFile, references: Iterable[Reference]) -> LoadedFile:
    """A file with its undefined names as faults. SAYN looks at those only if its shape is right."""
    if loaded.faults:
        return loaded
    return loaded._replace(faults=[use for use in references if use.name not in use.defined])


def _project_references(project: Node) -> Iterator[Reference]:
    default = project.at("default_db")
    if default.value is not None:
        required = [item.text for item in project.at("required_credentials").items]
        detail = Referent.DEFAULT_DATABASE
        yield Reference("credential", default.text, default.origin, required, detail=detail)


def _settings_references(settings: Node) -> Iterator[Reference]:
    """The names in every profile, since SAYN checks them all whichever one is asked for."""
    profiles = settings.at("profiles").table
    default = settings.at("default_profile")
    if default.value is not None:
        detail = Referent.DEFAULT_PROFILE
        yield Reference("profile", default.text, default.origin, profiles, detail=detail)
    credentials = settings.at("credentials").table
    for profile in profiles.values():
        for name in profile.at("credentials").table.values():
            detail = Referent.PROFILE_CREDENTIAL
            yield Reference("credential", name.text, name.origin, credentials, detail=detail)
