"""Findings for people: a headline, a masked line, help, and a closing summary."""

from collections import Counter
from collections.abc import Iterator

from prodgate.model import Finding, Level, Report, Snippet, counted, joined, printable, some_of
from prodgate.reports.style import Style, escape_ci_commands
from prodgate.tools.registry import TITLES

_MOST_PROJECTS_LISTED = 4


def render(report: Report, style: Style) -> str:
    profile_counts = Counter((one.project, one.tool) for one in report.checked)
    blocks = [
        "\n".join(
            _block(finding, style, name_profiles=profile_counts[finding.project, finding.tool] > 1)
        )
        for finding in report.new_findings
    ]
    return escape_ci_commands("\n\n".join([*blocks, "\n".join(summary(report, style))]) + "\n")


def _block(finding: Finding, style: Style, name_profiles: bool) -> Iterator[str]:
    margin = " " * len(str(finding.line))
    yield _headline(finding, style)
    yield f"{margin}{style.paint('-->', 'frame')} {printable(finding.file)}:{finding.line}:{finding.column}"
    if finding.frame:
        text, indent, width = _fitted(finding.frame, style.width - len(margin) - 3)
        bar = style.paint("|", "frame")
        yield f"{margin} {bar}"
        yield f"{style.paint(str(finding.line), 'frame')} {bar} {text}"
        yield f"{margin} {bar} {' ' * indent}{style.paint('^' * width, finding.level)}"
    profiles = some_of(finding.profiles) if name_profiles and finding.profiles else ""
    for name, text in (("profile", profiles), ("note", finding.note), ("help", finding.help)):
        if text:
            wrapped = style.wrap(text, len(f"{margin} = {name}: "), len(f"{margin} = "))
            yield f"{margin} {style.paint('=', 'frame')} {style.paint(name, 'strong')}: {wrapped}"


def _headline(finding: Finding, style: Style) -> str:
    label = f"{finding.level}[{finding.label}]"
    message = style.wrap(finding.message, len(label) + 2, 2)
    gap = "" if message.startswith("\n") else " "
    return f"{style.paint(label, finding.level)}:{gap}{style.paint(message, 'strong')}"


def _fitted(frame: Snippet, room: int) -> tuple[str, int, int]:
    """The line cut to fit, with the column and width of its underline."""
    parts = (
        frame.text[: frame.start],
        frame.text[frame.start : frame.end],
        frame.text[frame.end :],
    )
    before, focus, after = (printable(part.replace("\t", " ")) for part in parts)
    if len(before) + min(len(focus), room // 2) > room - 3:
        before = "..." + before[-(room // 3) :]
    text = before + focus + after
    text = text if len(text) <= room else text[: room - 3] + "..."
    return text, len(before), max(1, min(len(focus), room - len(before)))


def summary(report: Report, style: Style) -> Iterator[str]:
    findings = report.new_findings
    levels = Counter(finding.level for finding in findings)
    found = (
        joined(counted(levels[level], level) for level in Level if levels[level]) or "no findings"
    )
    verdict = style.paint("Passed", "good") if report.passed else style.paint("Failed", "error")
    if findings:
        gravest = min(findings, key=lambda finding: finding.level is not Level.ERROR)
        yield style.paint(f"More: prodgate explain {gravest.rule}", "faint")
    link = " despite " if report.passed and levels[Level.ERROR] else ": "
    yield f"{verdict}{link}{style.wrap(f'{found} in {_checked(report)}', len('Passed' + link), 2)}"
    yield style.wrap(_tally(report), 0, 2)


def _checked(report: Report) -> str:
    projects: dict[tuple[str, str], list[str]] = {}
    for one in report.checked:
        projects.setdefault((one.project, one.tool), []).append(one.profile)
    if len(projects) > _MOST_PROJECTS_LISTED:
        return f"{counted(len(report.checked), 'profile')} of {len(projects):,} projects"
    return printable(
        joined(_project(root, tool, names) for (root, tool), names in projects.items())
    )


def _project(root: str, tool: str, profiles: list[str]) -> str:
    where = "" if root == "." else f" ({root})"
    return f"{TITLES[tool]} {'profile' if len(profiles) == 1 else 'profiles'} {some_of(profiles)}{where}"


def _tally(report: Report) -> str:
    parts = [
        f"{counted(report.trusted, 'value')} taken on trust",
        f"{report.not_checked:,} not checked",
        f"{report.suppressed:,} suppressed",
    ]
    if baselined := [finding.id for finding in report.findings if finding.baselined]:
        parts.append(f"{len(baselined):,} in the baseline ({', '.join(sorted(set(baselined)))})")
    return ", ".join(parts)
