"""Loads one of SAYN's files as it does: with most names in lower case, and checked against its schema."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.documents import Document
from prodgate.model import Duplicate, Fact, Node, Reference

NAMING = [
    f"{part}_{change}"
    for part in ("database", "schema", "table")
    for change in ("prefix", "suffix", "override")
]

_Change = Callable[[Node], Node]


class Loaded(NamedTuple):
    """SAYN stops at any of the `faults`. It takes the `repeats`, names that differ only in case, silently."""

    root: Node
    faults: list[Fact]
    repeats: list[Fact]


def lowered(node: Node) -> Node:
    """A name, or a list of names. SAYN takes a number or a boolean as one too."""
    if node.items:
        return node._replace(value=[lowered(item) for item in node.items])
    return (
        node._replace(value=str(node.value).lower())
        if isinstance(node.value, str | int | float)
        else node
    )


def load_project(document: Document) -> Loaded:
    loader = _Loader()
    names = dict.fromkeys([*NAMING, "required_credentials", "default_db"], lowered)
    maps: dict[str, _Change] = {
        "parameters": loader.optional_map,
        "presets": partial(loader.optional_map, each=loader.map),
        "groups": loader.map,
    }
    return loader.load(document, "sayn-project", {**names, **maps}, _default_db)


def load_settings(document: Document) -> Loaded:
    loader = _Loader()
    in_profile: dict[str, _Change] = {
        **dict.fromkeys([*NAMING, "default_run"], lowered),
        "credentials": partial(loader.map, each=lowered),
        "parameters": loader.optional_map,
    }
    changes: dict[str, _Change] = {
        "default_profile": lowered,
        "credentials": loader.map,
        "profiles": partial(loader.map, each=partial(_changed, changes=in_profile)),
    }
    return loader.load(document, "sayn-settings", changes, _profiles_and_credentials)


def load_tasks(document: Document) -> Loaded:
    loader = _Loader()
    changes = dict.fromkeys(("tasks", "presets", "tests"), partial(loader.map, each=loader.map))
    return loader.load(document, "sayn-tasks", changes)


class _Loader:
    def __init__(self) -> None:
        self.repeats: list[Fact] = []

    def load(
        self,
        document: Document,
        schema: str,
        changes: Mapping[str, _Change],
        references: Callable[[Node], Iterator[Reference]] = lambda root: iter(()),
    ) -> Loaded:
        if document.root is None or document.faults:
            return Loaded(Node(None, document.origin), list(document.faults), [])
        root = _changed(document.root, changes)
        faults: list[Fact] = [*schema_validation.check(root, schema_validation.schema(schema))]
        return Loaded(
            root,
            faults or [use for use in references(root) if use.name not in use.defined],
            self.repeats,
        )

    def map(self, node: Node, each: _Change = lambda child: child) -> Node:
        """A map with its keys in lower case."""
        table: dict[str, Node] = {}
        for key, child in node.table.items():
            if key.lower() in table:
                self.repeats.append(Duplicate(key, child.origin.of_name, table[key.lower()].origin))
            table[key.lower()] = each(child)
        return node._replace(value=table) if table else node

    def optional_map(self, node: Node, each: _Change = lambda child: child) -> Node:
        """Where SAYN asks only whether the map is empty, `[]` passes for none."""
        return node._replace(value=None) if node.value in ([], "") else self.map(node, each)


def _changed(node: Node, changes: Mapping[str, _Change]) -> Node:
    table = {
        key: changes[key](child) if key in changes else child for key, child in node.table.items()
    }
    return node._replace(value=table) if table else node


def _default_db(project: Node) -> Iterator[Reference]:
    if (default := project.at("default_db")).value is not None:
        required = [item.text for item in project.at("required_credentials").items]
        yield Reference(
            "credential", default.text, default.origin, required, "add it to `required_credentials`"
        )


def _profiles_and_credentials(settings: Node) -> Iterator[Reference]:
    """SAYN checks every profile, whichever one is asked for."""
    profiles, credentials = settings.at("profiles").table, settings.at("credentials").table
    if (default := settings.at("default_profile")).value is not None:
        yield Reference(
            "profile", default.text, default.origin, profiles, "add it under `profiles`"
        )
    fix = "add it under `credentials`: a broken profile stops all the others"
    for profile in profiles.values():
        for name in profile.at("credentials").table.values():
            yield Reference("credential", name.text, name.origin, credentials, fix)
