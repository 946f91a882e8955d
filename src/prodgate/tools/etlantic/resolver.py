"""Resolves one profile against the pipelines, code and packages around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.analysis.python import Evaluator
from prodgate.model import Computed, Fact, Mismatch, Need, Node, Setting, State, Unseen
from prodgate.tools.etlantic import assets, detect, releases
from prodgate.tools.etlantic.catalog import OLD_PYTHON_NAMES
from prodgate.tools.etlantic.facts import AssetUse, LoadedProfile, UnknownPart, in_production_mode
from prodgate.tools.etlantic.loading import load_profile, stops_loading
from prodgate.tools.etlantic.pipelines import AssetsInUse
from prodgate.tools.etlantic.plugins import PluginFinder, version_ranges
from prodgate.tools.etlantic.python_profiles import moved_functions
from prodgate.tools.etlantic.raw_profile import RawProfile
from prodgate.tools.etlantic.registrations import (
    ALL_REGISTRARS,
    GLOBAL_REGISTRARS,
    may_seed_memory,
    registered_names,
)
from prodgate.tools.etlantic.safe_io import files_outside_roots
from prodgate.tools.etlantic.scripts import ScriptIndex
from prodgate.tools.etlantic.secret_refs import secret_variables
from prodgate.tools.protocol import Resolution
from prodgate.workspace import Environment, Packages


def version_for(
    root: Node, uses: Sequence[AssetUse], installed: Packages
) -> releases.EtlanticVersion:
    """The version of ETLantic that a profile and its pipelines are taken to run on."""
    has_old_names = any(use.declared_with in OLD_PYTHON_NAMES for use in uses)
    return releases.assume_version(
        installed.limits_of(detect.NAME),
        version_ranges(root, installed),
        has_old_names=has_old_names or "bindings" in root.table,
    )


class EtlanticResolver(NamedTuple):
    """Everything around a profile that decides what it means."""

    scripts: ScriptIndex
    evaluate: Evaluator
    installed: Packages
    environment: Environment
    project_profiles: Sequence[str]
    # The command line makes its own runtime, so it sees nothing that code adds to another one.
    from_command_line: bool

    def resolve(self, raw: RawProfile, in_use: AssetsInUse) -> Resolution:
        if raw.root is None:
            return Resolution(raw.origin, raw.facts)
        version = version_for(raw.root, in_use.uses, self.installed)
        values, faults = load_profile(raw.root, raw, version)
        facts = [*raw.facts, *faults]
        if version.uncovered:
            facts.append(version.uncovered)
        if stops_loading(faults):
            # A placeholder or a variable may be the real cause of a fault.
            at_fault = {fault.origin for fault in faults if isinstance(fault, Mismatch)}
            facts += [setting for setting in _settings(values) if setting.node.origin in at_fault]
            return Resolution(raw.origin, facts)

        facts += _settings(values)
        facts += in_use.faults
        facts += self._facts(raw, values, in_use, version)
        in_sight = any(isinstance(fact, Need) and fact.state is State.SET for fact in facts)
        has_pipeline = bool(in_use.uses or in_use.faults or in_use.scripts)
        return Resolution(raw.origin, facts, values, in_sight, has_pipeline=has_pipeline)

    def _facts(
        self, raw: RawProfile, values: Node, in_use: AssetsInUse, version: releases.EtlanticVersion
    ) -> Iterator[Fact]:
        registrars = ALL_REGISTRARS
        if self.from_command_line:
            registrars = GLOBAL_REGISTRARS
        registered = registered_names(self.scripts, self.evaluate, registrars)
        names = {use.name for use in in_use.uses}
        if not in_use.is_complete:
            names.update(values.at("assets").table)
        bindings = assets.bind_assets(values, names, in_use.uses, registered)
        secrets = {name: node for name, node in values.at("secrets").table.items() if name in names}
        plugins = PluginFinder(values, bindings, self.installed, version)
        loaded = LoadedProfile(
            values=values,
            version=version,
            syntax=raw.syntax,
            file=self._file_to_edit(raw),
            template=raw.template,
            project_profiles=self.project_profiles,
            uses=in_use.uses,
            bindings=bindings,
            secrets=secrets,
            registered=registered,
            allowlist=plugins.allowlist(),
        )
        yield loaded

        is_deployed = not raw.for_other_projects
        yield from assets.asset_references(loaded, is_deployed=is_deployed)
        yield from assets.computed_providers(loaded, is_deployed=is_deployed)
        yield from assets.connections(loaded)
        yield from assets.memory_faults(loaded, self._may_be_seeded)
        yield from files_outside_roots(loaded)
        yield from secret_variables(loaded, self.environment)
        yield from moved_functions(self.scripts, version)
        if in_production_mode(values):
            yield from plugins.unknowns()
        mode = values.at("security_mode")
        if mode.value is Unseen.COMPUTED:
            yield Computed("security_mode", mode.origin, detail=UnknownPart.SECURITY_MODE)

    def _may_be_seeded(self, asset: str) -> bool:
        return not self.from_command_line and may_seed_memory(self.scripts, self.evaluate, asset)

    def _file_to_edit(self, raw: RawProfile) -> str:
        files = self.scripts.files
        path = files.path(f"profiles/{raw.template}.json")
        if raw.origin.source and not raw.template:
            path = raw.origin.source.path
        return files.snapshot.shown(path)


def _settings(values: Node) -> Iterator[Setting]:
    for path, node in values.leaves():
        if path and "metadata" not in path:
            yield Setting(path, node)
