"""A team's own JSON Schemas, applied to production profiles. A `$ref` is never fetched."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jsonschema import (
    Draft4Validator,
    Draft6Validator,
    Draft7Validator,
    Draft201909Validator,
    Draft202012Validator,
    SchemaError,
    validators,
)
from jsonschema.protocols import Validator
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from prodgate import schema_validation
from prodgate.documents import Document, Format
from prodgate.engine.config.errors import refuse, root_of
from prodgate.engine.config.files import Config
from prodgate.model import Mismatch, Node, Origin, dotted
from prodgate.workspace import Snapshot, is_yaml

_URL = r"[A-Za-z][\w+.-]*:|//"
# By a part of their URLs, which people spell in several ways.
_OLDER_DIALECTS: dict[str, type[Validator]] = {
    "draft-04": Draft4Validator,
    "draft-06": Draft6Validator,
    "draft-07": Draft7Validator,
    "2019-09": Draft201909Validator,
}
_FORBIDDEN: dict[str, Any] = {"not": {}, "x-expected": "left out", "x-fix": "delete it"}


def violations(values: Node, config: Config, snapshot: Snapshot) -> Iterator[Mismatch]:
    """Where a profile's values fail the schemas that a configuration lists."""
    for entry in config.root.at("schemas").items:
        try:
            build = partial(_validator, snapshot, entry)
            validator = snapshot.cached(("team schema", entry.origin), build)
            faults = schema_validation.check_with(values, validator)
        except (Unresolvable, RecursionError, re.error):
            help = (
                "look in it for a `$ref` that leads to itself, an `$id` below its top, "
                "or a faulty pattern"
            )
            refuse(entry.origin, "this schema cannot be applied", help)
        for fault in faults:
            if isinstance(fault, Mismatch):
                yield fault._replace(policy=entry.text)
            elif not fault.origin.is_default:  # A tool's default cannot be deleted.
                expected, help = _FORBIDDEN["x-expected"], _FORBIDDEN["x-fix"]
                yield Mismatch(fault.origin, expected, help, policy=entry.text)


def _validator(snapshot: Snapshot, entry: Node) -> Validator:
    files = _SchemaFiles(snapshot, entry.origin)
    uri = files.load(entry.text, entry.origin)
    return Draft202012Validator({"$ref": uri}, registry=files.registry())


class _SchemaFiles:
    """A schema and every file that it refers to.

    All are read first, so that a bad `$ref` is refused even if no value reaches it.
    """

    def __init__(self, snapshot: Snapshot, listed_at: Origin) -> None:
        self._snapshot = snapshot
        # A configuration that is not in the snapshot came from --config, and so do its schemas.
        self._on_disk = not snapshot.has(listed_at.path)
        self._schemas: dict[str, Resource[Any]] = {}
        self._references: dict[str, Origin] = {}

    def load(self, name: str, named_at: Origin) -> str:
        """Read a schema, whose path starts from the file that names it, and give its URI."""
        if re.match(_URL, name):
            help = "copy it beside this file, and write its path here"
            refuse(named_at, "prodgate fetches no schema", help)
        path = os.path.normpath(os.path.join(os.path.dirname(named_at.path), name))
        path = path.replace(os.sep, "/")
        uri = Path(self._snapshot.root, path).as_uri()
        if uri in self._schemas:
            return uri
        root = root_of(self._document(path, named_at))
        self._schemas[uri] = _resource(root)
        for reference in _references(root):
            file, _, fragment = reference.text.partition("#")
            target = uri
            if file:
                target = self.load(unquote(file), reference.origin)
            self._references[f"{target}#{fragment}"] = reference.origin
        return uri

    def registry(self) -> Registry[Any]:
        registry: Registry[Any] = Registry().with_resources(self._schemas.items())
        for target, origin in self._references.items():
            if not _leads_to_a_schema(registry, target):
                refuse(origin, "this `$ref` leads to no schema", "correct the part after `#`")
        return registry

    def _document(self, path: str, named_at: Origin) -> Document:
        form = Format.JSON
        if is_yaml(path):
            form = Format.YAML
        full_path = self._snapshot.absolute(path)
        if self._on_disk and os.path.isfile(full_path):
            return self._snapshot.named_document(full_path, form)
        if self._on_disk or not self._snapshot.has(path):
            help = "correct the path, which starts from this file's folder, or `git add` the schema"
            refuse(named_at, f"there is no schema {path}", help)
        return self._snapshot.document(path, form)


def _resource(root: Node) -> Resource[Any]:
    """A file's schema, without the `$id` that would turn its relative references into URLs."""
    schema = _to_schema(root)
    if not isinstance(schema, dict):
        help = 'start with `{"properties": {}}`'
        refuse(root.origin, "a schema must be a table of keywords", help)
    dialect = _dialect_of(root)
    dialect_uri = dialect.META_SCHEMA["$schema"]
    try:
        dialect.check_schema(schema)
    except SchemaError as error:
        origin = root.descendant(error.absolute_path).origin
        problem = f"`{dotted(origin.key)}` is not valid JSON Schema"
        refuse(origin, problem, f"correct it by {dialect_uri}")
    schema.pop("$id", None)
    schema.pop("id", None)
    return Resource.from_contents(schema | {"$schema": dialect_uri})


def _dialect_of(root: Node) -> type[Validator]:
    for url_part, dialect in _OLDER_DIALECTS.items():
        if url_part in root.at("$schema").text:
            return dialect
    return Draft202012Validator


def _to_schema(node: Node, parent_key: str = "") -> Any:
    """Plain data. A property whose schema is `false` is spelt out, or its key would be lost."""
    if node.items:
        return [_to_schema(item) for item in node.items]
    if not node.table:
        return node.value
    table = {}
    for key, child in node.table.items():
        if parent_key == "properties" and child.value is False:
            table[key] = _FORBIDDEN
        else:
            table[key] = _to_schema(child, key)
    return table


def _references(node: Node) -> Iterator[Node]:
    if node.at("$ref").text:
        yield node.at("$ref")
    for child in [*node.table.values(), *node.items]:
        yield from _references(child)


def _leads_to_a_schema(registry: Registry[Any], target: str) -> bool:
    dialect = validators.validator_for(registry.contents(target.partition("#")[0]))
    try:
        dialect.check_schema(registry.resolver().lookup(target).contents)
    except (Unresolvable, SchemaError, ValueError, TypeError):
        return False
    return True
