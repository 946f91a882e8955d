"""The rules' documentation, as `explain` and the manual present it."""

from collections.abc import Sequence

from prodgate.model import Rule
from prodgate.reports.style import PLAIN

_MANUAL_HEAD = """\
# Rules

Generated from the rules' docstrings by `python scripts/update_rules_page.py`.

| Id | Name | Policy |
|---|---|---|
"""


def listing(rules: Sequence[Rule]) -> str:
    lines = []
    for rule in rules:
        names = f"{rule.id:<10} {rule.name:<21} "
        lines.append(names + PLAIN.wrap(rule.title, start=len(names), indent=len(names)) + "\n")
    return "".join(lines)


def page(rule: Rule) -> str:
    level = f"Level: {rule.level}"
    if rule.production_only:
        level += ", production profiles only"
    return f"## {rule.id} {rule.name}\n\n{level}.\n\n{rule.page}\n"


def manual(rules: Sequence[Rule]) -> str:
    parts = [_MANUAL_HEAD]
    for rule in rules:
        link = f"[{rule.id}](#{rule.id.lower()}-{rule.name})"
        parts.append(f"| {link} | `{rule.name}` | {rule.title} |\n")
    for rule in rules:
        parts.append("\n" + page(rule))
    return "".join(parts)
