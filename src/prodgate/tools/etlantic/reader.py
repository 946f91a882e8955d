"""An open ETLantic project: which profiles it has, and each one held against its pipelines."""

from collections.abc import Sequence
from functools import cached_property

from prodgate.analysis.python import Evaluator
from prodgate.documents import Format
from prodgate.model import Fact, Node, Origin
from prodgate.tools.etlantic import detect, releases, settings
from prodgate.tools.etlantic.pipelines import class_origin
from prodgate.tools.etlantic.profile_files import ProfileFiles
from prodgate.tools.etlantic.python_profiles import RECORDS, PythonProfiles
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.tools.etlantic.resolver import Resolver, version_for
from prodgate.tools.etlantic.scripts import Scripts
from prodgate.tools.etlantic.usage import Usage
from prodgate.tools.etlantic.written import TEMPLATES, RawProfile, template
from prodgate.tools.protocol import ProfileList, ProfileRequest, Reader, Resolution
from prodgate.workspace import ConfigFile, Environment, ProjectFiles, packages


class EtlanticReader(Reader):
    def __init__(self, project_files: ProjectFiles) -> None:
        self.project_files = project_files
        self.scripts = Scripts(project_files)
        self.usage = Usage(project_files, self.scripts)
        self.files = ProfileFiles(project_files, self.usage.definitions)
        self.in_python = PythonProfiles(self.scripts)
        self._defined = [*self.files.defined, *self.in_python.calls]
        self.installed = packages(project_files.snapshot, project_files.root, detect.NAME)

    def config_files(self) -> list[ConfigFile]:
        return [
            *self.files.config_files(),
            *(ConfigFile(path, Format.JSON) for path in self.usage.definitions),
        ]

    def profile_list(self, environment: Environment) -> ProfileList:
        files = self.files
        if files.project and not files.project.root:
            return ProfileList(files.project.origin)
        return ProfileList(
            files.entries.origin if files.entries.table else self._marker,
            defined=self._defined,
            built_in=files.loadable,
            checked=files.to_check or self.in_python.to_check() or ["production"],
            default=files.default,
            templates=TEMPLATES,
            named=files.named,
        )

    def resolve(self, request: ProfileRequest) -> Resolution:
        name, environment = request.name, request.environment
        targets = request.targets
        if self._project_faults:
            return Resolution(self._marker, self._project_faults)
        evaluate = Evaluator(self.project_files.code, environment.for_code, RECORDS)
        registered = Registrations(self.scripts, evaluate)
        resolver = Resolver(self.scripts, registered, self.installed, environment, self._defined)
        first, *others = (
            resolver.resolve(written, list(self.usage.find(targets, written.beside, evaluate)))
            for written in self._written(name, evaluate, self._anchor(targets))
        )
        around = (
            [*self.files.project_facts(), *self.project_files.unread_scripts()]
            if first.values
            else []
        )
        return first._replace(
            facts=[*first.facts, *(fact for other in others for fact in other.facts), *around]
        )

    def _written(self, name: str, evaluate: Evaluator, anchor: Origin) -> list[RawProfile]:
        if in_file := self.files.find(name, anchor):
            return [in_file]
        return list(self.in_python.find(name, evaluate)) or [template(name, anchor)]

    @cached_property
    def _marker(self) -> Origin:
        """What shows this to be a project."""
        if self.files.project:
            return self.files.project.origin
        if self.scripts.pipelines and not self.files.defined:
            return class_origin(self.scripts.pipelines[0])
        return self.project_files.origin_of(
            [*self.files.in_folder, *self.project_files.scripts, *self.project_files.files][0]
        )

    def _anchor(self, targets: Sequence[str]) -> Origin:
        """Where a built-in template is located: at the pipeline that runs under it."""
        pipelines = self.scripts.pipelines
        chosen = [
            one for one in pipelines if f"{one.scope.module.source.path}:{one.node.name}" in targets
        ]
        return class_origin((chosen or pipelines)[0]) if pipelines else self._marker

    @cached_property
    def _project_faults(self) -> list[Fact]:
        """ETLantic loads its project file and every entry of it first, so a broken one stops all profiles."""
        if self.files.project and not self.files.project.root:
            return list(self.files.project.faults)
        return [
            fault
            for entry in self.files.every_entry(self._marker)
            for fault in self._stopping(entry)
        ]

    def _stopping(self, entry: RawProfile) -> Sequence[Fact]:
        version = version_for(entry.root or Node(None), (), self.installed)
        if version.pinned and not version.has(releases.HAS_PROJECT_FILE):
            return ()
        if entry.root is None:
            return entry.facts
        _, faults = settings.load(entry.root, entry, version)
        return faults if any(map(settings.stops_loading, faults)) else ()
