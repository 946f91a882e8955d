"""Checks one project. The result depends on the snapshot, the project and the options alone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from prodgate.documents import Document
from prodgate.engine.checks.documents import project_documents
from prodgate.engine.checks.exposure import exposed_files
from prodgate.engine.checks.hiding import Suppressed, Suppressor, idle_suppressions
from prodgate.engine.checks.running import check_project, check_repository, one_per_value
from prodgate.engine.checks.sensitivity import SensitivityLookup
from prodgate.engine.checks.unused_values import (
    VariablePlace,
    variables_in_use,
    without_values_in_use,
)
from prodgate.engine.config.rulebook import worded_details
from prodgate.engine.config.settings import EnabledRule, LintOptions
from prodgate.engine.output.coverage import Accounts, account_for
from prodgate.engine.output.findings import FindingBuilder, PendingFinding
from prodgate.engine.output.redacting import known_secrets, redacted
from prodgate.engine.production.decision import decide
from prodgate.engine.production.gaps import gaps_of
from prodgate.engine.production.on_demand import development_choices
from prodgate.engine.production.resolving import open_task, resolve_all, resolve_profile
from prodgate.engine.production.situation import asked_profiles, situation_of
from prodgate.engine.projects.loading import LoadedProject
from prodgate.engine.projects.plan import ProjectTask
from prodgate.engine.projects.shared_files import SharedFiles
from prodgate.model import (
    CheckScope,
    Computed,
    Fact,
    Facts,
    MissingScript,
    Profile,
    Project,
    Unreadable,
    UnsearchedFile,
)


class ProjectResult(NamedTuple):
    """What checking one project gave. It is plain, masked data, so it can cross processes."""

    findings: list[PendingFinding]
    accounts: Accounts
    suppressed: list[tuple[object, ...]]  # the identities of the findings that were hidden
    used_suppressions: set[tuple[str, int, str]]
    rules_with_chance: set[str]  # the ids of the rules that could have fired anywhere in it
    variables_in_use: set[VariablePlace]


def lint_project(task: ProjectTask, shared: SharedFiles, options: LintOptions) -> ProjectResult:
    repository = task.repository
    snapshot = repository.snapshot
    tool = task.root.tool
    project = open_task(task)
    settings = options.settings(project.config)

    situation = situation_of(task, project)
    decision = decide(situation)
    selected = resolve_all(task, project, decision.choices)
    gaps = list(gaps_of(task, project, situation, decision))
    deployments = repository.deployments
    rule_folders = [tool.name, "python"]
    if task.script_run is None and (deployments.runs or deployments.unreadable):
        rule_folders.append("deployments")
    worded = worded_details(*rule_folders)
    profiles = [one.profile._replace(worded=worded) for one in selected]

    documents = project_documents(repository, project, profiles, shared)
    sensitivity = SensitivityLookup(tool.sensitivity, profiles)
    subject = Project(
        tool=tool.name,
        profiles=profiles,
        development=lambda: [
            resolve_profile(task, project, one) for one in development_choices(project)
        ],
        exposed=exposed_files(project, documents, profiles, sensitivity, deployments.files),
        secrets_advice=tool.secrets_advice,
        gaps=gaps,
    )
    around = Facts(_facts_around(task, documents, profiles, gaps))
    raw = check_project(settings.rules, subject, rule_folders)
    raw += check_repository(settings.rules, around)
    in_use = variables_in_use(raw, profiles)
    raw = without_values_in_use(raw, profiles)

    suppressor = Suppressor(snapshot, options.rulebook, settings.ignore_entries, documents)
    outcome = Suppressed(raw, [], [])
    if options.suppressions:
        outcome = suppressor.apply(raw)
    builder = FindingBuilder(snapshot, tool.name, task.root.folder, settings.fail_on, sensitivity)
    findings = builder.build(one_per_value(outcome.kept))

    used = {marker.identity for marker in outcome.used}
    with_chance = set()
    if _saw_everything(task, documents, profiles):
        with_chance = _rules_with_chance(task, project, profiles, settings.rules.values())
    if options.suppressions:
        for marker in suppressor.comment_markers():
            if marker.identity in used:
                continue
            idle_rule = None
            if marker.rule and marker.reason:
                idle_rule = marker.rule.id
            facts = Facts(idle_suppressions([marker], with_chance, options.rulebook))
            for pending in builder.build(check_repository(settings.rules, facts)):
                findings.append(pending._replace(suppression=marker.identity, idle_rule=idle_rule))

    accounts = account_for(task, project, selected, gaps, around(UnsearchedFile))
    secrets = known_secrets(task, documents.values(), profiles)
    accounts = redacted(accounts, secrets)
    findings = [one._replace(finding=redacted(one.finding, secrets)) for one in findings]
    _forget_documents(task, project)
    suppressed = [(snapshot.root, *finding.identity) for finding in outcome.hidden]
    return ProjectResult(findings, accounts, suppressed, used, with_chance, in_use)


def _facts_around(
    task: ProjectTask,
    documents: Mapping[str, Document],
    profiles: Sequence[Profile],
    gaps: Sequence[Computed],
) -> list[Fact]:
    """What is amiss around a project's profiles: scripts that are gone, and unsearched files."""
    facts: list[Fact] = []
    if task.script_run is None:
        for run in task.runs.candidates(task.root):
            if run.missing_script:
                facts.append(MissingScript(run.missing_script, run.origin, run.may_fail))

    reported = {gap.origin.path for gap in gaps}
    for profile in profiles:
        reported.update(fact.origin.path for fact in profile.facts(Unreadable))
        reported.update(fact.origin.path for fact in profile.facts(Computed))
    for path, document in documents.items():
        if document.parsed or document.scalars or path in reported:
            continue
        if task.repository.snapshot.is_exposed(path):
            for fault in document.faults:
                if isinstance(fault, Unreadable):
                    facts.append(UnsearchedFile(path, fault.origin, fault))
    return facts


def _saw_everything(
    task: ProjectTask, documents: Mapping[str, Document], profiles: Sequence[Profile]
) -> bool:
    """A file that will not parse, or a job that was not followed, may hide any finding."""
    if task.repository.deployments.unreadable:
        return False
    for profile in profiles:
        if not profile.loaded or profile.facts(Unreadable):
            return False
        if any(fact.essential for fact in profile.facts(Computed)):
            return False
    return all(document.parsed for document in documents.values())


def _rules_with_chance(
    task: ProjectTask,
    project: LoadedProject,
    profiles: Sequence[Profile],
    rules: Iterable[EnabledRule],
) -> set[str]:
    """A suppression is not stale just because its rule was off, or its profile was not checked."""
    is_whole_project = not task.root.targets and task.script_run is None
    has_production = any(profile.production for profile in profiles)
    is_narrowed = asked_profiles(task, project) or project.config.texts("profiles")
    has_every_profile = len(project.profiles.defined) <= 1 or not is_narrowed

    ids = set()
    for rule, _ in rules:
        if (
            (rule.check and rule.check.scope is CheckScope.PROJECT)
            or (rule.production_only and is_whole_project and has_production)
            or (not rule.production_only and is_whole_project and has_every_profile)
        ):
            ids.add(rule.id)
    return ids


def _forget_documents(task: ProjectTask, project: LoadedProject) -> None:
    """Free what only this project reads, so that memory stays flat over a thousand projects."""
    paths = [*project.files.scripts, *(file.path for file in project.reader.config_files())]
    task.repository.snapshot.forget(paths)
