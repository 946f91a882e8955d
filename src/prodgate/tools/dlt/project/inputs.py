"""Everything that the files give one request, before any code is read."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model import Fact, Node
from prodgate.tools.dlt.code.project_code import ProjectCode
from prodgate.tools.dlt.project import run_settings
from prodgate.tools.dlt.project.declarations import DeclaredEntities, read_declarations
from prodgate.tools.dlt.project.layout import ProjectLayout
from prodgate.tools.dlt.project.project_file import MergedProfile
from prodgate.tools.dlt.project.settings_files import SettingsFiles, UnreadSettings, read_settings
from prodgate.tools.dlt.project.unopened import find_unopened_files
from prodgate.tools.dlt.versions import DltRelease, release_of
from prodgate.tools.protocol import ProfileRequest


class ProfileInputs(NamedTuple):
    """One request, with the release and the files that it is resolved with."""

    request: ProfileRequest
    layout: ProjectLayout
    code: ProjectCode
    release: DltRelease
    settings: SettingsFiles
    project_file: MergedProfile  # empty unless the project has a dlt.yml
    declared: DeclaredEntities
    unread: Sequence[UnreadSettings]

    @property
    def faults(self) -> list[Fact]:
        """What is wrong with the TOML files. dlt stops at any of it."""
        faults: list[Fact] = []
        for document in self.settings.documents:
            faults += document.faults
        return faults

    @property
    def has_unseen_file(self) -> bool:
        """Whether a step of the run writes a file of settings from text that is out of sight."""
        return self.settings.secrets.has_unseen or self.settings.config.has_unseen

    @property
    def is_settings_only(self) -> bool:
        """Whether the request leaves out every script, and is only about the files."""
        return self.request.scripts is not None and not self.request.scripts

    @property
    def stated_destinations(self) -> list[Node]:
        return self.request.options.at("destinations").items


def read_inputs(layout: ProjectLayout, code: ProjectCode, request: ProfileRequest) -> ProfileInputs:
    release = release_of(layout.files.snapshot, layout.files.root, request.run)
    folder = run_settings.settings_folder(layout, request.run, request.environment)
    settings = read_settings(layout, request.files, folder, request.name, release)
    project_file = MergedProfile(Node({}))
    if layout.project_file:
        project_file = layout.project_file.merge_profile(
            request.name, request.environment, layout.plus_version
        )
    declared = read_declarations(project_file.root, layout.files, release)
    unread = []
    for file in find_unopened_files(layout, request.name):
        if not _may_be_copied(file, request, settings):
            unread.append(file)
    unreached = run_settings.find_unreached_settings(layout, request, release, settings)
    if unreached:
        unread.insert(0, unreached)
    return ProfileInputs(request, layout, code, release, settings, project_file, declared, unread)


def _may_be_copied(file: UnreadSettings, request: ProfileRequest, settings: SettingsFiles) -> bool:
    """Whether a step or an image may put a file where dlt does open it."""
    if request.run is None:
        return False
    if settings.secrets.has_unseen or settings.config.has_unseen:
        return True
    path, content = file.content.origin.path, file.content.to_python()
    for document in settings.documents:
        is_written = request.files.written(document.source.path) or document.source.path == path
        if is_written and document.root and document.root.to_python() == content:
            return True
    return False
