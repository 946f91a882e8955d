"""Applies JSON Schemas to values with origins, and words each error ourselves: jsonschema's text quotes values.

Bundled schemas may add to any subschema:
  x-expected, x-fix  wording for a value that fails it
  x-stops            the tool cannot load a profile that fails it
  x-unknown          "ignored" where the tool drops unknown keys instead of refusing them
  x-instead          the right key for each well-known wrong one
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prodgate.model import KeyPath, Mismatch, Node, Origin, UnknownKey, closest, joined, quoted

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

Schema = Mapping[str, Any]

_SUFFIX = ".schema.json"
_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "`true` or `false`, without quotes",
    "array": "a list",
    "object": "a table of keys",
    "null": "null",
}
_LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} characters long",
    "maxLength": "at most {} characters long",
    "minItems": "a list of at least {}",
    "maxItems": "a list of at most {}",
    "minProperties": "a table of at least {}",
    "maxProperties": "a table of at most {}",
    "pattern": "text that matches `{}`",
    "uniqueItems": "in its list only once",
}
_ABOUT_CONTENTS = frozenset({"anyOf", "oneOf", "not", "contains", "const", "enum"})


def _folder() -> Path:
    return Path(import_module("prodgate.schemas").__path__[0])


def schema_names() -> list[str]:
    return sorted(path.name.removesuffix(_SUFFIX) for path in _folder().glob(f"*{_SUFFIX}"))


def schema_text(name: str) -> str:
    return (_folder() / f"{name}{_SUFFIX}").read_text("utf-8")


@cache
def schema(name: str) -> Schema:
    loaded: Schema = json.loads(schema_text(name))
    return loaded


# Bundled schemas live as long as the process, so their ids are safe keys.
_validators: dict[int, "Validator"] = {}
_defaults: dict[tuple[int, KeyPath], dict[str, Node]] = {}


def defaults(bundled: Schema, path: KeyPath) -> dict[str, Node]:
    """The default of each property of a table that lies at a path."""
    if (id(bundled), path) not in _defaults:
        values = {
            key: rules["default"]
            for key, rules in bundled["properties"].items()
            if "default" in rules
        }
        _defaults[id(bundled), path] = Node.from_data(values, Origin(key=path)).value
    return _defaults[id(bundled), path]


def check(node: Node, bundled: Schema) -> list[Mismatch | UnknownKey]:
    """Apply a bundled schema, or a part of one. They hold no `$ref`, so that any part stands alone."""
    if id(bundled) not in _validators:
        from jsonschema import Draft202012Validator

        _validators[id(bundled)] = Draft202012Validator(bundled)
    return check_with(node, _validators[id(bundled)])


def check_with(node: Node, validator: "Validator") -> list[Mismatch | UnknownKey]:
    found: dict[object, Mismatch | UnknownKey] = {}
    for error in validator.iter_errors(node.to_python()):
        for fault in _faults(error, _node_at(node, error)):
            found.setdefault((type(fault), fault.origin), fault)
    return list(found.values())


def _node_at(node: Node, error: "ValidationError") -> Node:
    node = reduce(Node.child, error.absolute_path, node)
    if error.validator == "uniqueItems":
        plain = node.to_python()
        return next(
            (item for index, item in enumerate(node.items) if plain[index] in plain[:index]), node
        )
    if "propertyNames" in error.schema_path and (name := str(error.instance)) in node.table:
        return Node(name, node.table[name].origin.of_name)
    return node


def _faults(error: "ValidationError", node: Node) -> Iterator[Mismatch | UnknownKey]:
    rules: Schema = error.schema if isinstance(error.schema, Mapping) else {}
    keyword = str(error.validator)
    if node.unseen or (
        keyword in _ABOUT_CONTENTS and any(leaf.unseen for _, leaf in node.leaves())
    ):
        return
    if keyword == "additionalProperties":
        yield from _unknown_keys(node, rules)
    elif keyword == "required":
        yield from _absent_keys(node, rules)
    else:
        expected = rules.get("x-expected") or _expected(keyword, error.validator_value)
        fix = rules.get("x-fix") or _fix(node, rules)
        yield Mismatch(node.origin, expected, fix, stops=rules.get("x-stops", False))


def _unknown_keys(node: Node, rules: Schema) -> Iterator[UnknownKey]:
    known, patterns = rules.get("properties", {}), rules.get("patternProperties", {})
    for key, child in node.table.items():
        if key not in known and not any(re.search(pattern, key) for pattern in patterns):
            instead = rules.get("x-instead", {}).get(key)
            fix = f"write `{instead}` instead" if instead else ""
            yield UnknownKey(
                key, child.origin.of_name, known, rules.get("x-unknown") != "ignored", fix
            )


def _absent_keys(node: Node, rules: Schema) -> Iterator[Mismatch]:
    """A required key that is only misspelt is left to the finding about its misspelling."""
    closed = rules.get("additionalProperties") is False
    refused = [key for key in _unknown_keys(node, rules) if key.refused and closed]
    misspelt = {
        rules.get("x-instead", {}).get(key.name) or closest(key.name, key.known) for key in refused
    }
    for key in rules["required"]:
        if key not in node.table and key not in misspelt:
            own = rules.get("properties", {}).get(key)
            own = own if isinstance(own, Mapping) else {}
            fix = f"add `{key}`" + (
                f": {_sentence(own['description'])}" if "description" in own else ""
            )
            yield Mismatch(
                node.origin.child(key), "set", fix, absent=True, stops=own.get("x-stops", False)
            )


def _expected(keyword: str, limit: Any) -> str:
    if keyword == "type":
        return joined(
            (_TYPES[name] for name in ([limit] if isinstance(limit, str) else limit)), "or"
        )
    if keyword in ("enum", "const"):
        choices = limit if keyword == "enum" else [limit]
        return (
            quoted(
                (c if isinstance(c, str) else json.dumps(c) for c in choices if c is not None), "or"
            )
            or "null"
        )
    return _LIMITS.get(keyword, "of a form that the schema allows").format(limit)


def _fix(node: Node, rules: Schema) -> str:
    choices = [choice for choice in rules.get("enum", ()) if isinstance(choice, str)]
    if node.text and (match := closest(node.text, choices, cutoff=0.55)):
        return f"did you mean `{match}`?"
    return f"correct the value: {_sentence(rules['description'])}" if "description" in rules else ""


def _sentence(description: object) -> str:
    text = str(description).rstrip(".")
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]
