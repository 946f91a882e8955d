"""Applies the rules to each project, as the configuration and its suppressions say."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.engine import suppressions
from prodgate.engine.config import Config, refuse
from prodgate.engine.exposure import Fields, exposed_files
from prodgate.engine.findings import Findings, Raised, one_per_value
from prodgate.engine.project import OpenProject
from prodgate.engine.rulebook import Rulebook, describe_crash
from prodgate.engine.session import Workspace
from prodgate.engine.suppressions import Marker
from prodgate.files import ConfigFile
from prodgate.model import (
    CannotCheck,
    Checked,
    Computed,
    Level,
    Need,
    Origin,
    Problem,
    Profile,
    Project,
    Report,
    Rule,
    State,
    Suppression,
)
from prodgate.secrets import mask_text


class Choices(NamedTuple):
    """What the command line decides; `fail_on` overrides the configuration."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    fail_on: str | None = None
    suppressions: bool = True


class _Settings(NamedTuple):
    """A configuration, applied to the rulebook: the rules that are on, with any level that it sets."""

    rules: list[tuple[Rule, Level | None]]
    markers: list[Marker]
    fail_on: str


class Judge:
    def __init__(self, rulebook: Rulebook, choices: Choices) -> None:
        self.rulebook, self.choices = rulebook, choices
        selected, ignored = rulebook.ids(choices.select), rulebook.ids(choices.ignore)
        self.rules = [rule for rule in rulebook.rules if rule.id in (selected or [rule.id]) and rule.id not in ignored]
        self._findings = Findings()
        self._settings: dict[int, _Settings] = {}
        self._scanned: dict[Workspace, set[str]] = {}
        self._checked: dict[Checked, None] = {}
        self._trusted: set[tuple[str, str]] = set()
        self._not_checked: set[tuple[object, ...]] = set()
        self._suppressed: set[tuple[object, ...]] = set()
        self._used: set[tuple[str, int, str]] = set()
        self._markers: dict[tuple[str, int, str], tuple[Marker, OpenProject]] = {}

    def check(self, project: OpenProject) -> None:
        settings, profiles = self._settings_of(project.config), project.to_check()
        fields = Fields(project, profiles)
        exposed = exposed_files(project, fields, self._scanned.setdefault(project.workspace, set()))
        whole = Project(project.tool.NAME, profiles, project.development, exposed, project.tool.SECRETS_ADVICE)
        raised = [one for rule, level in settings.rules if not rule.last for one in _raise(rule, level, whole)]
        if self.choices.suppressions:
            raised = self._unsuppressed(raised, project, settings, profiles)
        self._findings.add(one_per_value(raised), project, fields, settings.fail_on)
        self._count(project, profiles)

    def report(self) -> Report:
        for marker, project in self._markers.values():
            settings = self._settings_of(project.config)
            used = marker.identity in self._used
            suppression = Suppression(marker.name, marker.origin, marker.reason, self.rulebook.by_name, used)
            whole = Project(project.tool.NAME, (), list, (), project.tool.SECRETS_ADVICE, [suppression])
            raised = [one for rule, level in settings.rules if rule.last for one in _raise(rule, level, whole)]
            self._findings.add(raised, project, Fields(project, ()), settings.fail_on)
        counts = (len(self._trusted), len(self._not_checked), len(self._suppressed))
        return Report(self._findings.in_order(), list(self._checked), self.rules, *counts)

    def _settings_of(self, config: Config) -> _Settings:
        if id(config) not in self._settings:
            levels = {}
            for name, level in config.root.at("rules").table.items():
                if (rule := self.rulebook.get(name)) is None:
                    refuse(level.origin, f"there is no rule `{name}`", self.rulebook.hint(name))
                levels[rule.id] = level.text
            on = [rule for rule in self.rules if levels.get(rule.id) != "off"]
            rules = [(rule, Level(levels[rule.id]) if rule.id in levels else None) for rule in on]
            fail_on = self.choices.fail_on or config.root.at("fail-on").text or "error"
            self._settings[id(config)] = _Settings(rules, list(suppressions.in_config(config, self.rulebook)), fail_on)
        return self._settings[id(config)]

    def _unsuppressed(
        self, raised: list[Raised], project: OpenProject, settings: _Settings, profiles: Sequence[Profile]
    ) -> list[Raised]:
        by_line: dict[tuple[str, int], list[Marker]] = {}
        for line, marker in self._comments(project):
            by_line.setdefault((marker.file, line), []).append(marker)
        in_scope = (marker for marker in settings.markers if _is_in_scope(marker, project))
        for marker in [*(marker for markers in by_line.values() for marker in markers), *in_scope]:
            if _had_its_chance(marker, project, settings, profiles):
                self._markers.setdefault(marker.identity, (marker, project))
        if not (by_line or settings.markers):
            return raised
        return [one for one in raised if not self._is_suppressed(one, by_line, settings.markers)]

    def _comments(self, project: OpenProject) -> Iterator[tuple[int, Marker]]:
        site = project.site
        for path in site.scripts:
            if path not in site.documents and suppressions.MARK in site.text(path):
                site.read(ConfigFile(path, Format.PYTHON))
        for document in {**project.workspace.variables.documents, **site.documents}.values():
            if project.repository.has(document.source.path):
                yield from suppressions.in_comments(document, self.rulebook)

    def _is_suppressed(self, one: Raised, by_line: dict[tuple[str, int], list[Marker]], general: list[Marker]) -> bool:
        at = one.problem.at
        candidates = [*by_line.get((one.source.path, one.source.line_of(at.span[0])), ()), *general]
        matching = [marker for marker in candidates if marker.rule is one.rule and marker.reason and marker.covers(at)]
        self._used.update(marker.identity for marker in matching)
        self._suppressed.update([one.identity] if matching else [])
        return bool(matching)

    def _count(self, project: OpenProject, profiles: Sequence[Profile]) -> None:
        root = project.shown_root
        for profile in profiles:
            self._checked[Checked(root, profile.tool, mask_text(profile.name), profile.production)] = None
            declared = (need for need in profile.facts(Need) if need.state is State.DECLARED)
            self._trusted.update((root, name) for need in declared for name in need.variables)
            self._not_checked.update((root, fact.origin.describe(), fact.what) for fact in profile.facts(Computed))
            self._not_checked.update([] if profile.loaded else [(root, profile.name)])


