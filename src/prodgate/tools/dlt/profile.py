"""Resolves one profile, for one run or for the whole project."""

import posixpath
from collections.abc import Sequence
from functools import cache, partial

from prodgate.model import Computed, Fact, Facts, Need, Node, Origin, Setting
from prodgate.tools.dlt.code.project_code import ProjectCode
from prodgate.tools.dlt.code.usage import CodeUsage, ConfigUsage
from prodgate.tools.dlt.facts import (
    Doubt,
    Gap,
    NamingConvention,
    NeededValue,
    UnseenSecretsFile,
)
from prodgate.tools.dlt.project import run_settings
from prodgate.tools.dlt.project.declarations import read_declarations
from prodgate.tools.dlt.project.layout import ProjectLayout
from prodgate.tools.dlt.project.project_file import MergedProfile
from prodgate.tools.dlt.project.settings_files import merge, read_settings
from prodgate.tools.dlt.project.unopened import find_unopened_files, keys_outside_settings_folder
from prodgate.tools.dlt.project_dir import PROJECT_DIR_VARIABLE
from prodgate.tools.dlt.providers.lookup import FileProvider, KeyAddress, Providers
from prodgate.tools.dlt.providers.variable_index import index_of
from prodgate.tools.dlt.resolve import needs
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import (
    RECORD_TYPES,
    Contest,
    OpenTable,
    OptionalRead,
    ReceivedValues,
    RequiredKeys,
)
from prodgate.tools.dlt.resolve.shown_values import shown_values
from prodgate.tools.dlt.resolve.usage import ResolvedUsage, resolve_usage
from prodgate.tools.dlt.unused.explain import Leftovers, explain
from prodgate.tools.dlt.unused.names_in_use import NamesInUse
from prodgate.tools.dlt.unused.unused_keys import (
    UnusedKey,
    addresses_found,
    find_outranked,
    find_unused_keys,
)
from prodgate.tools.dlt.versions import release_of
from prodgate.tools.protocol import ProfileRequest, Resolution


