"""Checks projects one by one, as the command line and each configuration say, and sums up a report."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.engine import suppressions
from prodgate.engine.config import Config
from prodgate.engine.exposure import exposed_documents, exposed_files, unsearched
from prodgate.engine.findings import Findings
from prodgate.engine.project import OpenProject
from prodgate.engine.raising import Active, one_per_value, run_rules
from prodgate.engine.rulebook import Rulebook
from prodgate.engine.sensitivity import Sensitivities
from prodgate.engine.suppressions import Marker
from prodgate.engine.suppressor import Suppressor
from prodgate.model import (
    Checked,
    Computed,
    FailOn,
    Level,
    Need,
    Project,
    Report,
    Setting,
    State,
    Unseen,
    dotted,
)
from prodgate.secrets import mask_text


class Choices(NamedTuple):
    """What the command line decides; `fail_on` overrides the configuration."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    fail_on: FailOn | None = None
    suppressions: bool = True


class _Settings(NamedTuple):
    """A configuration, applied to the rulebook."""

    rules: list[Active]
    last_rules: list[Active]
    markers: list[Marker]
    fail_on: FailOn


class Judge:
    def __init__(self, rulebook: Rulebook, choices: Choices) -> None:
        self.rulebook, self.choices = rulebook, choices
        selected, ignored = rulebook.ids(choices.select), rulebook.ids(choices.ignore)
        self.rules = [
            rule
            for rule in rulebook.rules
            if rule.id in (selected or [rule.id]) and rule.id not in ignored
        ]
        self._as_declared = [Active(rule, None) for rule in self.rules]
        self._findings, self._suppressor = Findings(), Suppressor(rulebook)
        self._settings: dict[int, _Settings] = {}
        self._checked: dict[Checked, None] = {}
        self._trusted: set[tuple[str, str]] = set()
        self._not_checked: set[tuple[str, ...]] = set()

    def check(self, project: OpenProject) -> None:
        tool, settings = project.tool, self._settings_of(project.config)
        fields = Sensitivities(project, project.checked)
        documents = exposed_documents(project)
        project.add_unknowns(unsearched(documents, project.checked))
        exposed = exposed_files(documents, project, fields)
        whole = Project(
            tool.name, project.checked, project.development, exposed, tool.secrets_advice
        )
        raised = run_rules(settings.rules, whole)
        if self.choices.suppressions:
            raised = self._suppressor.apply(raised, project, settings.markers, settings.rules)
        self._findings.add(one_per_value(raised), project, fields, settings.fail_on)
        self._count(project)

    def report(self) -> Report:
        for project, outcomes in self._suppressor.outcomes().items():
            tool, settings = project.tool, self._settings_of(project.config)
            whole = Project(tool.name, (), list, (), tool.secrets_advice, outcomes)
            fields = Sensitivities(project, project.checked)
            self._findings.add(
                run_rules(settings.last_rules, whole), project, fields, settings.fail_on
            )
        counts = (len(self._trusted), len(self._not_checked), len(self._suppressor.suppressed))
        return Report(self._findings.in_order(), list(self._checked), self.rules, *counts)

    def _settings_of(self, config: Config) -> _Settings:
        if id(config) not in self._settings:
            active = self._active_rules(config)
            self._settings[id(config)] = _Settings(
                rules=[one for one in active if not one.rule.last],
                last_rules=[one for one in active if one.rule.last],
                markers=list(suppressions.in_config(config, self.rulebook)),
                fail_on=self.choices.fail_on or FailOn(config.root.at("fail-on").text or "error"),
            )
        return self._settings[id(config)]

    def _active_rules(self, config: Config) -> list[Active]:
        written = config.root.at("rules").table.items()
        levels = {
            self.rulebook.configured(name, level.origin).id: level.text for name, level in written
        }
        if not levels:
            return self._as_declared
        on = [rule for rule in self.rules if levels.get(rule.id) != "off"]
        return [Active(rule, Level(levels[rule.id]) if rule.id in levels else None) for rule in on]

    def _count(self, project: OpenProject) -> None:
        root = project.shown_root
        for profile in project.checked:
            self._checked[
                Checked(root, profile.tool, mask_text(profile.name), profile.production)
            ] = None
            declared = (need for need in profile.facts(Need) if need.state is State.DECLARED)
            self._trusted.update((root, name) for need in declared for name in need.variables)
            computed = (
                one
                for one in profile.facts(Setting)
                if one.secret and one.node.value is Unseen.COMPUTED
            )
            self._trusted.update((root, dotted(one.path)) for one in computed)
            self._not_checked.update(
                (root, fact.origin.describe(), fact.name) for fact in profile.facts(Computed)
            )
            if not profile.loaded:
                self._not_checked.add((root, profile.name))
