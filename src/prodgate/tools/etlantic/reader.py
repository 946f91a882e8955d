"""An open ETLantic project: its profiles, its runs, and each profile with its pipelines."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from prodgate.analysis.python import Evaluator
from prodgate.documents import Format
from prodgate.model import (
    CannotCheck,
    Computed,
    Fact,
    Facts,
    MissingPackage,
    Node,
    Origin,
    Run,
    did_you_mean,
    is_development_name,
    some_of,
)
from prodgate.tools.etlantic import detect, releases
from prodgate.tools.etlantic.catalog import TEMPLATES
from prodgate.tools.etlantic.facts import UnknownPart
from prodgate.tools.etlantic.loading import load_profile, security_mode, stops_loading
from prodgate.tools.etlantic.pipeline_search import NODE_BUILDERS, PipelineSearch
from prodgate.tools.etlantic.pipelines import AssetsInUse, class_origin, target_of
from prodgate.tools.etlantic.profile_files import ProfileFiles
from prodgate.tools.etlantic.python_profiles import PROFILE_MAKERS, RECORDS, PythonProfiles
from prodgate.tools.etlantic.raw_profile import RawProfile, template_profile
from prodgate.tools.etlantic.registrations import ALL_REGISTRARS
from prodgate.tools.etlantic.resolver import EtlanticResolver, version_for
from prodgate.tools.etlantic.run_profiles import choose_profile, run_facts
from prodgate.tools.etlantic.scripts import ScriptIndex
from prodgate.tools.protocol import Launch, ProfileList, ProfileRequest, Reader, Resolution
from prodgate.workspace import ConfigFile, Environment, Packages, ProjectFiles, RunFiles, packages

if TYPE_CHECKING:
    from prodgate.tools.etlantic.invocations import InvocationReader, PipelineInvocation


class EtlanticReader(Reader):
    def __init__(self, project_files: ProjectFiles) -> None:
        self._project_files = project_files
        self._scripts = ScriptIndex(project_files)
        self._pipelines = PipelineSearch(self._scripts)
        self._python_profiles = PythonProfiles(self._scripts)
        self._files = ProfileFiles(
            project_files, RunFiles(project_files.snapshot), self._pipelines.definitions
        )

    def config_files(self) -> Iterator[ConfigFile]:
        yield from self._files.config_files()
        for path in self._pipelines.definitions:
            yield ConfigFile(path, Format.JSON)

    def profile_list(self, environment: Environment) -> ProfileList:
        return self._profile_list(self._files)

    def pipeline_scripts(self) -> Collection[str]:
        return {definition.scope.module.path for definition in self._scripts.pipelines}

    def launch(self, run: Run, environment: Environment) -> Launch | None:
        evaluate = self._evaluator(environment)
        invocation = self._invocations.read(run, environment)
        if invocation is None:
            return None
        files = self._files_of(run)
        profiles = self._profile_list(files)
        if invocation.command and profiles.defined:
            # The command line cannot select a profile that is written in Python.
            profiles = profiles._replace(defined=files.defined, checked=files.names_to_check())
        choice = choose_profile(invocation, run, files, profiles.checked)
        if choice.path:
            profiles = profiles._replace(built_in=[*profiles.built_in, choice.name])
        elif invocation.profile_is_in_python and self._python_profiles.is_demo(choice.name, run):
            profiles = profiles._replace(production=())
        reaches = self.pipeline_scripts()
        if invocation.targets:
            reaches = self._pipelines.of_targets(invocation.targets, evaluate).scripts
        return Launch(
            starts=run.script or self._project_files.root,
            profile=choice.name,
            selected=choice.selected,
            profiles=profiles,
            targets=invocation.targets,
            reaches=reaches,
        )

    def resolve(self, request: ProfileRequest) -> Resolution:
        project_files = self._project_files
        files = self._files_of(request.run)
        installed = packages(project_files.snapshot, project_files.root, detect.NAME, request.run)
        project_faults = self._project_faults(files, installed)
        if project_faults:
            return Resolution(self._marker, project_faults)

        evaluate = self._evaluator(request.environment)
        invocation = None
        if request.run:
            invocation = self._invocations.read(request.run, request.environment)
        targets = self._targets(request, invocation)
        raw_profiles = self._raw_profiles(request, invocation, files, evaluate, targets)
        resolver = EtlanticResolver(
            self._scripts,
            evaluate,
            installed,
            request.environment,
            project_profiles=[*files.defined, *self._python_profiles.names],
            from_command_line=bool(invocation and invocation.command),
        )
        resolutions = []
        for raw in raw_profiles:
            in_use = self._assets_in_use(raw, targets, request, evaluate)
            resolutions.append(resolver.resolve(raw, in_use))

        facts: list[Fact] = []
        for resolution in resolutions:
            facts += resolution.facts
        if resolutions[0].values:
            facts += files.project_facts()
            facts += self._unreadable_scripts
        if invocation and request.run:
            facts += run_facts(invocation, request.run, files, facts)
            facts += self._invocations.code_facts(invocation, request)
        if Facts(facts)(MissingPackage):
            facts = [fact for fact in facts if not _is_undeclared_plugin(fact)]
        return resolutions[0]._replace(facts=facts)

    def _profile_list(self, files: ProfileFiles) -> ProfileList:
        if files.project and not files.project.root:
            return ProfileList(files.project.origin)
        origin = self._marker
        if files.entries.table:
            origin = files.entries.origin
        checked = files.names_to_check() or self._python_profiles.names_to_check()
        return ProfileList(
            origin,
            defined=[*files.defined, *self._python_profiles.names],
            built_in=files.loadable,
            checked=checked or ["production"],
            default=files.default,
            templates=TEMPLATES,
            named=files.named,
            in_production_mode=list(self._in_production_mode(files)),
        )

    def _in_production_mode(self, files: ProfileFiles) -> Iterator[str]:
        """The profiles that ETLantic treats as production, despite a development word."""
        installed = packages(self._project_files.snapshot, self._project_files.root, detect.NAME)
        names = [*files.defined, *self._python_profiles.names, files.named or ""]
        for name in filter(is_development_name, names):
            in_file = files.find(name, self._marker)
            if in_file:
                raw_profiles = [in_file]
            else:
                evaluate = self._evaluator(Environment({}))
                raw_profiles = list(self._python_profiles.find(name, evaluate))
            for raw in raw_profiles:
                if raw.root is not None:
                    version = version_for(raw.root, (), installed)
                    if security_mode(raw.root, raw.syntax, version).text == "production":
                        yield name

    def _files_of(self, run: Run | None) -> ProfileFiles:
        if run is None or not run.written_files:
            return self._files
        run_files = RunFiles(self._project_files.snapshot, run)
        return ProfileFiles(self._project_files, run_files, self._pipelines.definitions)

    def _evaluator(self, environment: Environment) -> Evaluator:
        return Evaluator(self._project_files.code, environment.for_code, RECORDS)

    def _targets(
        self, request: ProfileRequest, invocation: "PipelineInvocation | None"
    ) -> Sequence[str]:
        """The pipelines that the run, the user or the configuration names."""
        if invocation and invocation.targets:
            return invocation.targets
        for target in request.targets:
            if ":" in target and self._pipelines.names_no_pipeline(target):
                raise self._no_such_pipeline(target)
        named = self._project_files.named
        if named in self._pipelines.definitions:
            return [*request.targets, named]
        return request.targets

    def _no_such_pipeline(self, target: str) -> CannotCheck:
        path, _, name = target.rpartition(":")
        known = [definition.node.name for definition in self._scripts.pipelines]
        hint = did_you_mean(name, known) or f"the project's pipelines: {some_of(known) or 'none'}"
        return CannotCheck(f"{path} has no pipeline class `{name}`\nhelp: {hint}")

    def _raw_profiles(
        self,
        request: ProfileRequest,
        invocation: "PipelineInvocation | None",
        files: ProfileFiles,
        evaluate: Evaluator,
        targets: Sequence[str],
    ) -> list[RawProfile]:
        """The profiles of a name. Only Python can have more than one."""
        name = request.name
        template_at = self._template_origin(targets)
        may_be_in_python = True
        if invocation and request.run:
            choice = choose_profile(invocation, request.run, files, [name])
            if choice.path:
                return [files.from_file(choice.path)]
            if invocation.profile_is_in_python:
                return list(self._python_profiles.find(choice.name, evaluate))
            # To ETLantic, `prod` is the empty template even beside profiles/production.json.
            if choice.selected and choice.name in TEMPLATES:
                name = choice.name
                may_be_in_python = False
            if invocation.command:
                template_at = request.run.origin
        in_file = files.find(name, template_at)
        if in_file:
            return [in_file]
        if may_be_in_python and name in self._python_profiles.names:
            return list(self._python_profiles.find(name, evaluate))
        return [template_profile(name, template_at)]

    def _assets_in_use(
        self, raw: RawProfile, targets: Sequence[str], request: ProfileRequest, evaluate: Evaluator
    ) -> AssetsInUse:
        # The one fault of a run that gets a template is that it misses the project's profiles.
        if raw.template and request.run and request.production and self._files.defined:
            return AssetsInUse([], [], set())
        if targets:
            return self._pipelines.of_targets(targets, evaluate)
        if raw.pipelines:
            return self._pipelines.of_pipelines(raw.pipelines, evaluate)
        return self._pipelines.of_project(evaluate, request.scripts)

    @cached_property
    def _invocations(self) -> "InvocationReader":
        # This loads the interpreter, which a project without runs never needs.
        from prodgate.tools.etlantic.invocations import InvocationReader

        return InvocationReader(self._scripts, self._pipelines, self._python_profiles)

    @cached_property
    def _unreadable_scripts(self) -> list[Fact]:
        return list(self._scripts.unreadable([*PROFILE_MAKERS, *ALL_REGISTRARS, *NODE_BUILDERS]))

    @cached_property
    def _marker(self) -> Origin:
        """The place that shows this to be a project."""
        files = self._files
        if files.project:
            return files.project.origin
        if not files.defined and self._scripts.pipelines:
            return class_origin(self._scripts.pipelines[0])
        paths = files.in_folder or self._project_files.scripts or self._project_files.files
        return self._project_files.origin_of(paths[0])

    def _template_origin(self, targets: Sequence[str]) -> Origin:
        """Where a built-in template is located: at the pipeline that runs under it."""
        pipelines = self._scripts.pipelines
        for definition in pipelines:
            if target_of(definition) in targets:
                return class_origin(definition)
        if pipelines:
            return class_origin(pipelines[0])
        return self._marker

    def _project_faults(self, files: ProfileFiles, installed: Packages) -> list[Fact]:
        """The faults that stop every profile, since ETLantic first loads all of etlantic.toml."""
        if files.project and not files.project.root:
            return list(files.project.faults)
        faults: list[Fact] = []
        for entry in files.entries.table.values():
            raw = files.from_entry(entry, self._marker)
            version = version_for(raw.root or Node(None), (), installed)
            if version.pinned and not version.within(releases.HAS_PROJECT_FILE):
                continue
            if raw.root is None:
                faults += raw.facts
                continue
            _, load_faults = load_profile(raw.root, raw, version)
            if stops_loading(load_faults):
                faults += load_faults
        return faults


def _is_undeclared_plugin(fact: Fact) -> bool:
    """For a run that installs packages, `missing-dependency` gives the definite answer."""
    return isinstance(fact, Computed) and fact.detail is UnknownPart.UNDECLARED_PLUGIN
