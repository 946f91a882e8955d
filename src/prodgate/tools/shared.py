"""Pieces that more than one tool needs."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote

from prodgate.model import Connection, Node

_ADDRESS = (
    r"(?s)(?P<drivername>[\w+]+)://(?:(?P<username>[^:/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?:\[(?P<ipv6>[^/?]+)\]|(?P<host>[^/:?]+))?(?::(?P<port>[^/?]*))?(?:/(?P<database>[^?]*))?(?:\?(?P<query>.*))?"
)


def names_a_key(text: str, keys: Iterable[str], top_level: bool = True) -> bool:
    """Whether YAML or JSON text has one of the keys. Discovery must work on files that will not parse."""
    indent = "" if top_level else r"[ \t]*"
    return bool(
        re.search(rf"""(?m)(?:^{indent}["']?|[{{,]\s*["'])(?:{"|".join(keys)})["']?[ \t]*:""", text)
    )


def split_address(text: str) -> dict[str, Any] | None:
    """The fields of a database URL as SQLAlchemy splits it; None if it is not one."""
    match = re.match(_ADDRESS, text)
    if match is None or not re.fullmatch(r"[0-9]{0,9}", match["port"] or ""):
        return None
    fields: dict[str, Any] = {
        key: value for key, value in match.groupdict().items() if value is not None
    }
    if "ipv6" in fields:
        fields["host"] = fields.pop("ipv6")
    if port := fields.pop("port", None):
        fields["port"] = int(port)
    if query := dict(parse_qsl(fields.pop("query", ""))):
        fields["query"] = query
    return fields | {key: unquote(fields[key]) for key in ("username", "password") if key in fields}


def options_of(settings: Node) -> dict[str, Node]:
    """A connection's settings by their last key, however deep they lie."""
    return {
        str(path[-1]).lower(): node
        for path, node in settings.leaves()
        if path and node.value is not None
    }


def connection_in(name: str, address: Node) -> Iterator[Connection]:
    """The connection that a value holds as a URL, if it does. Nothing says that it is written to."""
    if fields := split_address(address.text.removeprefix("jdbc:")):
        parts = Node.from_data(fields, address.origin)
        yield Connection(name, parts.at("drivername"), options_of(parts), writes=False)


def version_of(text: str | None) -> tuple[int, int] | None:
    match = re.match(r"(\d{1,9})\.(\d{1,9})", text or "")
    return (int(match[1]), int(match[2])) if match else None
