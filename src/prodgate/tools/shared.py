"""Pieces that more than one tool needs."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote

from prodgate.model import Connection, Node
from prodgate.secrets import rest_of_password

_ADDRESS = (
    r"(?s)(?P<drivername>[\w+]+)://(?:(?P<username>[^:/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?:\[(?P<ipv6>[^/?]+)\]|(?P<host>[^/:?]+))?(?::(?P<port>[^/?]*))?"
    r"(?:/(?P<database>[^?]*))?(?:\?(?P<query>.*))?"
)


def names_a_key(text: str, keys: Iterable[str], top_level: bool = True) -> bool:
    """Whether YAML or JSON text has one of the keys. It works on text that will not parse."""
    indent = r"[ \t]*"
    if top_level:
        indent = ""
    names = "|".join(keys)
    return bool(re.search(rf"""(?m)(?:^{indent}["']?|[{{,]\s*["'])(?:{names})["']?[ \t]*:""", text))


def split_address(text: str) -> dict[str, Any] | None:
    """The fields of a database URL as SQLAlchemy splits it. None if it is not one.

    After an unescaped `@`, all the rest of a password goes into the host, whatever characters it
    has. A host with an `@` is masked and reported, so no other field shows a piece of it.
    """
    rest = rest_of_password(text)
    match = re.match(_ADDRESS, text.replace(f"@{rest}", "@", 1))
    if match is None or not re.fullmatch(r"[0-9]{0,9}", match["port"] or ""):
        return None
    fields: dict[str, Any] = {}
    for key in ("drivername", "username", "password", "host", "database"):
        if match[key] is not None:
            fields[key] = match[key]
    if match["ipv6"] or rest:
        fields["host"] = rest + (match["ipv6"] or match["host"] or "")
    if match["port"]:
        fields["port"] = int(match["port"])
    if query := dict(parse_qsl(match["query"] or "")):
        fields["query"] = query
    for key in ("username", "password"):
        if key in fields:
            fields[key] = unquote(fields[key])
    return fields


def options_of(settings: Node) -> dict[str, Node]:
    """A connection's settings by their last key, however deep they lie."""
    options = {}
    for path, node in settings.leaves():
        if path and node.value is not None:
            options[str(path[-1]).lower()] = node
    return options


def connection_in(name: str, address: Node) -> Iterator[Connection]:
    """The connection that a value holds as a URL, if it does. It does not count as written to."""
    if fields := split_address(address.text.removeprefix("jdbc:")):
        parts = Node.from_data(fields, address.origin)
        yield Connection(name, parts.at("drivername"), options_of(parts), writes=False)


def version_of(text: str | None) -> tuple[int, int] | None:
    """The major and minor number that a version starts with."""
    match = re.match(r"(\d{1,9})\.(\d{1,9})", text or "")
    if match is None:
        return None
    return int(match[1]), int(match[2])
