"""An open SAYN project: its profiles and its runs."""

from collections.abc import Iterable

from prodgate.model import Node, Run, is_development_name
from prodgate.tools.protocol import Launch, ProfileList, ProfileRequest, Reader, Resolution
from prodgate.tools.releases import ReleaseTable, choose_version
from prodgate.tools.sayn.command import parse_command
from prodgate.tools.sayn.detect import NAME
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.resolver import SaynResolver, default_profile
from prodgate.workspace import ConfigFile, Environment, ProjectFiles, RunFiles, packages

_RELEASES = ReleaseTable("SAYN", major=0, oldest=6, newest=6)


class SaynReader(Reader):
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._layout = SaynLayout(files)

    def config_files(self) -> Iterable[ConfigFile]:
        return self._layout.config_files()

    def profile_list(self, environment: Environment) -> ProfileList:
        profiles = self._profiles_of(self._layout.settings.root)
        if profiles.defined and all(map(is_development_name, profiles.defined)):
            # These are a developer's own settings. Production may have variables instead.
            return profiles._replace(built_in=["production"])
        return profiles

    def launch(self, run: Run, environment: Environment) -> Launch | None:
        command = parse_command(run)
        if command is None:
            return None
        settings = self._layout.settings_of_run(RunFiles(self._files.snapshot, run))
        profiles = self._profiles_of(settings.root)
        root = self._files.root
        if command.profile is None:
            return Launch(root, profiles.default, profiles=profiles)
        if command.profile.unseen:
            for_production = min(profiles.defined, key=is_development_name, default=None)
            return Launch(root, for_production, profiles=profiles)
        return Launch(root, command.profile.text, selected=True, profiles=profiles)

    def resolve(self, request: ProfileRequest) -> Resolution:
        resolution = SaynResolver(self._layout, request).resolve()
        limits = packages(self._files.snapshot, self._files.root, NAME, request.run).limits_of(NAME)
        uncovered = choose_version(_RELEASES, limits).uncovered
        if uncovered:
            return resolution._replace(facts=[*resolution.facts, uncovered])
        return resolution

    def _profiles_of(self, settings: Node) -> ProfileList:
        profiles = settings.at("profiles")
        if not profiles.table:
            return ProfileList(self._layout.marker)
        names = list(profiles.table)
        return ProfileList(profiles.origin, names, checked=names, default=default_profile(settings))
