"""Which profile a run gets, and whether it has the files and packages for it."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from prodgate.model import (
    Computed,
    Doubt,
    Fact,
    Facts,
    Fault,
    FileOutOfReach,
    Reference,
    Run,
    Unknown,
    is_development_name,
)
from prodgate.model.packages import PackageNeed
from prodgate.tools.etlantic import catalog, detect
from prodgate.tools.etlantic.command import workspace_folder
from prodgate.tools.etlantic.facts import EtlanticFault, LoadedProfile, ProfileSyntax, UnknownPart
from prodgate.tools.etlantic.profile_files import ProfileFiles
from prodgate.workspace import RunFiles, Snapshot, ancestors
from prodgate.workspace.dependencies import ToolPackage, missing_packages

if TYPE_CHECKING:
    from prodgate.tools.etlantic.invocations import PipelineInvocation


class ProfileChoice(NamedTuple):
    """The profile that a run gets."""

    name: str
    selected: bool  # whether the run names it
    path: str | None = None  # its file, if the run gives a path


def choose_profile(
    invocation: "PipelineInvocation", run: Run, files: ProfileFiles, candidates: Sequence[str]
) -> ProfileChoice:
    """The profile of a run. If that is out of sight, it is the candidate meant for production."""
    given = invocation.profile
    if given and given.unseen:
        name = min(candidates, key=is_development_name, default="production")
        return ProfileChoice(name, selected=False)
    if given is None or not given.text:
        # Python does not read `default_profile`.
        if invocation.command is None:
            return ProfileChoice("development", selected=False)
        return ProfileChoice(files.default, selected=False, path=files.default_path)
    if given.text.endswith(".json"):
        path = run.locate(given.text)
        if path and files.has(path):
            return ProfileChoice(files.name_in(path), selected=True, path=path)
    return ProfileChoice(given.text, selected=True)


def run_facts(
    invocation: "PipelineInvocation", run: Run, files: ProfileFiles, profile_facts: Sequence[Fact]
) -> list[Fact]:
    """What a run lacks to start its pipelines under a profile."""
    snapshot, facts = files.project_files.snapshot, list(invocation.facts)
    if invocation.profile and invocation.profile.unseen:
        facts.append(Computed("profile", run.origin, detail=UnknownPart.PROFILE_OF_RUN))
    for other in invocation.other_profiles:
        if other.text not in files.loadable and not other.text.endswith(".json"):
            facts.append(
                Reference("profile", other.text, other.origin, files.defined or catalog.TEMPLATES)
            )
    needs: list[PackageNeed] = []
    for loaded in Facts(profile_facts)(LoadedProfile):
        unreached = list(_out_of_reach(loaded, invocation, run, files))
        facts += unreached
        # A script may make its own input.
        if invocation.command and not unreached:
            facts += _absent_sources(loaded, run, snapshot)
        needs += _package_needs(loaded)
    if run.installs:
        facts += missing_packages(snapshot, files.project_files.root, run, _tool(), needs)
    return facts


def _out_of_reach(
    loaded: LoadedProfile, invocation: "PipelineInvocation", run: Run, files: ProfileFiles
) -> Iterator[FileOutOfReach]:
    origin = loaded.values.origin
    if loaded.template or loaded.syntax is ProfileSyntax.PYTHON or origin.source is None:
        return
    snapshot, root = files.project_files.snapshot, files.project_files.root
    run_files = RunFiles(snapshot, run)
    path = origin.source.path
    # A file that git ignores may still reach a run that is not complete, as by a mount.
    is_ignored = run.complete and snapshot.has(path) and not run_files.has(path)
    if run_files.is_left_out(path) or is_ignored:
        yield FileOutOfReach(loaded.file, snapshot.shown(root), left_out=True)
        return
    given = invocation.profile
    if given and (given.unseen or given.text.endswith(".json")):
        return
    folder = workspace_folder(snapshot, run)
    if folder is None or folder == root:
        return
    # Only the command line looks upward, and only for etlantic.toml.
    if not (invocation.command and files.project and root in ancestors(folder)):
        yield FileOutOfReach(loaded.file, snapshot.shown(root), left_out=False)


def _absent_sources(loaded: LoadedProfile, run: Run, snapshot: Snapshot) -> Iterator[Fault]:
    """The files that a run reads, and that nothing before it can have made."""
    if run.doubts.about(Unknown.VARIABLES, Unknown.FILES) or run.earlier_runs():
        return
    read = {use.name for use in loaded.uses if not (use.conditional or use.in_subpipeline)}
    written = {binding.location.text for binding in loaded.bindings.values() if binding.writes}
    for name, binding in loaded.bindings.items():
        location = binding.location
        if name not in read or binding.provider.value not in catalog.FILE_PROVIDERS:
            continue
        if not location.text or location.text in written or run.may_find(location.text):
            continue
        doubt = None
        path = run.locate(location.text) or ""
        if not snapshot.has_folder(posixpath.dirname(path)) and not snapshot.ignores(path):
            doubt = Doubt(Unknown.FILES, location.origin, "its folder is not in the repository")
        yield Fault(EtlanticFault.ABSENT_SOURCE, location.origin, [name], doubt=doubt)


def _package_needs(loaded: LoadedProfile) -> Iterator[PackageNeed]:
    for plugin in loaded.allowlist.required:
        choice = plugin.selected_by
        if choice and plugin.name in catalog.PLUGIN_PACKAGES:
            yield PackageNeed(
                (plugin.name,), "plugin", choice.text, choice.origin, family=detect.NAME
            )


def _tool() -> ToolPackage:
    dependencies: dict[str, Sequence[str]] = {}
    for package in catalog.OWN_PACKAGES:
        dependencies[package] = [detect.NAME]
        dependencies[f"etlantic[{package.removeprefix('etlantic-')}]"] = [package]
    for extra, packages in catalog.PACKAGES_OF_EXTRAS.items():
        dependencies[f"etlantic[{extra}]"] = packages
    dependencies[detect.NAME] = []
    return ToolPackage(detect.NAME, dependencies=dependencies)
