"""GitLab's Code Quality report."""

from prodgate.model import Finding, Level, Report
from prodgate.reports.style import Style, ci_safe_json


def render(report: Report, style: Style) -> str:
    security_rules = {rule.id for rule in report.rules if rule.security}
    items = [_item(finding, security_rules) for finding in report.findings]
    return ci_safe_json(items, indent=2)


def _item(finding: Finding, security_rules: set[str]) -> dict[str, object]:
    description = finding.message
    if finding.help:
        description += f" (help: {finding.help})"
    if finding.level is Level.WARNING:
        severity = "minor"
    elif finding.id in security_rules:
        severity = "critical"
    else:
        severity = "major"
    return {
        "description": description,
        "check_name": finding.id,
        "fingerprint": finding.fingerprint,
        "severity": severity,
        "location": {"path": finding.file, "lines": {"begin": finding.line}},
    }
