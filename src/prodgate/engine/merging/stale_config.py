"""Finds what no project accounts for: idle `[[ignore]]` entries, and configurations left behind."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from prodgate.documents import Format
from prodgate.engine.checks.chances import Chances
from prodgate.engine.checks.hiding import SuppressionId, Suppressor
from prodgate.engine.checks.running import check_repository
from prodgate.engine.config.files import Config, config_file_in
from prodgate.engine.config.settings import LintOptions
from prodgate.engine.output.findings import FindingBuilder, PendingFinding
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.repository import Repository
from prodgate.model import (
    CannotCheck,
    ConfigWithoutProject,
    Facts,
    Origin,
    Report,
    Source,
)
from prodgate.workspace import ancestors, is_test

_UNUSED = "unused-suppression"


def without_needed_suppressions(
    report: Report, tasks: Sequence[ProjectTask], check_clone: Callable[[], Report]
) -> Report:
    """An ignored file, a variable or an option may hide a finding that a fresh clone has."""
    snapshots = {task.repository.snapshot for task in tasks}
    doubted = set()
    for finding in report.findings:
        if finding.rule != _UNUSED:
            continue
        for snapshot in snapshots:
            path = snapshot.relative(finding.path)
            if path and snapshot.is_exposed(path):
                doubted.add(finding.fingerprint)
    if not doubted:
        return report
    with suppress(CannotCheck):
        doubted -= {finding.fingerprint for finding in check_clone().findings}
    kept = [finding for finding in report.findings if finding.fingerprint not in doubted]
    return report._replace(findings=kept)


def idle_ignore_entries(
    task: ProjectTask, used: set[SuppressionId], chances: Chances, options: LintOptions
) -> list[PendingFinding]:
    """The entries of a project's configuration that matched nothing in any project."""
    repository, root = task.repository, task.root
    config = repository.configs.of(root.folder)
    settings = options.settings(config)
    markers = settings.ignore_entries.markers
    idle = []
    for marker in markers:
        if marker.identity not in used and marker.had_chance(chances.at(marker.glob)):
            idle.append(marker)
    if not idle or not options.suppressions or not config.in_repository:
        return []
    if len(idle) == len(markers) and _is_made_by_its_entries(repository, config):
        idle[-1] = idle[-1]._replace(is_last_setting=True)
    builder = FindingBuilder(repository.snapshot, root.tool.name, root.folder, settings.fail_on)
    return builder.build(check_repository(settings.rules, Facts(idle)))


def _is_made_by_its_entries(repository: Repository, config: Config) -> bool:
    """Whether another configuration would apply if a pyproject.toml lost its `ignore` entries."""
    if list(config.root.table) != ["ignore"] or not config.root.origin.key:
        return False
    if repository.configs.given is not None:
        return True
    above = repository.configs.of(posixpath.dirname(config.folder))
    return above is not config and above.document is not None


def configs_without_project(
    repository: Repository, tasks: Sequence[ProjectTask], options: LintOptions
) -> Iterator[tuple[str, list[PendingFinding]]]:
    """Each searched folder that has a configuration and no project, with its findings."""
    if repository.configs.given is not None:
        return
    snapshot = repository.snapshot
    with_project = {folder for task in tasks for folder in ancestors(task.root.folder)}
    for searched in repository.searched:
        for folder in snapshot.walk(searched):
            if folder in with_project or folder == searched:
                continue
            path = config_file_in(snapshot, folder)
            if path and not is_test(path, searched) and _has_lost_project(repository, folder):
                yield snapshot.shown(folder), _lost_project(repository, path, options)


def _lost_project(repository: Repository, path: str, options: LintOptions) -> list[PendingFinding]:
    snapshot, folder = repository.snapshot, posixpath.dirname(path)
    config = repository.configs.of(folder)
    settings = options.settings(config)
    fact = ConfigWithoutProject(folder, Origin(Source(path, "")))
    raw = check_repository(settings.rules, Facts([fact]))
    documents = {path: snapshot.document(path, Format.TOML)}
    kept = Suppressor(snapshot, options, config, documents).apply(raw)
    return FindingBuilder(snapshot, "", folder, settings.fail_on).build(kept)


def _has_lost_project(repository: Repository, folder: str) -> bool:
    """Whether a folder has no project at all, and not just one that is excluded."""
    if repository.configs.of(posixpath.dirname(folder)).excludes_folder(folder):
        return False
    if repository.configs.of(folder).excludes_folder(folder):
        return False
    return not any(repository.tools_at(below) for below in repository.snapshot.walk(folder))