class ProfileResolver:
    """The inputs of one request. Its methods read them, and change nothing."""

    def __init__(self, layout: ProjectLayout, code: ProjectCode, request: ProfileRequest) -> None:
        self.layout = layout
        self.code = code
        self.request = request
        self.release = release_of(layout.files.snapshot, layout.files.root, request.run)
        folder = run_settings.settings_folder(layout, request.run, request.environment)
        self.settings = read_settings(layout, request.files, folder, request.name, self.release)
        self.secrets = self.settings.secrets.root
        self.config = self.settings.config.root
        self.project = MergedProfile(Node({}))
        if layout.project_file:
            self.project = layout.project_file.merge_profile(
                request.name, request.environment, layout.plus_version
            )
        self.declared = read_declarations(self.project.root, code, self.release)
        self.unread = list(find_unopened_files(layout, request.name))
        unreached = run_settings.find_unreached_settings(
            layout, request, self.release, self.settings
        )
        if unreached:
            self.unread.insert(0, unreached)

    def resolve(self) -> Resolution:
        origin = self.layout.origin
        faults: list[Fact] = []
        for document in self.settings.documents:
            faults += document.faults
        if faults or not self.project.loads:
            return Resolution(origin, [*faults, *self.project.facts])

        usage = self.code.usage(self.request)
        parts = self._resolve_parts(usage)
        records: list[Fact] = []
        for part in parts:
            records += part.records
        found = addresses_found(Facts(records)(Contest))
        for part in parts:
            records += self._account_for(part, usage, found)
        by_type = Facts(records)

        facts = [record for record in records if not isinstance(record, RECORD_TYPES)]
        facts += find_outranked(by_type(Contest), self._is_in_profile_file)
        facts += self._facts_of_used_values(by_type(Setting))
        facts += self._facts_of_project(usage, by_type(Need))
        written = merge([self.project.settings, self.config, self.secrets])
        values = Node(shown_values(written, by_type(ReceivedValues)).value, origin)
        return Resolution(origin, facts, values, secrets_in_sight=self._secrets_in_sight(usage))

    # Look everything up

    def _resolve_parts(self, usage: CodeUsage) -> list[ResolvedUsage]:
        first, *others = usage.groups
        first = first._replace(
            pipelines=[*self.declared.pipelines, *first.pipelines],
            sources=[*self.declared.sources, *first.sources],
        )
        has_pipelines = self._has_pipelines(usage)
        open_tables = [OpenTable(("sources", name)) for name in self.declared.unknown_sources]
        if not (has_pipelines or usage.has_code):
            open_tables.append(OpenTable(("sources",)))
        return [
            resolve_usage(
                self._context(group, usage),
                group,
                self.layout.origin,
                open_tables,
                project_has_pipelines=has_pipelines or self._is_settings_only,
                in_workspace=self.settings.is_workspace,
            )
            for group in (first, *others)
        ]

    def _context(self, group: ConfigUsage, usage: CodeUsage) -> ResolveContext:
        files = [
            FileProvider(group.secrets.merged_over(self.secrets), holds_secrets=True),
            FileProvider(group.config.merged_over(self.config), holds_secrets=False),
            FileProvider(self.project.settings, holds_secrets=True),
        ]
        data_folder = ""
        if self.settings.is_workspace:
            data_folder = self.request.name
        return ResolveContext(
            Providers(group.environment, files),
            self.release,
            self.declared.destination_types,
            self.request.options.at("destinations").items,
            verifiable=self._is_verifiable(usage),
            has_unseen_file=self.settings.secrets.has_unseen or self.settings.config.has_unseen,
            is_run=self.request.run is not None,
            data_folder=data_folder,
        )

    def _has_pipelines(self, usage: CodeUsage) -> bool:
        return bool(self.declared.pipelines) or any(group.pipelines for group in usage.groups)

    @property
    def _is_settings_only(self) -> bool:
        """Whether runs cover every pipeline, so that this request is only about the files."""
        return self.request.scripts is not None and not self.request.scripts

    def _is_verifiable(self, usage: CodeUsage) -> bool:
        return self.request.environment.complete or self._secrets_in_sight(usage)

    def _secrets_in_sight(self, usage: CodeUsage) -> bool:
        if self.settings.secrets.documents or self.settings.secrets.has_unseen:
            return True
        has_dotenv = any(group.has_dotenv for group in usage.groups)
        return has_dotenv or index_of(self.request.environment).has_project_settings

    # Account for what is absent, and for what is left over

    def _account_for(
        self, part: ResolvedUsage, usage: CodeUsage, found: set[KeyAddress]
    ) -> list[Fact]:
        suppliers = needs.HiddenSuppliers(
            self.settings.secrets.has_unseen,
            self.settings.config.has_unseen,
            self._doubt(part, usage),
        )
        records: list[Fact] = []
        missing = []
        for required in part.records(RequiredKeys):
            settled = needs.settle(required, part.context.providers.environment, suppliers)
            if settled is None:
                missing.append(self._with_advice(required))
            else:
                records += settled

        optional_reads = part.records(OptionalRead)
        if suppliers.doubt:
            optional_reads = ()
        unused = find_unused_keys(part.context.providers, part.records, found, part.origin)
        candidates = cache(partial(self._near_miss_candidates, part, unused))
        leftovers = Leftovers(missing, optional_reads, unused, candidates)
        return records + explain(leftovers, NamesInUse(part, usage), self.request.run)

    def _doubt(self, part: ResolvedUsage, usage: CodeUsage) -> Doubt | None:
        """Why an absent value may be there all the same."""
        switches = {}
        for setting in part.records(Setting):
            if setting.path[0] == "providers" and len(setting.path) == 2:
                switches[setting.path[1]] = setting.node
        uses_airflow = usage.uses_airflow
        if "enable_airflow_secrets" in switches:
            uses_airflow = switches.pop("enable_airflow_secrets").value is not False
        has_vault = any(node.value is True or node.unseen for node in switches.values())
        if has_vault or uses_airflow or usage.registers_provider:
            return Doubt.VAULT
        has_project_dir = PROJECT_DIR_VARIABLE in part.usage.environment.variables
        if has_project_dir and not self.layout.settings_paths:
            return Doubt.PROJECT_DIR
        if part.usage.sets_unknown_names and part.context.verifiable:
            return Doubt.CODE_SETS_IT
        return None

    def _with_advice(self, required: RequiredKeys) -> RequiredKeys:
        """Add the file in which to write a missing value, and any unread file that has it."""
        file = ".dlt/config.toml"
        if required.value.secret:
            file = ".dlt/secrets.toml"
            if self.settings.is_workspace or self.layout.project_file:
                file = f".dlt/{self.request.name}.secrets.toml"
        value = required.value._replace(file=file)
        for fact, content in self.unread:
            if needs.is_found_in(content, required):
                value = value._replace(unread_files=fact)
                break
        return required._replace(value=value)

    def _near_miss_candidates(
        self, part: ResolvedUsage, unused: Sequence[UnusedKey]
    ) -> list[UnusedKey]:
        """The unused keys, apart from those that another script of the project reads."""
        request = self.request
        candidates = list(unused)
        if unused and (request.run or request.scripts):
            whole_project = self.code.usage(request._replace(run=None, scripts=None))
            found: set[KeyAddress] = set()
            for other in self._resolve_parts(whole_project):
                found |= addresses_found(other.records(Contest))
            never_read = find_unused_keys(part.context.providers, part.records, found, part.origin)
            origins = {key.node.origin for key in never_read}
            candidates = [key for key in unused if key.node.origin in origins]
        for key in keys_outside_settings_folder(self.layout, has_dotenv=part.usage.has_dotenv):
            source = key.node.origin.source
            if source and request.files.has(source.path):
                candidates.append(key)
        return candidates

    def _is_in_profile_file(self, origin: Origin) -> bool:
        name = self.request.name
        if origin.source and posixpath.basename(origin.source.path).startswith(f"{name}."):
            return True
        return origin.key[:2] == ("profiles", name)

    # State what holds for the profile as a whole

    def _facts_of_used_values(self, settings: Sequence[Setting]) -> list[Fact]:
        facts: list[Fact] = []
        for setting in settings:
            node = setting.node
            facts += self.project.facts_if_used.get(node.origin, ())
            if setting.path == ("schema", "naming") or setting.path[-1] == "naming_convention":
                built_in = self.release.naming_conventions()
                facts.append(NamingConvention(node, built_in, self.layout.has_module(node.text)))
        return facts

    def _facts_of_project(self, usage: CodeUsage, stated_needs: Sequence[Need]) -> list[Fact]:
        layout, request = self.layout, self.request
        facts = [*self.project.facts, *self.declared.facts, *layout.facts(), *usage.facts]
        if not self._has_pipelines(usage) and not self._is_settings_only:
            facts += self._no_pipeline()
        if self.settings.secrets.has_unseen:
            facts.append(UnseenSecretsFile(self.settings.folder))
        unselected = run_settings.find_unselected_profile(layout, request, self.release)
        if unselected:
            facts.append(unselected)
        return facts + self._unread_files(usage, stated_needs)

    def _unread_files(self, usage: CodeUsage, stated_needs: Sequence[Need]) -> list[Fact]:
        """The files that dlt does not read, except those that a missing value already names."""
        named = []
        if self._is_verifiable(usage):
            for need in stated_needs:
                if isinstance(need.detail, NeededValue) and need.detail.unread_files:
                    named.append(need.detail.unread_files)
        return [unread.fact for unread in self.unread if unread.fact not in named]

    def _no_pipeline(self) -> list[Fact]:
        if self.request.options.at("destinations").items:
            return []
        # A file of settings that is named by itself is not a production.
        essential = not self.layout.named_file
        origin = self.layout.origin
        return [Computed("pipelines", origin, essential=essential, detail=Gap.NO_PIPELINE)]
