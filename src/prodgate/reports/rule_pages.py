"""Rules as `explain` and the manual present them, from their docstrings."""

from collections.abc import Sequence

from prodgate.model import Rule
from prodgate.reports.style import Style


def listing(rules: Sequence[Rule]) -> str:
    return "".join(
        f"{rule.id:<10} {rule.name:<21} {Style().wrap(rule.title, 33, 33)}\n" for rule in rules
    )


def page(rule: Rule) -> str:
    scope = ", production profiles only" if rule.production_only else ""
    return f"## {rule.id} {rule.name}\n\nLevel: {rule.level}{scope}.\n\n{rule.page}\n"


def manual(rules: Sequence[Rule]) -> str:
    rows = "".join(
        f"| [{rule.id}](#{rule.id.lower()}-{rule.name}) | `{rule.name}` | {rule.title} |\n"
        for rule in rules
    )
    head = "# Rules\n\nGenerated from the rules' docstrings by `python scripts/update_rules_page.py`.\n\n"
    return f"{head}| Id | Name | Policy |\n|---|---|---|\n{rows}\n" + "\n".join(map(page, rules))
