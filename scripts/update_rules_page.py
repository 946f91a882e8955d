"""Writes docs/rules.md from the rules' docstrings."""

from collections.abc import Sequence
from pathlib import Path

from prodgate.engine.config.rulebook import Rulebook
from prodgate.model import Rule
from prodgate.reports.rule_pages import page

HEAD = """\
# Rules

Generated from the rules' docstrings by `python scripts/update_rules_page.py`.

| Id | Name | Policy |
|---|---|---|
"""


def manual(rules: Sequence[Rule]) -> str:
    text = HEAD
    for rule in rules:
        link = f"[{rule.id}](#{rule.id.lower()}-{rule.name})"
        text += f"| {link} | `{rule.name}` | {rule.title} |\n"
    return text + "".join("\n" + page(rule) for rule in rules)


if __name__ == "__main__":
    file = Path(__file__).parent.parent / "docs/rules.md"
    file.write_text(manual(Rulebook().rules), encoding="utf-8")
