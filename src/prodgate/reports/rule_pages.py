"""The rules' documentation, as `explain` presents it."""

from collections.abc import Sequence

from prodgate.model import Rule
from prodgate.reports.style import PLAIN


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
