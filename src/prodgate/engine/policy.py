"""A team's own JSON Schemas, applied to resolved production profiles. A `$ref` never leaves the repository."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from jsonschema import Draft202012Validator, SchemaError, validators
from jsonschema.protocols import Validator
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from prodgate import shapes
from prodgate.documents import Format
from prodgate.engine.config import Config, refuse, root_of
from prodgate.engine.session import Workspace
from prodgate.model import CannotCheck, Mismatch, Node, Origin, UnknownKey


def violations(values: Node, config: Config, workspace: Workspace) -> Iterator[Mismatch]:
    for entry in config.root.at("schemas").items:
        validator = _validator(workspace, _path(entry.text, config), entry.origin)
        try:
            faults = shapes.check_with(values, validator)
        except (Unresolvable, RecursionError, re.error):
            refuse(
                entry.origin, "a `$ref` in this schema is remote, missing or endless", "refer only to files beside it"
            )
        for fault in faults:
            if isinstance(fault, UnknownKey):
                fault = Mismatch(fault.origin, "left out", "delete it")
            yield fault._replace(policy=entry.text)


def _path(name: str, config: Config) -> str:
    if config.in_repository or not config.document:
        return config.path(name)
    return os.path.join(os.path.dirname(config.document.source.path), name)


@lru_cache(maxsize=32)
def _validator(workspace: Workspace, path: str, listed_at: Origin) -> Validator:
    trusted = os.path.isabs(listed_at.source.path if listed_at.source else "")

    @lru_cache(maxsize=64)
    def retrieve(uri: str) -> Resource[Any]:
        if ":" in uri:
            raise CannotCheck
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(uri)))
        return DRAFT202012.create_resource(_load(workspace, beside, listed_at, trusted))

    schema = _load(workspace, path, listed_at, trusted)
    kind = validators.validator_for(schema, default=Draft202012Validator)
    return kind(schema, registry=Registry(retrieve=retrieve))  # type: ignore[call-arg]


def _load(workspace: Workspace, path: str, listed_at: Origin, trusted: bool) -> Any:
    """Only a configuration that the user passed may name files outside the repository."""
    form = Format.YAML if path.endswith((".yml", ".yaml")) else Format.JSON
    if not (trusted or workspace.repository.has(path)):
        refuse(
            listed_at,
            f"the repository has no schema {path}",
            "correct the path, which starts from this file; or `git add` it",
        )
    root = root_of(workspace.given(path, form) if trusted else workspace.repository.document(path, form))
    schema = root.plain()
    try:
        known = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
        (validators.validator_for(schema, Draft202012Validator) if known else Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        for key in error.absolute_path:
            root = root.value[key]
        refuse(root.origin, "this is not valid JSON Schema", "correct this keyword's value")
    return schema
