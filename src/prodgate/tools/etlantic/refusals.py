"""What ETLantic refuses to load although its shape is right: misplaced credentials, loose metadata, no hosts."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import Mismatch, Node, Release, words
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.etlantic.written import in_production_mode

_SECRET_WORDS = "password|passwd|pwd|secret|token|credentials?|authorization|dsn"
_SECRET_PHRASES = (
    "secret_value|api_key|api_token|access_key|access_token|private_key|client_secret"
    "|connection_string|jdbc_url|database_url|db_url|aws_access_key_id"
)
_SECRET_KEY = f"(?:^|_)(?:{_SECRET_WORDS}|{_SECRET_PHRASES})$"
_ASSIGNED_WORDS = (
    "password|passwd|pwd|secret|secret_value|token|api[_-]?key|credential|authorization"
)
_FIX = (
    "ETLantic refuses whatever looks like a credential here: reword it, or name it under `secrets`"
)
_MOST_METADATA_DEPTH = 8


class Screen(NamedTuple):
    """What ETLantic takes for a credential: a key that sounds like one, or text that matches a pattern."""

    refuses_key: Callable[[str], object]
    text: str


def _sounds_secret(key: str) -> object:
    return re.search(_SECRET_KEY, key.lower().replace("-", "_"))


def _sounds_secret_in_any_spelling(key: str) -> object:
    run_together = tuple(_SECRET_PHRASES.replace("_", "").split("|"))
    return _sounds_secret("_".join(words(key))) or "".join(words(key)).endswith(run_together)


_NARROW = Screen(_sounds_secret, r"\w://[^/@\s:]+:[^/@\s]+@")
_WIDE = Screen(
    _sounds_secret_in_any_spelling,
    rf"(?i)\w://[^/@\s]+@|(?:^|[?&\s;])(?:{_ASSIGNED_WORDS})\s*[:=]|^bearer\s+\S",
)


def refused_contents(profile: Node, version: Version) -> Iterator[Mismatch]:
    production = in_production_mode(profile)
    if profile.at("metadata").table:
        yield from _in_metadata(profile.at("metadata"), production, version)
    if production and (release := version.has(releases.OUTBOUND_NEEDS_HOSTS)):
        yield from _hostless(profile.at("outbound"), release)
    for asset in profile.at("assets").table.values():
        if (release := version.has(releases.CREDENTIALS_REFUSED)) and _has_login(asset):
            fix = "take out the part before `@`, and name the credential under `secrets`"
            origin = asset.table.get("location", asset).origin
            yield Mismatch(origin, "an address without a login", fix, stops=True, release=release)
        if asset.table and (release := version.has(releases.HAS_CONNECTORS)):
            yield from _credentials(asset.at("config"), _NARROW, release)


def _hostless(outbound: Node, release: Release) -> Iterator[Mismatch]:
    """A policy that denies nothing has the greater fault, which is judged by itself."""
    hosts = outbound.at("allowed_hosts")
    if outbound.table and not hosts.value and outbound.at("default_deny").value is not False:
        fix = "list the hosts that a run may call, or delete `outbound`"
        yield Mismatch(
            hosts.origin,
            "a list of at least one host",
            fix,
            absent=hosts.value is None,
            release=release,
        )


def _has_login(asset: Node) -> bool:
    """In a table, a location with no scheme is taken for a host: `a@b.json` has a login."""
    location = asset.table.get("location", asset).text
    _, scheme, rest = location.partition("://")
    address = rest if scheme else location if asset.table else ""
    return "@" in re.split(r"[/?#]", address)[0]


def _in_metadata(metadata: Node, production: bool, version: Version) -> Iterator[Mismatch]:
    if release := version.has(releases.METADATA_IS_CHECKED):
        faults = schema_validation.check(
            metadata, schema_validation.schema("etlantic-profile")["$defs"]["production-metadata"]
        )
        yield from (
            fault._replace(release=release)
            for fault in faults
            if production and isinstance(fault, Mismatch)
        )
        if _depth(metadata) > _MOST_METADATA_DEPTH:
            expected = f"at most {_MOST_METADATA_DEPTH} levels deep"
            yield Mismatch(metadata.origin, expected, "flatten it", stops=True, release=release)
    if release := version.has(releases.METADATA_REFUSES_MORE):
        yield from _credentials(metadata, _WIDE, release)
    elif release := version.has(releases.CREDENTIALS_REFUSED):
        yield from _credentials(metadata, _NARROW, release)


def _depth(node: Node) -> int:
    if not isinstance(node.value, dict | list):
        return 0
    return 1 + max(map(_depth, [*node.table.values(), *node.items]), default=0)


def _credentials(node: Node, screen: Screen, release: Release) -> Iterator[Mismatch]:
    if node.text and re.search(screen.text, node.text):
        yield Mismatch(node.origin, "free of credentials", _FIX, stops=True, release=release)
    for item in node.items:
        yield from _credentials(item, screen, release)
    for key, child in node.table.items():
        if screen.refuses_key(key):
            yield Mismatch(child.origin, "left out", _FIX, stops=True, release=release)
        else:
            yield from _credentials(child, screen, release)
