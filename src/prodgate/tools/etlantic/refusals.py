"""The contents at which ETLantic's loader stops, although the profile has the right shape."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from prodgate import schema_validation
from prodgate.model import Fact, Fault, Mismatch, Node, Release, words
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.facts import MAX_METADATA_DEPTH, Refusal, in_production_mode
from prodgate.tools.etlantic.releases import EtlanticVersion

_SECRET_WORDS = "password|passwd|pwd|secret|token|credentials?|authorization|dsn"
_SECRET_PHRASES = (
    "secret_value|api_key|api_token|access_key|access_token|private_key|client_secret"
    "|connection_string|jdbc_url|database_url|db_url|aws_access_key_id"
)
_SECRET_KEY = f"(?:^|_)(?:{_SECRET_WORDS}|{_SECRET_PHRASES})$"
_JOINED_PHRASES = tuple(_SECRET_PHRASES.replace("_", "").split("|"))
_ASSIGNED_WORDS = (
    "password|passwd|pwd|secret|secret_value|token|api[_-]?key|credential|authorization"
)


class CredentialPattern(NamedTuple):
    """The keys and the text that ETLantic takes for a credential."""

    matches_key: Callable[[str], bool]
    text_regex: str


def _is_secret_key(key: str) -> bool:
    return re.search(_SECRET_KEY, key.lower().replace("-", "_")) is not None


def _is_secret_key_in_any_case(key: str) -> bool:
    parts = words(key)
    return _is_secret_key("_".join(parts)) or "".join(parts).endswith(_JOINED_PHRASES)


_NARROW = CredentialPattern(_is_secret_key, r"\w://[^/@\s:]+:[^/@\s]+@")
_WIDE = CredentialPattern(
    _is_secret_key_in_any_case,
    rf"(?i)\w://[^/@\s]+@|(?:^|[?&\s;])(?:{_ASSIGNED_WORDS})\s*[:=]|^bearer\s+\S",
)


def refused_contents(values: Node, version: EtlanticVersion) -> Iterator[Fact]:
    """The credentials, addresses and metadata that this version refuses to load."""
    if values.at("metadata").table:
        yield from _in_metadata(values, version)
    has_connectors = version.within(releases.HAS_CONNECTORS)
    for asset in values.at("assets").table.values():
        yield from _in_address(asset, version)
        if has_connectors:
            yield from _credentials(asset.at("config"), _NARROW, has_connectors)
    has_targets = version.within(releases.HAS_PLACEMENT_TARGETS)
    if has_targets:
        for target in values.at("placement_targets").table.values():
            yield from _credentials(target, _WIDE, has_targets)


def _in_address(asset: Node, version: EtlanticVersion) -> Iterator[Fault]:
    address = asset.table.get("location", asset)
    _, separator, rest = address.text.partition("://")
    if not separator:
        if not asset.table:
            return
        # In a table, a location with no scheme is taken for a host: `a@b.json` has a login.
        rest = address.text
    refuses_logins = version.within(releases.CREDENTIALS_REFUSED)
    parses_addresses = version.within(releases.ASSETS_NEED_LOCATIONS)
    if refuses_logins and "@" in re.split(r"[/?#]", rest)[0]:
        yield Fault(Refusal.LOGIN_IN_ADDRESS, address.origin, release=refuses_logins)
    elif parses_addresses and not _parses_as_url(f"//{rest}"):
        # No version can use such an address: the older ones take none at all.
        yield Fault(Refusal.MALFORMED_ADDRESS, address.origin)


def _parses_as_url(text: str) -> bool:
    try:
        urlsplit(text)
    except ValueError:
        return False
    return True


def _in_metadata(values: Node, version: EtlanticVersion) -> Iterator[Fact]:
    metadata = values.at("metadata")
    checked = version.within(releases.METADATA_IS_CHECKED)
    if checked and in_production_mode(values):
        schema = schema_validation.schema("etlantic-profile")["$defs"]["production-metadata"]
        for fault in schema_validation.check(metadata, schema):
            if isinstance(fault, Mismatch):
                yield fault._replace(release=checked)
    if checked and _depth(metadata) > MAX_METADATA_DEPTH:
        yield Fault(Refusal.DEEP_METADATA, metadata.origin, release=checked)
    refuses_more = version.within(releases.METADATA_REFUSES_MORE)
    refuses_credentials = version.within(releases.CREDENTIALS_REFUSED)
    if refuses_more:
        yield from _credentials(metadata, _WIDE, refuses_more)
    elif refuses_credentials:
        yield from _credentials(metadata, _NARROW, refuses_credentials)


def _depth(node: Node) -> int:
    if not isinstance(node.value, dict | list):
        return 0
    children = [*node.table.values(), *node.items]
    return 1 + max(map(_depth, children), default=0)


def _credentials(node: Node, pattern: CredentialPattern, release: Release) -> Iterator[Fault]:
    if node.text and re.search(pattern.text_regex, node.text):
        yield Fault(Refusal.CREDENTIAL_TEXT, node.origin, release=release)
    for item in node.items:
        yield from _credentials(item, pattern, release)
    for key, child in node.table.items():
        if pattern.matches_key(key):
            yield Fault(Refusal.CREDENTIAL_KEY, child.origin, release=release)
        else:
            yield from _credentials(child, pattern, release)
