"""Which plugins a profile selects or has installed, and what its allowlist must say to admit them."""

from collections.abc import Iterable, Iterator, Mapping

from prodgate.model import Allowlist, Computed, Node, Plugin, Release, some_of
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.choices import BUILT_IN, ENGINES, OWN_PACKAGES, PLUGINS, PROVIDERS
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.etlantic.written import in_production_mode
from prodgate.tools.shared import version_of
from prodgate.workspace import Packages, normalised
from prodgate.workspace.dependencies import Requirement

# The extras whose packages have other names.
_EXTRAS = {"dataframes": ("polars", "pandas"), "spark": ("pyspark",), "postgresql": ("sql",)}
_COMPILER_VERSION = "0.50.0"


def version_ranges(written: Node, installed: Packages) -> list[str]:
    """What the allowlist, and any upper bound in the dependency files, say of ETLantic's version."""
    entries = written.at("plugin_allowlist").table.items()
    pins = [pin.text for name, pin in entries if normalised(name) in OWN_PACKAGES and pin.text]
    listed = (
        one.specifier
        for one in installed.requirements
        if one.name in OWN_PACKAGES and one.specifier
    )
    return [
        *pins,
        *(bound for bound in listed if releases.newest_admitted(bound) != releases.NEWEST),
    ]


class Plugins:
    """`providers` holds the providers in use, by name."""

    def __init__(
        self, profile: Node, providers: Mapping[str, Node], installed: Packages, version: Version
    ) -> None:
        self.profile, self.providers, self.installed, self.version = (
            profile,
            providers,
            installed,
            version,
        )
        self.entries = profile.at("plugin_allowlist")
        exact_names = version.pinned and not version.has(releases.NAMES_NORMALISED)
        self.pins = {
            name if exact_names else normalised(name): pin
            for name, pin in self.entries.table.items()
        }
        self._required = _plugins_of(one for one in installed.requirements if not one.optional)
        self._optional = _plugins_of(one for one in installed.requirements if one.optional)
        found = [*self._built_in(), *self._installed(), *(plugin for plugin, _ in self._selected())]
        self.needed = {plugin.name: plugin for plugin in found}

    @property
    def suggestion(self) -> dict[str, str | None]:
        return {name: plugin.working_pin for name, plugin in self.needed.items()} or {
            "etlantic": self._range()
        }

    def facts(self, if_empty: str) -> Iterator[Allowlist | Computed]:
        """`if_empty` is the help for an empty allowlist."""
        if not self.entries.unseen:
            needed, pin_required = (
                tuple(self.needed.values()),
                self.version.has(releases.PINS_REQUIRED),
            )
            yield Allowlist(
                self.entries.origin, self.pins, needed, pin_required, BUILT_IN, if_empty
            )
        if in_production_mode(self.profile):
            yield from self._unknowns()

    def _unknowns(self) -> Iterator[Computed]:
        if self.entries.unseen:
            yield Computed(
                "the plugin allowlist, which code computes",
                self.entries.origin,
                "write it out in full",
            )
        unlisted = sorted(self._optional - self.needed.keys() - self.pins.keys())
        if unlisted and self.pins and self.version.has(releases.INSTALLED_PLUGINS_NEED_ENTRIES):
            fix = "allowlist them: an unlisted plugin stops every run, and an entry for an absent one does no harm"
            yield Computed(
                f"whether production installs the optional {some_of(unlisted)}",
                self.entries.origin,
                fix,
            )
        for plugin, choice in self._selected() if "etlantic" in self.installed.versions else ():
            if plugin.name not in {*self._required, *self._optional, *self.installed.versions}:
                what = f"that `{plugin.name}` is installed: {plugin.reason}, but no dependency file lists it"
                yield Computed(
                    what, choice.origin, f"add `{plugin.name}` to the project's dependencies"
                )

    def _built_in(self) -> Iterator[Plugin]:
        if not any(self.profile.at(key).value == "local" for key in ENGINES):
            return
        reason, minor = "the `local` engine or orchestrator needs it", self.version.minor
        if release := self.version.has(releases.LOCAL_PLUGIN_NEEDS_ENTRY):
            reported = "0.6.1" if minor < 20 else "0.20.0" if minor < 23 else f"0.{minor}.0"
            yield Plugin("local", ("local",), reason, {reported: release}, None, release)
        if release := self.version.has(releases.CORE_NEEDS_ENTRY):
            keys, pin = ("etlantic", "etlantic-local"), self._range(with_compiler=True)
            yield Plugin("etlantic", keys, reason, {_COMPILER_VERSION: release}, pin, release)

    def _installed(self) -> Iterator[Plugin]:
        if release := self.version.has(releases.INSTALLED_PLUGINS_NEED_ENTRIES):
            for name in sorted(self._required):
                yield self._plugin(name, "it is installed, which is enough to stop a run")._replace(
                    release=release
                )

    def _selected(self) -> Iterator[tuple[Plugin, Node]]:
        for name, provider in self.providers.items():
            if package := PROVIDERS.get(name):
                yield (
                    self._plugin(f"etlantic-{package}", f"the `{name}` provider needs it"),
                    provider,
                )
        for key, engines in ENGINES.items():
            if package := engines.get(self.profile.at(key).text):
                compiler = (
                    self.version.has(releases.COMPILERS_REPORT_0_50)
                    if key != "orchestrator"
                    else None
                )
                yield (
                    self._plugin(f"etlantic-{package}", f"`{key}` selects it", compiler),
                    self.profile.at(key),
                )

    def _plugin(self, name: str, reason: str, compiler: Release | None = None) -> Plugin:
        exact = self.installed.versions.get(name)
        reports: dict[str, Release | None] = dict.fromkeys(
            filter(None, [exact or self._newer_than_pin(name)])
        )
        if compiler:
            reports.setdefault(_COMPILER_VERSION, compiler)
        keys = (
            (name, "prefect") if name == "etlantic-prefect" and self.version.minor < 20 else (name,)
        )
        pin = (
            f"=={exact}"
            if exact and not compiler
            else self._range(exact, with_compiler=bool(compiler))
        )
        return Plugin(name, keys, reason, reports, pin)

    def _newer_than_pin(self, name: str) -> str | None:
        """Plugins are released with ETLantic, so one whose version is left open is no older than it."""
        newest = (
            releases.newest_admitted(self.pins[name].text)
            if self.version.pinned and name in self.pins
            else None
        )
        return (
            self.installed.versions["etlantic"] if newest and newest < self.version.minor else None
        )

    def _range(self, exact: str | None = None, with_compiler: bool = False) -> str:
        major, minor = version_of(exact) or (0, self.version.minor)
        return f">={'0.50' if with_compiler else f'{major}.{minor}'},<{major}.{minor + 1}"


def _plugins_of(requirements: Iterable[Requirement]) -> set[str]:
    names = set()
    for requirement in requirements:
        extras = requirement.extras if requirement.name == "etlantic" else ()
        names |= {
            requirement.name,
            *(f"etlantic-{name}" for extra in extras for name in _EXTRAS.get(extra, (extra,))),
        }
    return names & PLUGINS
