"""Splits a string of credentials into its fields."""

import re
from typing import Any

from prodgate.model import Node, Origin
from prodgate.schema_validation import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.versions import DltRelease, Feature
from prodgate.tools.shared import split_address

URL_FORMS = ("url", "motherduck")


def split_credentials(
    string: Node, form: str, schema: Schema, release: DltRelease
) -> dict[str, Node] | None:
    """The fields of a string in one of the `URL_FORMS`. None if it is no URL."""
    if form == "motherduck":
        parts = _split_motherduck(string.text, release)
    else:
        parts = _split_url(string.text)
    if parts is None:
        return None
    table = {}
    for key, field in schema["properties"].items():
        if key in parts:
            table[key] = coerced(_node_at(parts[key], string.origin), field.get("type"))
    return table


def _split_url(text: str) -> dict[str, Any] | None:
    parts = split_address(text)
    if parts is None:
        return None
    for key, value in parts.get("query", {}).items():
        if key in fields.FROM_QUERY:
            parts[key] = value
    return parts


def _split_motherduck(text: str, release: DltRelease) -> dict[str, Any] | None:
    address, token_keys = text, ["token"]
    if release.has(Feature.MOTHERDUCK_SHORT_STRING):
        address = re.sub(r"^md:(?!/)", "md:///", text)
        token_keys.append("motherduck_token")
    parts = split_address(address) or {"database": text}
    query = parts.get("query", {})
    for key in token_keys:
        if query.get(key):
            parts["password"] = query[key]
    return parts


def _node_at(value: object, origin: Origin) -> Node:
    """All fields share the string's origin, so that a string gets one finding for each rule."""
    if isinstance(value, dict):
        return Node({key: Node(item, origin) for key, item in value.items()}, origin)
    return Node(value, origin)
