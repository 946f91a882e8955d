"""Finds what no project accounts for: idle `[[ignore]]` entries, and configurations left behind."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from prodgate.engine.checks.hiding import Suppressor, idle_suppressions
from prodgate.engine.checks.running import check_repository
from prodgate.engine.checks.sensitivity import SensitivityLookup
from prodgate.engine.config.files import FILE_NAME, Config
from prodgate.engine.config.settings import LintOptions
from prodgate.engine.lint import ProjectResult
from prodgate.engine.output.findings import FindingBuilder, PendingFinding
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.repository import Repository
from prodgate.model import (
    CannotCheck,
    ConfigWithoutProject,
    Facts,
    Origin,
    Report,
    Sensitivity,
    Source,
)
from prodgate.workspace import ancestors, is_test

_UNUSED = "unused-suppression"


class Chances:
    """The rules that could have fired in a file, in every project that may read it."""

    def __init__(self, checks: Sequence[tuple[ProjectTask, ProjectResult]]) -> None:
        self._by_folder: dict[str, set[str]] = {}
        for task, result in checks:
            for folder in [task.root.folder, *task.repository.searched]:
                rule_ids = self._by_folder.get(folder, result.rules_with_chance)
                self._by_folder[folder] = rule_ids & result.rules_with_chance

    def at(self, path: str) -> set[str]:
        for folder in ancestors(path):
            if folder in self._by_folder:
                return self._by_folder[folder]
        return set()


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
    config: Config,
    checks: Sequence[tuple[ProjectTask, ProjectResult]],
    used: set[tuple[str, int, str]],
    options: LintOptions,
) -> list[PendingFinding]:
    """The entries of one configuration that matched nothing in the projects that it serves."""
    markers = options.settings(config).ignore_entries.markers
    if not markers or not options.suppressions or not config.in_repository:
        return []
    first_task, _ = checks[0]
    repository = first_task.repository
    chances = Chances(checks)
    facts = []
    for marker in markers:
        if marker.identity not in used:
            facts += idle_suppressions([marker], chances.at(marker.glob), options.rulebook)
    if len(facts) == len(markers) and _is_made_by_its_entries(repository, config):
        facts[-1] = facts[-1]._replace(is_last_setting=True)
    settings = options.settings(config)
    builder = _builder(
        repository, first_task.root.tool.name, first_task.root.folder, config, options
    )
    return builder.build(check_repository(settings.rules, Facts(facts)))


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
            path = _config_file(repository, folder)
            if path is None or folder in with_project or not _has_lost_project(repository, folder):
                continue
            if is_test(path, searched) or folder == searched:
                continue
            config = repository.configs.of(folder)
            settings = options.settings(config)
            fact = ConfigWithoutProject(folder, Origin(Source(path, "")))
            raw = check_repository(settings.rules, Facts([fact]))
            if options.suppressions and config.document is not None:
                documents = {path: config.document}
                entries = settings.ignore_entries
                raw = Suppressor(snapshot, options.rulebook, entries, documents).apply(raw).kept
            yield (
                snapshot.shown(folder),
                _builder(repository, "", folder, config, options).build(raw),
            )


def _config_file(repository: Repository, folder: str) -> str | None:
    names = repository.snapshot.names(folder)
    if FILE_NAME in names:
        return posixpath.join(folder, FILE_NAME)
    path = posixpath.join(folder, "pyproject.toml")
    if "pyproject.toml" in names and "[tool.prodgate" in (repository.snapshot.peek(path) or ""):
        return path
    return None


def _has_lost_project(repository: Repository, folder: str) -> bool:
    """Whether a folder has no project at all, and not just one that is excluded."""
    if repository.configs.of(posixpath.dirname(folder)).excludes_folder(folder):
        return False
    if repository.configs.of(folder).excludes_folder(folder):
        return False
    return not any(repository.tools_at(below) for below in repository.snapshot.walk(folder))


def _builder(
    repository: Repository, tool: str, project: str, config: Config, options: LintOptions
) -> FindingBuilder:
    fail_on = options.settings(config).fail_on
    sensitivity = SensitivityLookup(lambda key: Sensitivity.UNKNOWN, ())
    return FindingBuilder(repository.snapshot, tool, project, fail_on, sensitivity)
