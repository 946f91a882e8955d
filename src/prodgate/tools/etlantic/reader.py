"""An open ETLantic project: which profiles it has, and each one held against its pipelines."""

from collections.abc import Sequence
from functools import cached_property

from prodgate.documents import Format
from prodgate.documents.python import Evaluator
from prodgate.files import ConfigFile, Environment, Site, packages
from prodgate.model import Fact, Node, Origin
from prodgate.tools import etlantic
from prodgate.tools.etlantic import releases, settings
from prodgate.tools.etlantic.pipelines import class_origin
from prodgate.tools.etlantic.profile_files import ProfileFiles
from prodgate.tools.etlantic.python_profiles import RECORDS, PythonProfiles
from prodgate.tools.etlantic.registrations import Registered
from prodgate.tools.etlantic.resolver import Resolver, version_for
from prodgate.tools.etlantic.scripts import Scripts
from prodgate.tools.etlantic.usage import Usage
from prodgate.tools.etlantic.written import TEMPLATES, Written, template
from prodgate.tools.protocol import Catalogue, Resolution


class EtlanticReader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.scripts = Scripts(site)
        self.usage = Usage(site, self.scripts)
        self.files = ProfileFiles(site, self.usage.definitions)
        self.in_python = PythonProfiles(self.scripts)
        self._defined = [*self.files.defined, *self.in_python.calls]
        self.installed = packages(site.repository, site.root, etlantic.NAME)

    def config_files(self) -> list[ConfigFile]:
        return [*self.files.config_files(), *(ConfigFile(path, Format.JSON) for path in self.usage.definitions)]

    def catalogue(self, environment: Environment) -> Catalogue:
        files = self.files
        if files.project and not files.project.root:
            return Catalogue(files.project.origin)
        return Catalogue(
            files.entries.origin if files.entries.table else self._marker,
            defined=self._defined,
            built_in=files.loadable,
            checked=files.to_check or self.in_python.to_check() or ["production"],
            default=files.default,
            templates=TEMPLATES,
            named=files.named,
        )

    def resolve(self, name: str, environment: Environment, targets: Sequence[str]) -> Resolution:
        if self._project_faults:
            return Resolution(self._marker, self._project_faults)
        evaluate = Evaluator(self.site.code, environment.for_code, RECORDS)
        registered = Registered(self.scripts, evaluate)
        resolver = Resolver(self.scripts, registered, self.installed, environment, self._defined)
        first, *others = (
            resolver.resolve(written, list(self.usage.find(targets, written.beside, evaluate)))
            for written in self._written(name, evaluate, self._anchor(targets))
        )
        around = [*self.files.project_facts(), *self.site.unread_scripts()] if first.values else []
        return first._replace(facts=[*first.facts, *(fact for other in others for fact in other.facts), *around])

    def _written(self, name: str, evaluate: Evaluator, anchor: Origin) -> list[Written]:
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
        return self.site.origin_of([*self.files.in_folder, *self.site.scripts, *self.site.files][0])

    def _anchor(self, targets: Sequence[str]) -> Origin:
        """Where a built-in template is located: at the pipeline that runs under it."""
        pipelines = self.scripts.pipelines
        chosen = [one for one in pipelines if f"{one.scope.module.source.path}:{one.node.name}" in targets]
        return class_origin((chosen or pipelines)[0]) if pipelines else self._marker

    @cached_property
    def _project_faults(self) -> list[Fact]:
        """ETLantic loads its project file and every entry of it first, so a broken one stops all profiles."""
        if self.files.project and not self.files.project.root:
            return list(self.files.project.faults)
        return [fault for entry in self.files.every_entry(self._marker) for fault in self._stopping(entry)]

    def _stopping(self, entry: Written) -> Sequence[Fact]:
        version = version_for(entry.root or Node(None), (), self.installed)
        if version.pinned and not version.has(releases.HAS_PROJECT_FILE):
            return ()
        if entry.root is None:
            return entry.facts
        _, faults = settings.load(entry.root, entry, version)
        return faults if any(map(settings.stops_loading, faults)) else ()