def _is_in_scope(marker: Marker, project: OpenProject) -> bool:
    folders = [project.site.root, *project.workspace.searched]
    return project.config.in_repository and any(
        f"{marker.file}/".startswith(f"{folder}/".lstrip("/")) for folder in folders
    )


def _had_its_chance(marker: Marker, project: OpenProject, settings: _Settings, profiles: Sequence[Profile]) -> bool:
    """A suppression is not stale just because its rule was off, or its profile was not checked."""
    rule = marker.rule
    if rule is None or not marker.reason:
        return True
    if not any(rule is active for active, _ in settings.rules) or not all(profile.loaded for profile in profiles):
        return False
    if rule.whole_project:
        return True
    if project.job.place.targets:
        return False
    return any(profile.production for profile in profiles) if rule.production_only else project.checks_every_profile


def _raise(rule: Rule, level: Level | None, project: Project) -> Iterator[Raised]:
    if rule.whole_project:
        names = tuple(profile.name for profile in project.profiles)
        fallback = project.profiles[0].origin if project.profiles else Origin()
        yield from (_raised(rule, level, problem, fallback, names) for problem in _problems(rule, project))
        return
    for profile in project.profiles:
        if profile.production or not rule.production_only:
            for problem in _problems(rule, profile):
                yield _raised(rule, level, problem, profile.origin, (profile.name,))


def _problems(rule: Rule, subject: Profile | Project) -> Iterable[Problem]:
    try:
        return list(rule.check(subject))
    except CannotCheck:
        raise
    except Exception as error:
        raise CannotCheck(f"rule `{rule.name}` failed: {describe_crash(error)}") from None


def _raised(rule: Rule, level: Level | None, problem: Problem, fallback: Origin, profiles: tuple[str, ...]) -> Raised:
    """A default has no line of its own, so it is located at its profile."""
    at = problem.at if problem.at.source else fallback._replace(key=problem.at.key, variable=problem.at.variable)
    if at.source is None:
        raise CannotCheck(f"rule `{rule.name}` found a problem that has no place in any file")
    is_minor = problem.minor or (problem.release is not None and not problem.release.pinned)
    level = level or (Level.WARNING if is_minor else rule.level)
    return Raised(rule, problem._replace(at=at), at.source, level, profiles)
