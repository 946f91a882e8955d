"""Resolves one profile, as written, against the project around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.model import Fact, Mismatch, Need, Node, Setting, State, is_development_name, some_of
from prodgate.tools.etlantic import detect, releases, settings
from prodgate.tools.etlantic.assets import Bindings
from prodgate.tools.etlantic.choices import Choices
from prodgate.tools.etlantic.pipelines import Asset
from prodgate.tools.etlantic.plugins import Plugins, version_ranges
from prodgate.tools.etlantic.python_profiles import moved_functions
from prodgate.tools.etlantic.references import OLD_SPELLINGS, References
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.etlantic.safe_io import safe_io_facts
from prodgate.tools.etlantic.scripts import Scripts
from prodgate.tools.etlantic.secret_refs import secret_facts
from prodgate.tools.etlantic.written import RawProfile, in_production_mode
from prodgate.tools.protocol import Resolution
from prodgate.workspace import Environment, Packages


def version_for(root: Node, uses: Sequence[Asset], installed: Packages) -> Version:
    old = "bindings" in root.table or any(use.spelling in OLD_SPELLINGS for use in uses)
    return releases.assume(
        installed.versions.get(detect.NAME), version_ranges(root, installed), old
    )


class Resolver(NamedTuple):
    """`own_profiles` are the names that the project defines."""

    scripts: Scripts
    registered: Registrations
    installed: Packages
    environment: Environment
    own_profiles: Sequence[str]

    def resolve(self, written: RawProfile, usage: Sequence[Asset | Fact]) -> Resolution:
        """`usage` holds the assets of the pipelines that run under it, and what kept others from being seen."""
        if written.root is None:
            return Resolution(written.origin, written.facts)
        uses = [use for use in usage if isinstance(use, Asset)]
        version = version_for(written.root, uses, self.installed)
        profile, faults = settings.load(written.root, written, version)
        in_use = [
            Setting(path, node)
            for path, node in profile.leaves()
            if path and "metadata" not in path
        ]
        production = in_production_mode(profile)
        if any(map(settings.stops_loading, faults)):
            # A placeholder or a variable may be the real cause of a fault.
            faulty = {fault.origin for fault in faults if isinstance(fault, Mismatch)}
            at_fault = [setting for setting in in_use if setting.node.origin in faulty]
            return Resolution(
                written.origin, [*written.facts, *faults, *at_fault], None, production
            )
        unseen = [fact for fact in usage if not isinstance(fact, Asset)]
        all_known = bool(uses) and not unseen and not any(use.name.unseen for use in uses)
        facts = [
            *written.facts,
            *faults,
            *in_use,
            *unseen,
            *self._facts(profile, written, uses, all_known, version),
        ]
        in_sight = any(isinstance(fact, Need) and fact.state is State.SET for fact in facts)
        return Resolution(written.origin, facts, profile, production, in_sight)

    def _facts(
        self,
        profile: Node,
        written: RawProfile,
        uses: Sequence[Asset],
        all_known: bool,
        version: Version,
    ) -> Iterator[Fact]:
        choices, place = Choices(profile, self.registered), self._place(written)
        bindings = Bindings(profile, uses, all_known, self.registered, version)
        plugins = Plugins(profile, bindings.providers, self.installed, version)
        yield from choices.faults()
        yield from References(profile, self.registered, version, place, written.syntax).facts(uses)
        yield from bindings.facts(choices)
        yield from safe_io_facts(profile.at("safe_io"), bindings.bound, version)
        yield from plugins.facts(self._allowlist_fix(written, plugins))
        yield from moved_functions(self.scripts, version)
        for asset, reference in profile.at("secrets").table.items():
            if asset in bindings.used:
                yield from secret_facts(
                    asset, reference, self.registered if uses else None, self.environment
                )

    def _place(self, written: RawProfile) -> str:
        """The file in which the profile is changed; for a template, the one that would replace it."""
        project_files, source = self.scripts.project_files, written.origin.source
        own_file = source.path if source and not written.template else None
        return project_files.snapshot.shown(
            own_file or project_files.path(f"profiles/{written.template}.json")
        )

    def _allowlist_fix(self, written: RawProfile, plugins: Plugins) -> str:
        name, allowlist = (
            written.template,
            written.syntax.field("plugin_allowlist", plugins.suggestion),
        )
        if not name:
            return f"write `{allowlist}`"
        content = f'{{"name": "{name}", "security_mode": "production", "validation_policy": "strict", {allowlist}}}'
        fix = (
            f"`{name}` is ETLantic's empty template: create {self._place(written)} with `{content}`"
        )
        others = [other for other in self.own_profiles if other != name]
        if deployable := [other for other in others if not is_development_name(other)]:
            return f"{fix}, or pass --profile {some_of(deployable, 'or')}"
        return f"{fix}. So far the project has only {some_of(others)}" if others else fix
