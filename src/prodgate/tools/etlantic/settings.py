"""Loads one profile as ETLantic does: its shape, its spellings, its defaults and its mode."""

from collections.abc import Iterator

from prodgate import schema_validation
from prodgate.model import Fact, Mismatch, Node, Origin, Spelling, UnknownKey, did_you_mean
from prodgate.tools.etlantic import refusals, releases
from prodgate.tools.etlantic.releases import Trait, Version
from prodgate.tools.etlantic.written import RawProfile, Syntax

_ANY_CASE = ("security_mode", "optimization_policy", "execution_strategy", "adaptive_fallback")


def profile_schema() -> schema_validation.Schema:
    return schema_validation.schema("etlantic-profile")


def defaults() -> dict[str, Node]:
    return schema_validation.defaults(profile_schema(), ())


def load(root: Node, written: RawProfile, version: Version) -> tuple[Node, list[Fact]]:
    """The profile with its defaults, and what is wrong with it as written."""
    if not isinstance(root.value, dict):
        return root, [
            Mismatch(root.origin, "a table of keys", "write the profile as one object", stops=True)
        ]
    in_python = written.syntax is Syntax.PYTHON
    table = {key: _folded(node) if key in _ANY_CASE else node for key, node in root.table.items()}
    facts: list[Fact] = [
        *_drop_later_keys(table, version),
        *_rename_bindings(table, version, in_python),
    ]
    facts += () if written.template else _shape_faults(Node(table, root.origin), written.closed)
    # Only `dataframe_engine` can be switched off; any other empty field takes its default.
    given = {
        key: node
        for key, node in table.items()
        if node.value not in (None, "") or key == "dataframe_engine"
    }
    given.setdefault("security_mode", _inferred_mode(Node(given), version, in_python))
    emptied = {
        key: node._replace(origin=table[key].origin)
        for key, node in defaults().items()
        if key in table
    }
    profile = Node(defaults() | emptied | given, root.origin)
    facts += [*_refused_link(written, version), *_unknown_targets(profile)]
    return profile, [*facts, *refusals.refused_contents(profile, version)]


def stops_loading(fact: Fact) -> bool:
    if isinstance(fact, Mismatch):
        return fact.stops and (fact.release is None or fact.release.pinned)
    return isinstance(fact, Spelling) and fact.refused and fact.release.pinned


def _refused_link(written: RawProfile, version: Version) -> Iterator[Mismatch]:
    if written.linked and (release := version.has(releases.LINKS_REFUSED)):
        fix = "replace the link with the file itself"
        yield Mismatch(
            written.origin, "a regular file and no symbolic link", fix, stops=True, release=release
        )


def _folded(node: Node) -> Node:
    return node._replace(value=node.text.strip().lower()) if node.text else node


def _shape_faults(profile: Node, closed: bool) -> Iterator[Fact]:
    for fault in schema_validation.check(profile, profile_schema()):
        if closed and isinstance(fault, UnknownKey) and fault.origin.key == (fault.name,):
            fault = fault._replace(refused=True)
        yield fault
    # JSON Schema takes 4.0 for a whole number, and the scheduler does not.
    concurrency = profile.at("concurrency")
    if isinstance(concurrency.value, float) and concurrency.value.is_integer():
        yield Mismatch(concurrency.origin, "a whole number", "leave out the decimal point")


def _drop_later_keys(table: dict[str, Node], version: Version) -> Iterator[Spelling]:
    fields = profile_schema()["properties"]
    for key in list(table) if version.pinned else ():
        since = fields.get(key, {}).get("x-since", releases.OLDEST)
        # A template sets every field, whichever version it comes from.
        if since > version.minor and (node := table.pop(key)).origin.name_end:
            release = version.release(Trait(releases.OLDEST, since - 1))
            fix = (
                "write `bindings` instead"
                if key == "assets"
                else f"upgrade to ETLantic 0.{since}, or delete it"
            )
            yield Spelling(key, node.origin.of_name, release, "ignored", fix, refused=False)


def _rename_bindings(
    table: dict[str, Node], version: Version, in_python: bool
) -> Iterator[Spelling | Mismatch]:
    if (old := table.pop("bindings", None)) is None:
        return
    new = table.get("assets", Node(None))
    fix = "delete it, and keep `assets`" if new.table else "rename it to `assets`"
    trait = releases.OLD_PYTHON_NAMES_REFUSED if in_python else releases.BINDINGS_REFUSED
    if refused := version.refuses_old_spelling(trait):
        yield Spelling("bindings", old.origin.of_name, refused, "refused", fix, refused=True)
    elif new.table and old.table and old.to_python() != new.to_python():
        yield Mismatch(old.origin, "equal to `assets`", fix, stops=True)
    elif deprecated := version.has(releases.BINDINGS_DEPRECATED):
        yield Spelling("bindings", old.origin.of_name, deprecated, "deprecated", fix, refused=False)
    if not new.table:
        table["assets"] = old


def _inferred_mode(given: Node, version: Version, in_python: bool) -> Node:
    name, domain = (_folded(given.at(key)).text for key in ("name", "security_domain"))
    is_staging = name == "staging" and version.has(releases.STAGING_IS_PRODUCTION)
    is_production = is_staging or not {name, domain}.isdisjoint(("production", "prod"))
    if not version.has(releases.HAS_SECURITY_MODE):
        # Before `security_mode` existed, the domain was how one asked for production.
        return Node(
            "production" if is_production else "development", Origin(key=("security_domain",))
        )
    mode = "production" if is_production else "test" if "test" in (name, domain) else "development"
    return Node("development" if in_python else mode, Origin(key=("security_mode",)))


def _unknown_targets(profile: Node) -> Iterator[Mismatch]:
    targets = profile.at("placement_targets")
    for target in () if targets.unseen else profile.at("eligible_targets").items:
        if target.text and target.text not in targets.table:
            fix = did_you_mean(target.text, targets.table, "add it there, or delete it here")
            yield Mismatch(target.origin, "a key of `placement_targets`", fix, stops=True)
