"""The closing lines of a report: the result, and what was and was not checked."""

from collections import Counter
from collections.abc import Iterator, Sequence

from prodgate.model import Checked, Finding, Level, Report, counted, joined, printable, some_of
from prodgate.reports.style import Style
from prodgate.tools.registry import TITLES

_MOST_PROJECTS_LISTED = 4
_ROOT_LABEL = "the root folder"


def summary_lines(report: Report, style: Style) -> Iterator[str]:
    findings = report.new_findings
    fixable = _fixable(findings)
    if fixable:
        yield style.wrap(fixable)
    if report.checked_against:
        yield style.wrap(_basis(report))
    yield _result(report, findings, style)
    yield style.wrap(_counts(report))
    if report.passed and report.unchecked_projects:
        # It is not wrapped, so that the last line says it whole.
        yield style.paint(_production_not_checked(report), "warning")


def _fixable(findings: Sequence[Finding]) -> str:
    by_safety = Counter(finding.fix.safe for finding in findings if finding.fix)
    parts = []
    if by_safety[True]:
        parts.append(f"{by_safety[True]:,} with --fix")
    if by_safety[False]:
        parts.append(f"{by_safety[False]:,} with --fix --unsafe-fixes")
    if not parts:
        return ""
    return "Fixable: " + joined(parts)


def _result(report: Report, findings: Sequence[Finding], style: Style) -> str:
    levels = Counter(finding.level for finding in findings)
    if not report.passed:
        word, role = "Failed", "error"
    elif report.unchecked_projects:
        word, role = "Finished", "warning"
    else:
        word, role = "Passed", "good"

    separator = ": "
    if report.passed and levels[Level.ERROR]:
        separator = " despite "
    found = joined(counted(levels[level], level) for level in Level if levels[level])
    text = f"{found or 'no findings'} in {_profiles(report.checked)}"
    return style.paint(word, role) + separator + style.wrap(text, start=len(word + separator))


def _profiles(checked: Sequence[Checked]) -> str:
    by_project: dict[tuple[str, str], list[str]] = {}
    for item in checked:
        by_project.setdefault((item.project, item.tool), []).append(item.profile)
    if not by_project:
        return "no profile"
    if len(by_project) > _MOST_PROJECTS_LISTED:
        return f"{counted(len(checked), 'profile')} of {len(by_project):,} projects"

    parts = []
    for (project, tool), names in by_project.items():
        part = f"{TITLES[tool]} profile"
        if len(set(names)) > 1:
            part += "s"
        part += f" {some_of(names)}"
        if project != "." or len(by_project) > 1:
            part += f" ({_folder(project)})"
        parts.append(part)
    return printable(joined(parts))


def _folder(project: str) -> str:
    if project == ".":
        return _ROOT_LABEL
    return project


def _basis(report: Report) -> str:
    words = {
        "runs": counted(sum(run.production for run in report.runs), "run"),
        "declarations": "the declared variables",
        "this machine": "this machine's variables",
        "files": "its files alone",
    }
    if len(report.checked_against) > 1:
        words["files"] = "elsewhere its files alone"
    parts = [text for basis, text in words.items() if basis in report.checked_against]
    return f"Checked production against {joined(parts)}"


def _counts(report: Report) -> str:
    parts = [
        f"{counted(report.trusted, 'value')} taken on trust",
        f"{report.not_checked:,} not checked",
        f"{report.suppressed:,} suppressed",
    ]
    baselined = [finding.id for finding in report.findings if finding.baselined]
    if baselined:
        rule_ids = ", ".join(sorted(set(baselined)))
        parts.append(f"{len(baselined):,} in the baseline ({rule_ids})")
    return ", ".join(parts)


def _production_not_checked(report: Report) -> str:
    projects = list(dict.fromkeys(report.unchecked_projects))
    if len(projects) > _MOST_PROJECTS_LISTED:
        where = f" in {len(projects):,} projects"
    elif projects == ["."] and all(item.project == "." for item in report.checked):
        where = ""
    else:
        where = " in " + joined(map(_folder, projects))
    if set(projects) == set(report.empty_projects):
        return printable(f"Note: no pipeline or task was checked{where}, as none was found")
    if "runs" in report.checked_against:
        return printable(f"Note: not all of production was checked{where}")
    return printable(f"Note: production was not checked{where}")
