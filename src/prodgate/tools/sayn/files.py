"""Loads SAYN's files as it does: checked against their schemas, with most names in lower case."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from prodgate import shapes
from prodgate.documents import Document
from prodgate.model import Duplicate, Fact, Mismatch, Node, Reference

NAMING = [f"{part}_{change}" for part in ("database", "schema", "table") for change in ("prefix", "suffix", "override")]

_Changes = Mapping[str, Callable[[Node], Node]]


class Loaded(NamedTuple):
    """SAYN stops at any of the `faults`. It takes the `repeats`, names that differ only in case, silently."""

    root: Node
    faults: list[Fact]
    repeats: list[Fact]


class _Lowering:
    def __init__(self) -> None:
        self.repeats: list[Fact] = []

    def apply(self, node: Node, changes: _Changes) -> Node:
        if not node.table:
            return node
        return node._replace(value={k: changes[k](v) if k in changes else v for k, v in node.table.items()})

    def keys(self, node: Node, each: Callable[[Node], Node] = lambda child: child) -> Node:
        table: dict[str, Node] = {}
        for key, child in node.table.items():
            if key.lower() in table:
                self.repeats.append(Duplicate(key, child.origin.of_name, table[key.lower()].origin))
            table[key.lower()] = each(child)
        return node._replace(value=table) if table else node

    def entries(self, node: Node) -> Node:
        return self.keys(node, self.keys)

    def profile(self, node: Node) -> Node:
        changes: _Changes = {"credentials": lambda names: self.keys(names, lowered), "parameters": self.keys}
        return self.apply(node, {**dict.fromkeys([*NAMING, "default_run"], lowered), **changes})


def lowered(node: Node) -> Node:
    if node.items:
        return node._replace(value=[lowered(item) for item in node.items])
    return node._replace(value=str(node.value).lower()) if isinstance(node.value, str | int | float) else node


def _load(document: Document, schema: str, lowering: _Lowering, changes: _Changes) -> Loaded:
    if document.root is None or document.faults:
        return Loaded(Node(None, document.origin), list(document.faults), [])
    root = lowering.apply(document.root, changes)
    return Loaded(root, list(shapes.check(root, shapes.schema(schema))), lowering.repeats)


def load_project(document: Document) -> Loaded:
    lowering = _Lowering()
    names = dict.fromkeys([*NAMING, "required_credentials", "default_db"], lowered)
    tables = {"parameters": lowering.keys, "groups": lowering.keys, "presets": lowering.entries}
    loaded = _load(document, "sayn-project", lowering, names | tables)
    default, required = (
        loaded.root.at("default_db"),
        [item.text for item in loaded.root.at("required_credentials").items],
    )
    if default.text and default.text not in required and not loaded.faults:
        fix = "add it to `required_credentials`"
        loaded.faults.append(Reference("credential", default.text, default.origin, required, fix))
    return loaded


def load_settings(document: Document) -> Loaded:
    lowering = _Lowering()
    changes = {
        "default_profile": lowered,
        "credentials": lowering.keys,
        "profiles": lambda profiles: lowering.keys(profiles, lowering.profile),
    }
    loaded = _load(document, "sayn-settings", lowering, changes)
    return loaded if loaded.faults else loaded._replace(faults=list(_dangling(loaded.root)))


def _dangling(settings: Node) -> Iterator[Reference]:
    """SAYN checks every profile, whichever one is asked for."""
    profiles, credentials = settings.at("profiles").table, settings.at("credentials").table
    if (default := settings.at("default_profile")).value is not None and default.text not in profiles:
        yield Reference("profile", default.text, default.origin, profiles, "add it under `profiles`")
    for profile in profiles.values():
        for name in profile.at("credentials").table.values():
            if name.text not in credentials:
                fix = "add it under `credentials`: a broken profile stops all the others"
                yield Reference("credential", name.text, name.origin, credentials, fix)


def load_tasks(document: Document) -> Loaded:
    lowering = _Lowering()
    return _load(document, "sayn-tasks", lowering, dict.fromkeys(("tasks", "presets", "tests"), lowering.entries))


def check_profile_key(key: str, node: Node) -> list[Fact]:
    """Check a variable's value by the rules of the profile key that it replaces."""
    rules = shapes.schema("sayn-settings")["properties"]["profiles"]["additionalProperties"]["properties"][key]
    return [fault for fault in shapes.check(node, rules) if isinstance(fault, Mismatch)]
