"""The JSON report, which the `report` schema describes."""

from prodgate.model import Edit, Finding, Location, Repair, Report
from prodgate.reports.style import Style, ci_safe_json


def render(report: Report, style: Style) -> str:
    document = {
        "version": 1,
        "findings": [_finding(finding) for finding in report.findings],
        "checked": [item._asdict() for item in report.checked],
        "runs": [run._asdict() for run in report.runs],
        "summary": {
            "passed": report.passed,
            "production_checked": not report.unchecked_projects,
            "unchecked_projects": report.unchecked_projects,
            "checked_against": report.checked_against,
            "trusted": report.trusted,
            "not_checked": report.not_checked,
            "suppressed": report.suppressed,
        },
    }
    return ci_safe_json(document, indent=2)


def _finding(finding: Finding) -> dict[str, object]:
    fields = _fields(finding, "frame", "fails", "cause")
    fields["related"] = [_fields(location) for location in finding.related]
    if finding.fix:
        fields["fix"] = _fields(finding.fix) | {"edits": list(map(_fields, finding.fix.edits))}
    return fields


def _fields(item: Finding | Location | Repair | Edit, *left_out: str) -> dict[str, object]:
    """An absolute path would make the report differ from one machine to the next."""
    return {
        name: value for name, value in item._asdict().items() if name not in ("path", *left_out)
    }
