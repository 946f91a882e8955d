"""The JSON report, described by the `report` schema."""

from prodgate.model import Report
from prodgate.reports.style import ci_safe_json

_INTERNAL = ("frame", "fails", "runs", "related", "fix")


def render(report: Report) -> str:
    findings = [
        {k: v for k, v in finding._asdict().items() if k not in _INTERNAL}
        for finding in report.findings
    ]
    summary = {
        "passed": report.passed,
        "trusted": report.trusted,
        "not_checked": report.not_checked,
        "suppressed": report.suppressed,
    }
    whole = {
        "version": 1,
        "findings": findings,
        "checked": [one._asdict() for one in report.checked],
        "summary": summary,
    }
    return ci_safe_json(whole, indent=2)
