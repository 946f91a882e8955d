"""Which rules are on, and at what level: by the command line, then by each configuration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.engine.config.files import Config
from prodgate.engine.config.rulebook import Rulebook
from prodgate.engine.config.suppressions import IgnoreEntries
from prodgate.model import CannotCheck, FailOn, Level, Rule


class EnabledRule(NamedTuple):
    """A rule that is on."""

    rule: Rule
    level: Level | None  # the level that the configuration forces on all its findings


class LintSettings(NamedTuple):
    """One configuration, applied to the rulebook."""

    rules: Mapping[str, EnabledRule]  # by name
    ignore_entries: IgnoreEntries
    fail_on: FailOn


class LintOptions:
    """What the command line decides for every project."""

    def __init__(
        self,
        rulebook: Rulebook,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        fail_on: FailOn | None = None,
        suppressions: bool = True,
        baseline: frozenset[str] | None = None,
    ) -> None:
        self.rulebook = rulebook
        self.rules = _chosen_rules(rulebook, select, ignore)
        self.fail_on = fail_on  # overrides the configuration
        self.suppressions = suppressions
        self.baseline = baseline  # the fingerprints of `--baseline`; overrides the configuration
        self._settings: dict[Config, LintSettings] = {}

    def settings(self, config: Config) -> LintSettings:
        if config not in self._settings:
            fail_on = self.fail_on or FailOn(config.root.at("fail-on").text or FailOn.ERROR)
            entries = IgnoreEntries(config, self.rulebook)
            self._settings[config] = LintSettings(self._enabled_rules(config), entries, fail_on)
        return self._settings[config]

    def _enabled_rules(self, config: Config) -> dict[str, EnabledRule]:
        levels = {}
        for name, level in config.root.at("rules").table.items():
            levels[self.rulebook.configured(name, level.origin).id] = level.text
        enabled = {}
        for rule in self.rules:
            if rule.id not in levels:
                enabled[rule.name] = EnabledRule(rule, None)
            elif levels[rule.id] != "off":
                enabled[rule.name] = EnabledRule(rule, Level(levels[rule.id]))
        return enabled


def _chosen_rules(rulebook: Rulebook, select: Sequence[str], ignore: Sequence[str]) -> list[Rule]:
    selected = rulebook.ids(select) or {rule.id for rule in rulebook.rules}
    selected -= rulebook.ids(ignore)
    if not selected:
        raise CannotCheck(
            "--ignore switches off every selected rule, so nothing would be checked\n"
            "help: leave at least one rule out of --ignore"
        )
    return [rule for rule in rulebook.rules if rule.id in selected]
