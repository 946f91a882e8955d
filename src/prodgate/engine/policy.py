"""A team's own JSON Schemas, applied to resolved production profiles. A `$ref` is a path, and is never fetched."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache, reduce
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
from prodgate.engine.config import Config, refuse, root_of
from prodgate.engine.session import Workspace
from prodgate.model import Mismatch, Node, Origin, dotted
from prodgate.workspace import is_yaml

_URL = re.compile(r"[A-Za-z][\w+.-]*:|//")
# By a part of their URLs, which people spell in several ways.
_OLDER_DIALECTS: dict[str, type[Validator]] = {
    "draft-04": Draft4Validator,
    "draft-06": Draft6Validator,
    "draft-07": Draft7Validator,
    "2019-09": Draft201909Validator,
}
_FORBIDDEN: dict[str, Any] = {"not": {}, "x-expected": "left out", "x-fix": "delete it"}


def violations(values: Node, config: Config, workspace: Workspace) -> Iterator[Mismatch]:
    for entry in config.root.at("schemas").items:
        try:
            faults = schema_validation.check_with(
                values, _validator(workspace, entry.text, entry.origin)
            )
        except (Unresolvable, RecursionError, re.error):
            fix = "look in it for a `$ref` that leads to itself, an `$id` below its top, or a faulty pattern"
            refuse(entry.origin, "this schema cannot be applied", fix)
        for fault in faults:
            if isinstance(fault, Mismatch):
                yield fault._replace(policy=entry.text)
            elif (
                fault.origin.source or fault.origin.variable
            ):  # A tool's default cannot be deleted.
                yield Mismatch(
                    fault.origin, _FORBIDDEN["x-expected"], _FORBIDDEN["x-fix"], policy=entry.text
                )


@lru_cache(maxsize=32)
def _validator(workspace: Workspace, name: str, listed_at: Origin) -> Validator:
    files = _SchemaFiles(workspace, listed_at)
    uri = files.load(name, listed_at)
    return Draft202012Validator({"$ref": uri}, registry=files.registry())


class _SchemaFiles:
    """A schema and every file that it refers to. All are read first, so a bad `$ref` is refused even if unreached."""

    def __init__(self, workspace: Workspace, listed_at: Origin) -> None:
        self.workspace, self.snapshot = workspace, workspace.snapshot
        # A configuration that is not among the repository's files came from --config, and so do its schemas.
        self._on_disk = not self.snapshot.has(_file_of(listed_at))
        self._schemas: dict[str, Resource[Any]] = {}
        self._references: dict[str, Origin] = {}

    def load(self, name: str, named_at: Origin) -> str:
        """Read the file at a path from the file that names it, and give its URI."""
        if _URL.match(name):
            refuse(
                named_at,
                "prodgate fetches no schema",
                "copy it beside this file, and write its path here",
            )
        path = os.path.normpath(os.path.join(os.path.dirname(_file_of(named_at)), name))
        uri = Path(self.snapshot.root, path).as_uri()
        if uri not in self._schemas:
            root = root_of(self._document(path, named_at))
            self._schemas[uri] = _resource(root)
            for reference in _references(root):
                file, _, fragment = reference.text.partition("#")
                target = self.load(unquote(file), reference.origin) if file else uri
                self._references[f"{target}#{fragment}"] = reference.origin
        return uri

    def registry(self) -> Registry[Any]:
        registry: Registry[Any] = Registry().with_resources(self._schemas.items())
        for target, origin in self._references.items():
            if not _leads_to_a_schema(registry, target):
                refuse(origin, "this `$ref` leads to no schema", "correct the part after `#`")
        return registry

    def _document(self, path: str, named_at: Origin) -> Document:
        form = Format.YAML if is_yaml(path) else Format.JSON
        full = os.path.join(self.snapshot.root, path)
        if not (os.path.isfile(full) if self._on_disk else self.snapshot.has(path)):
            fix = "correct the path, which starts from this file's folder, or `git add` the schema"
            refuse(named_at, f"there is no schema {path}", fix)
        return (
            self.workspace.given(full, form)
            if self._on_disk
            else self.snapshot.document(path, form)
        )


def _file_of(origin: Origin) -> str:
    return origin.source.path if origin.source else ""


def _resource(root: Node) -> Resource[Any]:
    """A file's schema, without the `$id` that would turn its relative references into URLs."""
    named = (
        dialect for part, dialect in _OLDER_DIALECTS.items() if part in root.at("$schema").text
    )
    dialect, schema = next(named, Draft202012Validator), _spelt_out(root)
    if not isinstance(schema, dict):
        refuse(
            root.origin, "a schema must be a table of keywords", 'start with `{"properties": {}}`'
        )
    try:
        dialect.check_schema(schema)
    except SchemaError as error:
        origin = reduce(Node.child, error.absolute_path, root).origin
        fix = f"correct it by {dialect.META_SCHEMA['$schema']}"
        refuse(origin, f"`{dotted(origin.key)}` is not valid JSON Schema", fix)
    keywords = {key: part for key, part in schema.items() if key not in ("$id", "id")}
    return Resource.from_contents(keywords | {"$schema": dialect.META_SCHEMA["$schema"]})


def _spelt_out(node: Node, parent: str = "") -> Any:
    """Plain data, without any property whose schema is `false`: jsonschema does not say which key met one."""
    if node.items:
        return [_spelt_out(item) for item in node.items]
    if not node.table:
        return node.value
    forbidden = {
        key: _FORBIDDEN
        for key, child in node.table.items()
        if parent == "properties" and child.value is False
    }
    return {key: _spelt_out(child, key) for key, child in node.table.items()} | forbidden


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
