"""Findings for people: a headline, a masked line, help, and a closing summary."""

from collections import Counter
from collections.abc import Iterator

from prodgate.model import Checked, Finding, Frame, Level, Report, counted, joined, printable, quoted
from prodgate.reports.style import Style, inert
from prodgate.tools import TOOLS

_TITLES = {tool.NAME: tool.TITLE for tool in TOOLS}
_MOST_LISTED = 4


def render(report: Report, style: Style) -> str:
    per_project = Counter((one.project, one.tool) for one in report.checked)
    shown = [finding for finding in report.findings if not finding.baselined]
    blocks = ["\n".join(_block(finding, style, per_project[finding.project, finding.tool] > 1)) for finding in shown]
    return inert("\n\n".join([*blocks, "\n".join(summary(report, style))]) + "\n")


def _block(finding: Finding, style: Style, name_profiles: bool) -> Iterator[str]:
    label = (
        f"{finding.level}[{finding.id} {finding.rule}]"
        if finding.id != finding.rule
        else f"{finding.level}[{finding.id}]"
    )
    message = style.wrap(finding.message, len(label) + 2, 2)
    yield f"{style.paint(label, finding.level)}:{'' if message[:1] == chr(10) else ' '}{style.paint(message, 'strong')}"
    margin = " " * len(str(finding.line))
    yield f"{margin}{style.paint('-->', 'frame')} {printable(finding.file)}:{finding.line}:{finding.column}"
    if finding.frame:
        text, indent, width = _fitted(finding.frame, style.width - len(margin) - 3)
        bar = style.paint("|", "frame")
        yield f"{margin} {bar}"
        yield f"{style.paint(str(finding.line), 'frame')} {bar} {text}"
        yield f"{margin} {bar} {' ' * indent}{style.paint('^' * width, finding.level)}"
    profiles = ", ".join(finding.profiles) if name_profiles else ""
    for name, text in (("profiles", profiles), ("note", finding.note), ("help", finding.help)):
        if text:
            taken = len(margin) + len(name) + 5
            yield f"{margin} {style.paint('=', 'frame')} {style.paint(name, 'strong')}: {style.wrap(text, taken, len(margin) + 3)}"


def _fitted(frame: Frame, room: int) -> tuple[str, int, int]:
    """The line cut to fit, with the column and width of its underline."""
    parts = (frame.text[: frame.start], frame.text[frame.start : frame.end], frame.text[frame.end :])
    before, focus, after = (printable(part.replace("\t", " ")) for part in parts)
    if len(before) + min(len(focus), room // 2) > room - 3:
        before = "..." + before[-(room // 3) :]
    text = before + focus + after
    text = text if len(text) <= room else text[: room - 3] + "..."
    return text, len(before), max(1, min(len(focus), room - len(before)))


def summary(report: Report, style: Style) -> Iterator[str]:
    shown = [finding for finding in report.findings if not finding.baselined]
    levels = Counter(finding.level for finding in shown)
    found = joined(counted(levels[level], level) for level in Level if levels[level]) or "no findings"
    verdict = style.paint("Passed", "good") if report.passed else style.paint("Failed", "error")
    yield f"{verdict}: {style.wrap(f'{found} in {_checked(report)}', 8, 2)}"
    baselined = [finding.id for finding in report.findings if finding.baselined]
    tally = f"{counted(report.trusted, 'value')} taken on trust, {report.not_checked:,} not checked, {report.suppressed:,} suppressed"
    if baselined:
        tally += f", {len(baselined):,} in the baseline ({', '.join(sorted(set(baselined)))})"
    if shown:
        yield style.paint(
            f"More: prodgate explain {min(shown, key=lambda f: f.level is not Level.ERROR).rule}", "faint"
        )
    yield style.wrap(tally, 0, 2)


def _checked(report: Report) -> str:
    projects: dict[tuple[str, str], list[Checked]] = {}
    for one in report.checked:
        projects.setdefault((one.project, one.tool), []).append(one)
    if len(projects) > _MOST_LISTED:
        return f"{counted(len(report.checked), 'profile')} of {len(projects):,} projects"
    return printable(
        joined(
            f"{_TITLES[tool]} profile{'s' if len(checked) > 1 else ''} {quoted(one.profile for one in checked)}"
            + ("" if root == "." else f" ({root})")
            for (root, tool), checked in projects.items()
        )
    )
