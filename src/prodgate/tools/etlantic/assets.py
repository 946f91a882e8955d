"""What a profile binds its assets to: providers and locations."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Connection, Fact, Mismatch, Need, Node, Spelling, State, Unseen
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.choices import Choices
from prodgate.tools.etlantic.pipelines import Asset
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.shared import connection_in, options_of

_IN_MEMORY = ("local", "python", "")
FILE_PROVIDERS = ("json", "csv")


class Binding(NamedTuple):
    provider: Node
    location: Node
    written: Node


def _binding(written: Node) -> Binding:
    if written.table:
        provider = next(
            filter(lambda node: node.value, map(written.at, ("provider", "binding"))), written
        )
        location = written.at("location")
    else:
        provider, location = written, written._replace(value=None)
    name = provider.text.strip()
    if not written.table and "://" in name:
        scheme, _, path = name.partition("://")
        # ETLantic parses it as a URL, and takes one with no valid scheme for memory.
        name = scheme.lower() if re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*", scheme) else ""
        location = written._replace(value=path or None)
    kind = "memory" if name in _IN_MEMORY else name
    return Binding(
        Node(kind if isinstance(provider.value, str) else Unseen.COMPUTED, provider.origin),
        location,
        written,
    )


class Bindings:
    """The assets of a profile that its pipelines use. Unless those are `all_known`, any may be."""

    def __init__(
        self,
        profile: Node,
        uses: Sequence[Asset],
        all_known: bool,
        registered: Registrations,
        version: Version,
    ) -> None:
        self.profile, self.registered, self.version = profile, registered, version
        assets = profile.at("assets").table
        self.named = {use.name.text.strip() for use in uses}
        self.used = self.named if all_known else self.named | assets.keys()
        self.sinks = {use.name.text.strip() for use in uses if use.writes}
        self.maybe_sinks = self.sinks if uses else self.used
        # What code registers under a name replaces what the profile says of it.
        in_force = (
            name for name in assets if name in self.used and name not in registered.names["asset"]
        )
        self.bound = {name: _binding(assets[name]) for name in in_force}

    @property
    def providers(self) -> dict[str, Node]:
        return {binding.provider.text: binding.provider for binding in self.bound.values()}

    def facts(self, choices: Choices) -> Iterator[Fact]:
        for name, binding in self.bound.items():
            provider, location, written = binding
            if provider.unseen:
                continue
            yield from choices.provider_faults(provider)
            yield from self._too_new(binding)
            yield from self._unusable(name, binding)
            options = options_of(written) | ({"location": location} if location.value else {})
            yield Connection(f"asset `{name}`", provider, options, name in self.maybe_sinks)
        for name, resource in self.profile.at("resources").table.items():
            yield from connection_in(f"resource `{name}`", resource)

    def _too_new(self, binding: Binding) -> Iterator[Spelling]:
        provider, location, written = binding
        if location.value and (release := self.version.has(releases.ASSETS_ARE_BARE_NAMES)):
            fix = "name only the provider and register a `BindingDescriptor` with the location, or upgrade ETLantic"
            yield Spelling(
                "provider://location", written.origin, release, "not understood", fix, refused=True
            )
        elif provider.value == "local-files" and (
            release := self.version.has(releases.LOCAL_FILES_IS_UNKNOWN)
        ):
            fix = "use `json` or `csv`, or upgrade ETLantic"
            yield Spelling(
                "local-files", provider.origin, release, "not understood", fix, refused=True
            )

    def _unusable(self, name: str, binding: Binding) -> Iterator[Need | Mismatch]:
        provider, location, written = binding
        release = self.version.has(releases.ASSETS_NEED_LOCATIONS)
        if (
            release
            and provider.value in FILE_PROVIDERS
            and not location.value
            and not self.registered.may_have("asset", name)
        ):
            path = f"data/{name}.{provider.text}"
            fix = (
                f'add `"location": "{path}"`'
                if written.table
                else f"write `{provider.text}://{path}`"
            )
            yield Need(
                f"the location of asset `{name}`",
                written.origin,
                (),
                State.MISSING,
                fix,
                release=release,
            )
        if (
            provider.value == "callable"
            and name in self.named
            and not self.registered.may_have("callable", name)
        ):
            fix = f"call `register_{'writer' if name in self.sinks else 'reader'}` for it before the run"
            yield Need(
                f"the function behind asset `{name}`", written.origin, (), State.MISSING, fix
            )
        if provider.value == "local-files" and name in self.sinks:
            yield Mismatch(
                provider.origin,
                "a provider that can write",
                "`local-files` only reads: use `json` or `csv`",
            )
