"""GitLab's Code Quality report."""

from prodgate.model import Finding, Level, Report
from prodgate.reports.style import ci_safe_json


def render(report: Report) -> str:
    security = {rule.id for rule in report.rules if rule.security}
    return ci_safe_json(
        [_item(finding, finding.id in security) for finding in report.findings], indent=2
    )


def _item(finding: Finding, is_security: bool) -> dict[str, object]:
    return {
        "description": finding.message + (f" (help: {finding.help})" if finding.help else ""),
        "check_name": finding.id,
        "fingerprint": finding.fingerprint,
        "severity": "minor"
        if finding.level is Level.WARNING
        else "critical"
        if is_security
        else "major",
        "location": {"path": finding.file, "lines": {"begin": finding.line}},
    }
