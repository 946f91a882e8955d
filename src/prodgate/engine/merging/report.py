"""Sums up the results of all projects in one report. Their order has no effect on the outcome."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from prodgate.engine.checks.chances import Chances
from prodgate.engine.config.baseline import configured_baseline
from prodgate.engine.config.files import Config
from prodgate.engine.config.settings import LintOptions
from prodgate.engine.lint import ProjectResult
from prodgate.engine.merging.stale_config import (
    configs_without_project,
    idle_ignore_entries,
)
from prodgate.engine.output.findings import PendingFinding
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.repository import Repository
from prodgate.model import Finding, Level, Report

_Checks = list[tuple[ProjectTask, ProjectResult]]


class _MergedFindings:
    """One finding for each identity, with the baseline of every configuration that reports it."""

    def __init__(self) -> None:
        self._findings: dict[tuple[object, ...], list[Finding]] = {}
        self._baselines: dict[tuple[object, ...], list[Collection[str]]] = {}

    def add(self, findings: Iterable[PendingFinding], baseline: Collection[str]) -> None:
        for pending in findings:
            self._findings.setdefault(pending.identity, []).append(pending.finding)
            self._baselines.setdefault(pending.identity, []).append(baseline)

    def in_order(self, baselined_rules: Collection[str]) -> list[Finding]:
        merged = [(_merged(equals), identity) for identity, equals in self._findings.items()]
        merged.sort(key=lambda pair: _position(pair[0]))
        findings = []
        # Findings that share a rule, a file and a key are told apart by their order.
        seen = Counter[str]()
        for finding, identity in merged:
            seen[finding.fingerprint] += 1
            fingerprint = _hashed(f"{finding.fingerprint}\0{seen[finding.fingerprint]}")
            finding = finding._replace(fingerprint=fingerprint)
            is_known = all(fingerprint in baseline for baseline in self._baselines[identity])
            if is_known and finding.id in baselined_rules:
                finding = finding._replace(baselined=True, fails=False)
            findings.append(finding)
        return findings


def build_report(
    tasks: Sequence[ProjectTask], results: Sequence[ProjectResult], options: LintOptions
) -> Report:
    by_repository: dict[Repository, _Checks] = {}
    for task, result in zip(tasks, results, strict=True):
        by_repository.setdefault(task.repository, []).append((task, result))

    findings = _MergedFindings()
    lost_projects = []
    for repository, checks in by_repository.items():
        _add_findings(findings, repository, checks, options)
        own_tasks = [task for task, _ in checks]
        for folder, pending in configs_without_project(repository, own_tasks, options):
            lost_projects.append(folder)
            findings.add(pending, options.baseline or ())

    accounts = [result.accounts for result in results]
    unchecked = [one.checked[0].project for one in accounts if not one.production_checked]
    return Report(
        findings=findings.in_order({rule.id for rule in options.rules if rule.baselined}),
        checked=list(dict.fromkeys(item for one in accounts for item in one.checked)),
        rules=options.rules,
        trusted=_count_distinct(one.trusted for one in accounts),
        not_checked=_count_distinct(one.not_checked for one in accounts) + len(lost_projects),
        suppressed=_count_distinct(result.suppressed for result in results),
        runs=list(dict.fromkeys(run for one in accounts for run in one.runs)),
        unchecked_projects=list(dict.fromkeys([*unchecked, *lost_projects])),
        empty_projects=[one.checked[0].project for one in accounts if not one.has_pipeline],
        checked_against=sorted({basis for one in accounts for basis in one.checked_against}),
    )


def _add_findings(
    findings: _MergedFindings, repository: Repository, checks: _Checks, options: LintOptions
) -> None:
    used_suppressions = set()
    variables_in_use = set()
    by_config: dict[Config, _Checks] = {}
    for task, result in checks:
        used_suppressions |= result.used_suppressions
        variables_in_use |= result.variables_in_use
        by_config.setdefault(repository.configs.of(task.root.folder), []).append((task, result))

    chances = _chances(checks)
    for config, served in by_config.items():
        baseline = options.baseline
        if baseline is None and options.suppressions:
            baseline = configured_baseline(repository.snapshot, config)
        first_task, _ = served[0]
        standing = idle_ignore_entries(first_task, used_suppressions, _chances(served), options)
        for _, result in served:
            for pending in result.findings:
                is_void = pending.suppression in used_suppressions
                if pending.suppression and pending.idle_rule:
                    is_void |= pending.idle_rule not in chances.at(pending.suppression[0])
                if not is_void and pending.unused_variable not in variables_in_use:
                    standing.append(pending)
        findings.add(standing, baseline or ())


def _chances(checks: _Checks) -> Chances:
    return Chances((task, result.rules_with_chance) for task, result in checks)


def _merged(equals: Sequence[Finding]) -> Finding:
    """One finding for those that several projects report. The strictest of them stands."""
    if len(equals) == 1:
        return equals[0]
    strictest = min(equals, key=lambda one: (not one.fails, one.level is not Level.ERROR))
    profiles = dict.fromkeys(name for one in equals for name in one.profiles)
    runs = dict.fromkeys(name for one in equals for name in one.runs)
    return strictest._replace(profiles=tuple(profiles), runs=tuple(runs))


def _hashed(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


def _position(finding: Finding) -> tuple[str, int, int, str, str]:
    return (finding.file, finding.line, finding.column, finding.id, finding.message)


def _count_distinct(collections: Iterable[Iterable[object]]) -> int:
    return len({item for collection in collections for item in collection})
