"""How a profile binds the assets that pipelines use: providers, locations and secrets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.files import Environment
from prodgate.model import Computed, Connection, Fact, Mismatch, Need, Node, Reference, Setting, Spelling, State, Unseen
from prodgate.tools.etlantic import plugins, releases
from prodgate.tools.etlantic.code import Registered
from prodgate.tools.etlantic.pipelines import Asset
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.shared import options_of, split_address

_IN_MEMORY = ("local", "python", "")
_NEW_SPELLINGS = {"Source": "Extract", "Sink": "Load", "binding=": "asset="}


class Binding(NamedTuple):
    provider: Node
    location: Node
    written: Node


def binding_of(written: Node) -> Binding:
    if written.table:
        provider = written.get("provider") or written.get("binding") or Node(Unseen.COMPUTED, written.origin)
        return Binding(provider, written.at("location"), written)
    if not isinstance(written.value, str):
        return Binding(Node(Unseen.COMPUTED, written.origin), written, written)
    name, _, location = written.text.strip().partition("://")
    return Binding(Node(name, written.origin), Node(location or None, written.origin), written)


class Bindings:
    """A profile's assets, as the pipelines that run under it use them."""

    def __init__(self, profile: Node, uses: Sequence[Asset], registered: Registered, version: Version) -> None:
        self.profile, self.uses, self.registered, self.version = profile, uses, registered, version
        self.bound = {name: binding_of(node) for name, node in profile.at("assets").table.items()}
        # With no pipeline in sight, or a computed name, any asset may be in use.
        self.all_known = bool(uses) and all(use.name.text for use in uses)
        self.used = {use.name.text.strip() for use in uses} if self.all_known else set(self.bound)
        self.written = {use.name.text.strip() for use in uses if use.writes} if uses else set(self.bound)

    def providers(self) -> dict[str, str]:
        return {binding.provider.text: name for name, binding in self.bound.items() if name in self.used}

    def facts(self, environment: Environment, place: str) -> Iterator[Fact]:
        yield from self._references(place)
        for name, binding in self.bound.items():
            yield from self._binding_facts(name, binding)
        for name, reference in self.profile.at("secrets").table.items():
            if name in self.used and reference.table:
                yield from self._secret_facts(name, reference, environment)
        for name, resource in self.profile.at("resources").table.items():
            if fields := split_address(resource.text.removeprefix("jdbc:")):
                kind = Node(fields["drivername"], resource.origin)
                yield Connection(f"resource `{name}`", kind, options_of(Node.of(fields, resource.origin)), False)

    def _references(self, place: str) -> Iterator[Fact]:
        defined = self.bound.keys() | self.registered.names.get("asset", set())
        strict = self.profile.at("validation_policy").value not in ("default", "permissive")
        is_open = self.profile.at("assets").unseen or "asset" in self.registered.open
        key = "bindings" if self.version.has(releases.EXTRACT_IS_UNKNOWN) else "assets"
        for use in self.uses:
            yield from self._spelling(use)
            name = use.name.text.strip()
            if not name or (is_open and name not in defined):
                fix = "write the name, and its binding, as plain text or a constant"
                yield Computed("the binding of this asset, which code computes", use.name.origin, fix)
                continue
            example = "json" if self.version.has(releases.ASSETS_ARE_BARE_NAMES) else f"json://data/{name}.json"
            fix = f'bind it in {place}, as in `"{key}": {{"{name}": "{example}"}}`'
            yield Reference("asset", name, use.name.origin, defined, fix, stops=strict)

    def _spelling(self, use: Asset) -> Iterator[Spelling]:
        if use.spelling in _NEW_SPELLINGS:
            if release := self.version.refuses_old_spelling(releases.OLD_PYTHON_NAMES_REFUSED):
                fix = f"write `{_NEW_SPELLINGS[use.spelling]}` instead"
                yield Spelling(use.spelling, use.declared_at, release, "refused", fix, refused=True)
        elif use.spelling in ("Extract", "Load") and (release := self.version.has(releases.EXTRACT_IS_UNKNOWN)):
            fix = "write `Source` and `Sink` with `binding=`, or upgrade ETLantic"
            yield Spelling(use.spelling, use.declared_at, release, "refused", fix, refused=True)

    def _binding_facts(self, name: str, binding: Binding) -> Iterator[Fact]:
        provider, location, written = binding
        if provider.unseen:
            return
        if location.value and (release := self.version.has(releases.ASSETS_ARE_BARE_NAMES)):
            fix = "name only the provider and register a `BindingDescriptor` with the location, or upgrade ETLantic"
            yield Spelling("provider://location", written.origin, release, "not understood", fix, refused=True)
        kind = provider._replace(value="memory") if provider.value in _IN_MEMORY else provider
        if not self.registered.has("provider", kind.text) and (
            fault := plugins.unknown_choice(kind, kind.text, plugins.PROVIDERS, "bound to a provider", self.profile)
        ):
            yield fault
        if name in self.used:
            yield from self._location_need(name, binding)
            options = {"location": location} if location.value else {}
            yield Connection(f"asset `{name}`", kind, options_of(written) | options, name in self.written)

    def _location_need(self, name: str, binding: Binding) -> Iterator[Need]:
        provider = binding.provider.text
        release = self.version.has(releases.ASSETS_NEED_LOCATIONS)
        lacks_file = provider in ("json", "csv") and not binding.location.value
        if release and lacks_file and not self.registered.has("asset", name):
            fix = f"write the file after the provider, as in `{provider}://data/{name}.{provider}`"
            yield Need(
                f"the location of asset `{name}`", binding.written.origin, (), State.MISSING, fix, release=release
            )

    def _secret_facts(self, asset: str, reference: Node, environment: Environment) -> Iterator[Fact]:
        provider, name, key, version = (reference.at(part) for part in ("provider", "name", "key", "version"))
        if provider.value not in ("env", "env-secrets"):
            if provider.text and self.uses and not self.registered.has("secret provider", provider.text):
                fix = "use `env`, or call `register_secret_provider` before the run"
                yield Mismatch(provider.origin, "a secret provider that is registered", fix)
            return
        if version.text not in ("", "current"):
            yield Mismatch(version.origin, "`current`", "the `env` provider has no versions: delete this key")
        if name.text and not key.unseen:
            variable = (name.text if key.text in ("value", "default", "") else f"{name.text}_{key.text}").upper()
            what, fix = f"the secret of asset `{asset}`", f"set `{variable}` where the pipeline runs"
            origin = reference.origin._replace(variable=variable)
            yield Need(what, origin, (variable,), environment.state(variable), fix)
            if value := environment.get(variable, reference.origin):
                yield Setting(("secrets", asset, variable), value, secret=True, vital=True)
