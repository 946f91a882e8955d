"""Matches the assets that pipelines use with the providers and locations of a profile."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from prodgate.model import Computed, Connection, Fact, Fault, Node, Reference, Unseen, some_of
from prodgate.tools.etlantic.facts import (
    AssetBinding,
    AssetUse,
    EtlanticFault,
    LoadedProfile,
    RegisteredNames,
    UnknownPart,
    in_production_mode,
)
from prodgate.tools.shared import connection_in, options_of

_NAMES_OF_MEMORY = ("local", "python", "")
_URL_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]*"


def bind_assets(
    values: Node, names: Collection[str], uses: Sequence[AssetUse], registered: RegisteredNames
) -> dict[str, AssetBinding]:
    """The profile's bindings for these names, except those that the code replaces."""
    sinks = {use.name for use in uses if use.writes}
    bindings = {}
    for name, node in values.at("assets").table.items():
        if name in names and not registered.has("asset", name):
            bindings[name] = _parse_binding(node, writes=name in sinks or not uses)
    return bindings


def _parse_binding(node: Node, *, writes: bool) -> AssetBinding:
    provider = node
    location = Node(None, node.origin)
    if node.table:
        provider = node.table.get("provider") or node.at("binding")
        location = node.at("location")
    if not isinstance(provider.value, str):
        return AssetBinding(node, Node(Unseen.COMPUTED, provider.origin), location, writes)

    name = provider.text.strip()
    invalid_scheme = False
    if "://" in name and not location.value:
        scheme, _, path = name.partition("://")
        name = scheme.lower()
        location = Node(path or None, provider.origin)
        invalid_scheme = re.fullmatch(_URL_SCHEME, scheme) is None
    elif location.value and len(node.table) == 2:
        # ETLantic stores a table of only these two keys as an address, and parses that again.
        name = name.lower()
    if invalid_scheme or name in _NAMES_OF_MEMORY:
        name = "memory"
    return AssetBinding(node, Node(name, provider.origin), location, writes, invalid_scheme)


def connections(loaded: LoadedProfile) -> Iterator[Connection]:
    """The places that a profile's assets and resources point at."""
    for name, binding in loaded.bindings.items():
        if binding.provider.unseen or binding.invalid_scheme:
            continue
        options = options_of(binding.node)
        if binding.location.value:
            options["location"] = binding.location
        yield Connection(f"asset `{name}`", binding.provider, options, binding.writes)
    for name, resource in loaded.values.at("resources").table.items():
        yield from connection_in(f"resource `{name}`", resource)


def memory_faults(loaded: LoadedProfile, may_be_seeded: Callable[[str], bool]) -> Iterator[Fault]:
    """The assets that are in memory by mistake, or are read from there while nothing fills them."""
    read = {use.name for use in loaded.uses}
    read -= {use.name for use in loaded.uses if use.in_subpipeline}  # their parents feed them
    for name, binding in loaded.bindings.items():
        provider = binding.provider
        is_source = name in read and not binding.writes
        if binding.invalid_scheme:
            yield Fault(EtlanticFault.INVALID_SCHEME, provider.origin, [name])
        elif is_source and provider.value in ("memory", "null") and not may_be_seeded(name):
            yield Fault(EtlanticFault.UNFILLED_MEMORY, provider.origin, [name, provider.text])


def asset_references(loaded: LoadedProfile, *, is_deployed: bool) -> Iterator[Fact]:
    """Each use of an asset, as a reference to a binding or as something that is not known."""
    assets = loaded.values.at("assets")
    defined = {*assets.table, *loaded.registered.names.get("asset", ())}
    is_strict = loaded.values.at("validation_policy").value not in ("default", "permissive")
    computed_at = loaded.registered.computed.get("asset")
    if assets.unseen:
        computed_at = assets.origin

    unbound = []
    for use in loaded.uses:
        origin = use.name_node.origin
        if use.name_node.unseen:
            yield Computed("asset", origin, essential=use.writes, detail=UnknownPart.ASSET_NAME)
        elif not use.name or use.name in defined:
            continue
        elif computed_at:
            unbound.append(use)
        elif use.conditional:
            yield Computed(use.name, origin, detail=UnknownPart.CONDITIONAL_ASSET)
        else:
            yield Reference("asset", use.name, origin, defined, stops=is_strict, detail=loaded)

    if computed_at and unbound and (is_strict or in_production_mode(loaded.values)):
        names = some_of(use.name for use in unbound)
        essential = is_deployed and any(use.writes for use in unbound)
        yield Computed(names, computed_at, essential=essential, detail=UnknownPart.BINDINGS)


def computed_providers(loaded: LoadedProfile, *, is_deployed: bool) -> Iterator[Computed]:
    """The bindings in Python whose provider only a run could tell."""
    for name, binding in loaded.bindings.items():
        written = binding.node.table.get("provider", binding.node)
        if written.value is Unseen.COMPUTED:
            essential = is_deployed and binding.writes
            detail = UnknownPart.ASSET_PROVIDER
            yield Computed(name, written.origin, essential=essential, detail=detail)
