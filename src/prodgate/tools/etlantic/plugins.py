"""Which plugins a profile selects or has installed, and the pins that would admit them."""

from collections.abc import Iterator, Mapping

from prodgate.model import Computed, Node, Release, some_of
from prodgate.tools.etlantic import catalog, releases
from prodgate.tools.etlantic.facts import AssetBinding, PluginAllowlist, RequiredPlugin, UnknownPart
from prodgate.tools.etlantic.releases import EtlanticVersion
from prodgate.tools.shared import version_of
from prodgate.workspace import Packages, normalised

_COMPILER_VERSION = "0.50.0"


def version_ranges(root: Node, installed: Packages) -> list[str]:
    """The allowlist's pins on ETLantic's packages, and the upper bounds in dependency files."""
    ranges = []
    for name, pin in root.at("plugin_allowlist").table.items():
        if pin.text and normalised(name) in catalog.OWN_PACKAGES:
            ranges.append(pin.text)
    for requirement in installed.requirements:
        if requirement.name not in catalog.OWN_PACKAGES or not requirement.specifier:
            continue
        if releases.newest_within(requirement.specifier) != releases.RELEASES.newest:
            ranges.append(requirement.specifier)
    return ranges


class PluginFinder:
    """Finds the plugins that ETLantic loads under one profile."""

    def __init__(
        self,
        values: Node,
        bindings: Mapping[str, AssetBinding],
        installed: Packages,
        version: EtlanticVersion,
    ) -> None:
        self._values = values
        self._bindings = bindings
        self._installed = installed
        self._version = version
        self._node = values.at("plugin_allowlist")
        self._pins = dict(self._node.table)
        if not version.pinned or version.within(releases.NAMES_NORMALISED):
            self._pins = {normalised(name): pin for name, pin in self._pins.items()}

    def allowlist(self) -> PluginAllowlist:
        required = self._required()
        suggestion = {name: plugin.working_pin for name, plugin in required.items()}
        if not suggestion:
            suggestion["etlantic"] = self._range(None)
        has_third_party = self._node.unseen or not all(map(_is_own_plugin, self._node.table))
        return PluginAllowlist(
            self._node, self._pins, list(required.values()), suggestion, has_third_party
        )

    def unknowns(self) -> Iterator[Computed]:
        """What the files do not say about the plugins of production."""
        origin = self._node.origin
        if self._node.unseen:
            yield Computed("plugin_allowlist", origin, detail=UnknownPart.ALLOWLIST)
        optional = self._listed_plugins(optional=True)
        unlisted = sorted(optional - self._required().keys() - self._pins.keys())
        needs_entries = self._version.within(releases.INSTALLED_PLUGINS_NEED_ENTRIES)
        if unlisted and self._pins and needs_entries:
            yield Computed(some_of(unlisted), origin, detail=UnknownPart.OPTIONAL_PLUGINS)
        if "etlantic" not in self._installed.versions:
            return
        listed = {*optional, *self._listed_plugins(optional=False), *self._installed.versions}
        for plugin in self.selected():
            if plugin.selected_by and plugin.name not in listed:
                detail = UnknownPart.UNDECLARED_PLUGIN
                yield Computed(plugin.name, plugin.selected_by.origin, detail=detail)

    def selected(self) -> Iterator[RequiredPlugin]:
        """The plugins behind the profile's providers and engines."""
        providers = {binding.provider.text: binding.provider for binding in self._bindings.values()}
        for name, provider in providers.items():
            package = catalog.PROVIDERS.get(name)
            if package:
                yield self._plugin(package, provider)
        for key, engines in catalog.ENGINES.items():
            engine = self._values.at(key)
            package = engines.get(engine.text)
            if package and key == "orchestrator":
                yield self._plugin(package, engine)
            elif package:
                compiler = self._version.within(releases.COMPILERS_REPORT_0_50)
                yield self._plugin(package, engine, compiler)

    def _required(self) -> dict[str, RequiredPlugin]:
        plugins = [*self._built_in(), *self._only_installed(), *self.selected()]
        return {plugin.name: plugin for plugin in plugins}

    def _built_in(self) -> Iterator[RequiredPlugin]:
        engines = [self._values.at(key) for key in catalog.ENGINES]
        local = next((engine for engine in engines if engine.value == "local"), None)
        if local is None:
            return
        release = self._version.within(releases.LOCAL_PLUGIN_NEEDS_ENTRY)
        if release:
            reported = {_local_plugin_version(self._version.minor): release}
            yield RequiredPlugin("local", ("local",), local, reported, None, release)
        release = self._version.within(releases.CORE_NEEDS_ENTRY)
        if release:
            keys = ("etlantic", "etlantic-local")
            pin = self._range(None, compiler=release)
            reported = {_COMPILER_VERSION: release}
            yield RequiredPlugin("etlantic", keys, local, reported, pin, release)

    def _only_installed(self) -> Iterator[RequiredPlugin]:
        release = self._version.within(releases.INSTALLED_PLUGINS_NEED_ENTRIES)
        if release:
            for name in sorted(self._listed_plugins(optional=False)):
                yield self._plugin(name, None)._replace(release=release)

    def _plugin(
        self, name: str, selected_by: Node | None, compiler: Release | None = None
    ) -> RequiredPlugin:
        exact = self._installed.versions.get(name)
        reported: dict[str, Release | None] = {}
        own_version = exact or self._version_beyond_pin(name)
        if own_version:
            reported[own_version] = None
        if compiler:
            reported.setdefault(_COMPILER_VERSION, compiler)
        keys: tuple[str, ...] = (name,)
        if name == "etlantic-prefect" and self._version.within(releases.PREFECT_HAS_SHORT_NAME):
            keys = (name, "prefect")
        pin = self._range(exact, compiler)
        if exact and not compiler:
            pin = f"=={exact}"
        return RequiredPlugin(name, keys, selected_by, reported, pin)

    def _version_beyond_pin(self, name: str) -> str | None:
        """ETLantic's version, if the plugin's pin ends below it. The two are released together."""
        if not self._version.pinned or name not in self._pins:
            return None
        newest = releases.newest_within(self._pins[name].text)
        if newest and newest < self._version.minor:
            return self._version.exact
        return None

    def _range(self, exact: str | None, compiler: Release | None = None) -> str:
        major, minor = version_of(exact) or (0, self._version.minor)
        lowest = f"{major}.{minor}"
        if compiler:
            lowest = "0.50"
        return f">={lowest},<{major}.{minor + 1}"

    def _listed_plugins(self, *, optional: bool) -> set[str]:
        """The plugins that dependency files list, directly or through an extra."""
        names = set()
        for requirement in self._installed.requirements:
            if requirement.optional != optional:
                continue
            names.add(requirement.name)
            if requirement.name == "etlantic":
                for extra in requirement.extras:
                    names.update(catalog.PACKAGES_OF_EXTRAS.get(extra, [f"etlantic-{extra}"]))
        return names & catalog.PLUGIN_PACKAGES


def _is_own_plugin(allowlist_key: str) -> bool:
    name = normalised(allowlist_key)
    if name in catalog.OWN_PACKAGES or name in catalog.BUILT_IN_PLUGINS:
        return True
    return f"etlantic-{name}" in catalog.PLUGIN_PACKAGES


def _local_plugin_version(minor: int) -> str:
    if minor < 20:
        return "0.6.1"
    if minor < 23:
        return "0.20.0"
    return f"0.{minor}.0"
