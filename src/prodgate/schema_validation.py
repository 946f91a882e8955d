"""Applies JSON Schemas to values with origins, with jsonschema.

The errors are worded here, because jsonschema's own text quotes values. A bundled schema may add
these keywords to any subschema:

  x-expected, x-fix  the wording for a value that fails it
  x-stops            the tool cannot load a profile that fails it
  x-unknown          "ignored" where the tool drops unknown keys instead of refusing them
  x-instead          the right key for each well-known wrong one

Other `x-` keywords belong to one tool, and its schema's description says what they mean.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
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
def bundled(file_name: str) -> Schema:
    """A JSON file of `schemas/`."""
    loaded: Schema = json.loads((_folder() / file_name).read_bytes())
    return loaded


def schema(name: str) -> Schema:
    return bundled(name + _SUFFIX)


# Bundled schemas live as long as the process, so their ids are safe keys.
_validators: dict[int, "Validator"] = {}
_defaults: dict[tuple[int, KeyPath], dict[str, Node]] = {}


def defaults(bundled: Schema, path: KeyPath) -> dict[str, Node]:
    """The default of each property of a table that lies at a path."""
    if (id(bundled), path) not in _defaults:
        values = {}
        for key, subschema in bundled["properties"].items():
            if "default" in subschema:
                values[key] = subschema["default"]
        _defaults[id(bundled), path] = Node.from_data(values, Origin(key=path)).value
    return _defaults[id(bundled), path]


def check(node: Node, bundled: Schema) -> list[Mismatch | UnknownKey]:
    """Apply a bundled schema, or a part of one. They hold no `$ref`, so any part stands alone."""
    if id(bundled) not in _validators:
        _validators[id(bundled)] = _validator_class()(bundled)
    return check_with(node, _validators[id(bundled)])


def check_with(node: Node, validator: "Validator") -> list[Mismatch | UnknownKey]:
    """Apply any validator. A value gets one fault, however many keywords it fails."""
    found: dict[object, Mismatch | UnknownKey] = {}
    for error in validator.iter_errors(node.to_python()):
        for fault in _faults(error, _node_at(node, error)):
            found.setdefault((type(fault), fault.origin), fault)
    return list(found.values())


@cache
def _validator_class() -> type["Validator"]:
    """A validator to which NaN and infinity are no numbers. NaN would pass every limit."""
    from jsonschema import Draft202012Validator, validators

    standard = Draft202012Validator.TYPE_CHECKER

    def is_number(checker: object, value: object) -> bool:
        return standard.is_type(value, "number") and not _is_infinite_or_nan(value)

    extend: Any = validators.extend
    finite: type[Validator] = extend(
        Draft202012Validator, type_checker=standard.redefine("number", is_number)
    )
    return finite


def _is_infinite_or_nan(value: object) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def _node_at(root: Node, error: "ValidationError") -> Node:
    """The value, or the key, that an error is about."""
    node = root.descendant(error.absolute_path)
    if error.validator == "uniqueItems":
        entries = node.to_python()
        for index, item in enumerate(node.items):
            if entries[index] in entries[:index]:
                return item
    if "propertyNames" in error.schema_path and str(error.instance) in node.table:
        name = str(error.instance)
        return Node(name, node.table[name].origin.of_name)
    return node


def _faults(error: "ValidationError", node: Node) -> Iterator[Mismatch | UnknownKey]:
    keyword = str(error.validator)
    if node.unseen:
        return
    if keyword in _ABOUT_CONTENTS and any(leaf.unseen for _, leaf in node.leaves()):
        return
    subschema = _as_table(error.schema)
    if keyword == "additionalProperties":
        yield from _unknown_keys(node, subschema)
    elif keyword == "required":
        yield from _absent_keys(node, subschema)
    else:
        yield _wrong_value(node, subschema, _expected(keyword, error.validator_value))


def _as_table(subschema: object) -> Schema:
    """A schema's keywords. The schemas `true` and `false` have none."""
    if isinstance(subschema, Mapping):
        return subschema
    return {}


def _wrong_value(node: Node, subschema: Schema, expected: str) -> Mismatch:
    if _is_infinite_or_nan(node.value):
        expected = expected.replace("a number", "a finite number")
    choices = [choice for choice in subschema.get("enum", ()) if isinstance(choice, str)]
    replacement = None
    if node.text:
        replacement = closest(node.text, choices, cutoff=0.55)

    help = ""
    if "x-fix" in subschema:
        help = subschema["x-fix"]
    elif replacement:
        help = f"did you mean `{replacement}`?"
    elif "description" in subschema:
        help = f"correct the value: {_as_clause(subschema['description'])}"
    return Mismatch(
        node.origin,
        subschema.get("x-expected") or expected,
        help,
        stops=subschema.get("x-stops", False),
        replacement=replacement,
    )


def _unknown_keys(node: Node, subschema: Schema) -> Iterator[UnknownKey]:
    known = subschema.get("properties", {})
    patterns = subschema.get("patternProperties", {})
    for key, child in node.table.items():
        if key not in known and not any(re.search(pattern, key) for pattern in patterns):
            yield UnknownKey(
                key,
                child.origin.of_name,
                known,
                refused=subschema.get("x-unknown") != "ignored",
                replacement=subschema.get("x-instead", {}).get(key),
            )


def _absent_keys(node: Node, subschema: Schema) -> Iterator[Mismatch]:
    # A required key that is only misspelt is left to the finding about its misspelling.
    misspelt = set()
    if subschema.get("additionalProperties") is False:
        for unknown in _unknown_keys(node, subschema):
            if unknown.refused:
                misspelt.add(unknown.replacement or closest(unknown.name, unknown.known))

    for key in subschema["required"]:
        if key in node.table or key in misspelt:
            continue
        own = _as_table(subschema.get("properties", {}).get(key))
        help = f"add `{key}`"
        if "description" in own:
            help += f": {_as_clause(own['description'])}"
        stops = own.get("x-stops", False)
        yield Mismatch(node.origin.child(key), "set", help, absent=True, stops=stops)


def _expected(keyword: str, limit: Any) -> str:
    """What a keyword asks for, in words that follow "must be"."""
    if keyword == "type":
        if isinstance(limit, str):
            return _TYPES[limit]
        return joined((_TYPES[name] for name in limit), "or")
    if keyword == "const":
        return _one_of([limit])
    if keyword == "enum":
        return _one_of(limit)
    return _LIMITS.get(keyword, "of a form that the schema allows").format(limit)


def _one_of(choices: list[object]) -> str:
    spellings = []
    for choice in choices:
        if isinstance(choice, str):
            spellings.append(choice)
        elif choice is not None:
            spellings.append(json.dumps(choice))
    return quoted(spellings, "or") or "null"


def _as_clause(description: object) -> str:
    """A description as the end of a sentence. An abbreviation keeps its capitals."""
    text = str(description).rstrip(".")
    if text[1:2].isupper():
        return text
    return text[:1].lower() + text[1:]
