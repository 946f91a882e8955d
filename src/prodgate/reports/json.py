"""The JSON report, which the `report` schema describes."""

from prodgate.model import Edit, Finding, Location, Repair, Report
from prodgate.reports.style import ci_safe_json


def render(report: Report) -> str:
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
    return {
        "id": finding.id,
        "rule": finding.rule,
        "level": finding.level,
        "message": finding.message,
        "help": finding.help,
        "note": finding.note,
        "file": finding.file,
        "line": finding.line,
        "column": finding.column,
        "end_column": finding.end_column,
        "key": finding.key,
        "variable": finding.variable,
        "tool": finding.tool,
        "project": finding.project,
        "profiles": finding.profiles,
        "runs": finding.runs,
        "related": [_location(location) for location in finding.related],
        "fix": _fix(finding.fix),
        "fingerprint": finding.fingerprint,
        "baselined": finding.baselined,
    }


def _location(location: Location) -> dict[str, object]:
    return {
        "label": location.label,
        "file": location.file,
        "line": location.line,
        "column": location.column,
    }


def _fix(fix: Repair | None) -> dict[str, object] | None:
    if fix is None:
        return None
    return {"title": fix.title, "safe": fix.safe, "edits": [_edit(edit) for edit in fix.edits]}


def _edit(edit: Edit) -> dict[str, object]:
    return {
        "file": edit.file,
        "line": edit.line,
        "column": edit.column,
        "end_line": edit.end_line,
        "end_column": edit.end_column,
        "text": edit.text,
    }
