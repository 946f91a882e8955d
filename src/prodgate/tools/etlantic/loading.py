"""Loads one profile as ETLantic does: its shape, its old keys, its defaults and its mode."""

from collections.abc import Iterator, Mapping, Sequence

from prodgate import schema_validation
from prodgate.model import Fact, Fault, LaterKey, Mismatch, Node, Origin, UnknownKey, closest
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.facts import LegacyBindings, ProfileSyntax, Refusal
from prodgate.tools.etlantic.raw_profile import RawProfile
from prodgate.tools.etlantic.refusals import refused_contents
from prodgate.tools.etlantic.releases import EtlanticVersion
from prodgate.tools.etlantic.tolerance import is_tolerated

_OLDER_NAMES = {"assets": "bindings"}
_CASE_INSENSITIVE_KEYS = (
    "security_mode",
    "optimization_policy",
    "execution_strategy",
    "adaptive_fallback",
)


def profile_schema() -> schema_validation.Schema:
    return schema_validation.schema("etlantic-profile")


def default_fields() -> dict[str, Node]:
    return schema_validation.defaults(profile_schema(), ())


def load_profile(root: Node, raw: RawProfile, version: EtlanticVersion) -> tuple[Node, list[Fact]]:
    """The profile with its defaults, and the faults that loading it meets."""
    if not isinstance(root.value, dict):
        return root, list(schema_validation.check(root, profile_schema()))
    faults: list[Fact] = []
    fields: dict[str, Node] = {}
    for key, node in root.table.items():
        if later_key := _later_key(key, node, version):
            # A template sets every field of the newest version, and nobody wrote those.
            if node.origin.name_end:
                faults.append(later_key)
        elif key in _CASE_INSENSITIVE_KEYS:
            fields[key] = _lower_case(node)
        else:
            fields[key] = node

    bindings = fields.pop("bindings", None)
    if bindings is not None:
        assets = fields.get("assets", Node(None))
        faults += _bindings_faults(bindings, assets, raw.syntax, version)
        if not assets.table:
            fields["assets"] = bindings

    values = Node(_with_defaults(fields, raw.syntax, version), root.origin)
    if not raw.template:
        faults += _schema_faults(Node(fields, root.origin), values, raw)
    links_refused = version.within(releases.LINKS_REFUSED)
    if raw.is_link and links_refused:
        faults.append(Fault(Refusal.SYMBOLIC_LINK, raw.origin, release=links_refused))
    faults += _unknown_placement_targets(values)
    faults += refused_contents(values, version)
    return values, faults


def stops_loading(faults: Sequence[Fact]) -> bool:
    """Whether ETLantic is certain to refuse a profile that has these faults."""
    for fault in faults:
        match fault:
            case Mismatch(stops=True) | Fault() | LegacyBindings(refused=True):
                if fault.release is None or fault.release.pinned:
                    return True
    return False


def _lower_case(node: Node) -> Node:
    if not node.text:
        return node
    return node._replace(value=node.text.strip().lower())


def _later_key(key: str, node: Node, version: EtlanticVersion) -> LaterKey | None:
    """The fact that the pinned version does not have a key yet."""
    since = profile_schema()["properties"].get(key, {}).get("x-since", version.table.oldest)
    if not version.pinned or since <= version.minor:
        return None
    first = f"ETLantic {version.table.name(since)}"
    return LaterKey(key, node.origin.of_name, first, False, _OLDER_NAMES.get(key))


def _bindings_faults(
    bindings: Node, assets: Node, syntax: ProfileSyntax, version: EtlanticVersion
) -> Iterator[Fact]:
    if syntax is ProfileSyntax.PYTHON:
        refused = version.refuses_old_name(releases.OLD_PYTHON_NAMES_REFUSED)
    else:
        refused = version.refuses_old_name(releases.BINDINGS_REFUSED)
    deprecated = version.within(releases.BINDINGS_DEPRECATED)
    if refused:
        yield LegacyBindings(bindings, assets, refused, refused=True)
    elif assets.table and bindings.table and bindings.to_python() != assets.to_python():
        yield Fault(Refusal.CONFLICTING_BINDINGS, bindings.origin)
    elif deprecated:
        yield LegacyBindings(bindings, assets, deprecated, refused=False)


def _schema_faults(written: Node, values: Node, raw: RawProfile) -> Iterator[Fact]:
    for fault in schema_validation.check(written, profile_schema()):
        # In etlantic.toml, the entry's own keys stand in front.
        path = fault.origin.key[len(written.origin.key) :]
        if isinstance(fault, UnknownKey):
            is_refused = len(fault.origin.key) == 1 and raw.refuses_unknown_keys
            yield fault._replace(refused=fault.refused or is_refused)
        elif path and not fault.stops and path[0] != "assets":
            yield fault._replace(tolerated=is_tolerated(values, path))
        else:
            yield fault


def _with_defaults(
    fields: Mapping[str, Node], syntax: ProfileSyntax, version: EtlanticVersion
) -> dict[str, Node]:
    values = dict(default_fields())
    for key, node in fields.items():
        # Only `dataframe_engine` can be switched off. Any other empty field takes its default.
        if node.value not in (None, "") or key == "dataframe_engine":
            values[key] = node
        elif key in values:
            values[key] = Node(values[key].value, node.origin)
    values["security_mode"] = security_mode(Node(dict(fields)), syntax, version)
    return values


def security_mode(profile: Node, syntax: ProfileSyntax, version: EtlanticVersion) -> Node:
    """The mode that a profile sets, or else the one that ETLantic infers."""
    if profile.at("security_mode").value not in (None, ""):
        return _lower_case(profile.at("security_mode"))
    name = _lower_case(profile.at("name")).text
    labels = {name, _lower_case(profile.at("security_domain")).text}
    is_staging = name == "staging" and version.within(releases.STAGING_IS_PRODUCTION)
    mode = "development"
    if is_staging or labels & {"production", "prod"}:
        mode = "production"
    if not version.within(releases.HAS_SECURITY_MODE):
        # Before `security_mode` existed, the domain was how one asked for production.
        return Node(mode, Origin(key=("security_domain",)))
    if syntax is ProfileSyntax.PYTHON:
        mode = "development"
    elif mode == "development" and "test" in labels:
        mode = "test"
    return Node(mode, Origin(key=("security_mode",)))


def _unknown_placement_targets(values: Node) -> Iterator[Mismatch]:
    targets = values.at("placement_targets")
    if targets.unseen:
        return
    for entry in values.at("eligible_targets").items:
        if entry.text and entry.text not in targets.table:
            yield Mismatch(
                entry.origin,
                "a key of `placement_targets`",
                "add it there, or correct it here",
                stops=True,
                replacement=closest(entry.text, targets.table),
            )
