"""Loads one profile as ETLantic does: its shape, its spellings, its defaults and its mode."""

import re
from collections.abc import Iterator
from functools import cache

from prodgate import shapes
from prodgate.model import Fact, Mismatch, Node, Origin, Spelling
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.releases import Trait, Version

_DEVELOPMENT = {"name": "development", "security_domain": "dev", "security_mode": "development"}
_PRODUCTION = {
    "name": "production",
    "security_domain": "production",
    "security_mode": "production",
    "validation_policy": "strict",
}
TEMPLATES = {
    "development": _DEVELOPMENT,
    "dev": _DEVELOPMENT,
    "local": _DEVELOPMENT | {"name": "local"},
    "test": {"name": "test", "security_domain": "test", "security_mode": "test", "validation_policy": "strict"},
    "production": _PRODUCTION,
    "prod": _PRODUCTION,
}
_SECRET_KEY = r"(?i)(?:.*_)?(?:password|passwd|pwd|secret|token|api_key|private_key|dsn|credentials?|connection_string)"


def profile_schema() -> shapes.Schema:
    return shapes.schema("etlantic-profile")


@cache
def defaults() -> dict[str, Node]:
    fields = profile_schema()["properties"].items()
    return {key: Node.of(rules["default"], Origin(key=(key,))) for key, rules in fields if "default" in rules}


def load(written: Node, version: Version, in_python: bool) -> tuple[Node, list[Fact]]:
    """The profile with its defaults, and what is wrong with it as written."""
    if not isinstance(written.value, dict):
        return written, [Mismatch(written.origin, "a table of keys", "write the profile as one object", stops=True)]
    table = dict(written.table)
    facts: list[Fact] = [*_drop_later_keys(table, version), *_rename_bindings(table, version, in_python)]
    if (mode := table.get("security_mode")) and mode.text:
        table["security_mode"] = mode._replace(value=mode.text.strip().lower())
    facts += shapes.check(Node(table, written.origin), profile_schema())
    given = {key: node for key, node in table.items() if node.value is not None or key.endswith("_engine")}
    profile = Node(defaults() | given, written.origin)
    if "security_mode" not in given:
        profile.value["security_mode"] = _inferred_mode(profile, version, in_python)
    return profile, [*facts, *_refused_contents(profile, version)]


def _drop_later_keys(table: dict[str, Node], version: Version) -> Iterator[Spelling]:
    fields = profile_schema()["properties"]
    for key in list(table) if version.pinned else ():
        since = fields.get(key, {}).get("x-since", releases.OLDEST)
        # A template sets every field, whichever version it comes from.
        if since > version.minor and (node := table.pop(key)).origin.name_end:
            release = version.release(Trait(releases.OLDEST, since - 1))
            fix = "write `bindings` instead" if key == "assets" else f"upgrade to ETLantic 0.{since}, or delete it"
            yield Spelling(key, node.origin.of_name, release, "ignored", fix, refused=False)


def _rename_bindings(table: dict[str, Node], version: Version, in_python: bool) -> Iterator[Spelling | Mismatch]:
    if (old := table.pop("bindings", None)) is None:
        return
    new = table.get("assets")
    fix = "delete it, and keep `assets`" if new and new.table else "rename it to `assets`"
    if refused := version.refuses_old_spelling(
        releases.OLD_PYTHON_NAMES_REFUSED if in_python else releases.BINDINGS_REFUSED
    ):
        yield Spelling("bindings", old.origin.of_name, refused, "refused", fix, refused=True)
    elif new and new.table and old.table and old.plain() != new.plain():
        yield Mismatch(old.origin, "equal to `assets`", fix, stops=True)
    elif deprecated := version.has(releases.BINDINGS_DEPRECATED):
        yield Spelling("bindings", old.origin.of_name, deprecated, "deprecated", fix, refused=False)
    if not (new and new.table):
        table["assets"] = old


def _inferred_mode(profile: Node, version: Version, in_python: bool) -> Node:
    name, domain = profile.at("name"), profile.at("security_domain")
    names = {"production", "prod", *(["staging"] if version.has(releases.STAGING_IS_PRODUCTION) else [])}
    is_production = name.text.lower() in names or domain.text.lower() in ("production", "prod")
    if not version.has(releases.HAS_SECURITY_MODE):
        # Before `security_mode` existed, the domain was how one asked for production.
        return Node("production" if is_production else "development", Origin(key=("security_domain",)))
    mode = "production" if is_production and not in_python else "development"
    return Node(mode, Origin(key=("security_mode",)))


def _refused_contents(profile: Node, version: Version) -> Iterator[Mismatch]:
    """What makes the loader crash although its shape is right."""
    metadata, assets = profile.at("metadata"), profile.at("assets").table.values()
    release = version.has(releases.METADATA_NEEDS_NAMESPACES)
    if release and metadata.table and profile.at("security_mode").value == "production":
        faults = shapes.check(metadata, profile_schema()["$defs"]["production-metadata"])
        yield from (fault._replace(release=release) for fault in faults if isinstance(fault, Mismatch))
    if release := version.has(releases.SECRET_KEYS_REFUSED):
        fix = "ETLantic refuses credentials here: name them under `secrets` instead"
        for holder in (metadata, *(asset.at("config") for asset in assets if asset.table)):
            for path, node in holder.leaves():
                if any(re.fullmatch(_SECRET_KEY, str(key)[-100:]) for key in path):
                    yield Mismatch(node.origin, "left out", fix, stops=True, release=release)
        for location in (asset.table.get("location", asset) for asset in assets):
            if "@" in location.text and re.match(r"[\w+.-]+://[^/]*@", location.text):
                yield Mismatch(location.origin, "an address without a login", fix, stops=True, release=release)


def stops_loading(fact: Fact) -> bool:
    if isinstance(fact, Mismatch):
        return fact.stops and (fact.release is None or fact.release.pinned)
    return isinstance(fact, Spelling) and fact.refused and fact.release.pinned
