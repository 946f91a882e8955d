"""The report for people. Each finding is a headline, its masked line, and help."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from prodgate.model import CheckedRun, Finding, Level, Report, Snippet, counted, printable, some_of
from prodgate.reports.style import Style, ci_safe_lines, display_width
from prodgate.reports.summary import summary_lines

_MOST_RUNS_LISTED = 10
_ELLIPSIS = "..."


def render(report: Report, style: Style) -> str:
    profile_counts = Counter((item.project, item.tool) for item in report.checked)
    findings = report.new_findings
    lines: list[str] = []
    for finding in findings:
        has_several_profiles = profile_counts[finding.project, finding.tool] > 1
        lines += _finding_lines(finding, style, name_profiles=has_several_profiles)
        lines.append("")
    if report.runs:
        lines += _run_lines(report.runs, style)
    if findings:
        most_severe = min(findings, key=lambda finding: finding.level is not Level.ERROR)
        lines.append(style.paint(f"More: prodgate explain {most_severe.rule}", "faint"))
    lines += summary_lines(report, style)
    return ci_safe_lines(lines)


def _finding_lines(finding: Finding, style: Style, *, name_profiles: bool) -> Iterator[str]:
    margin = " " * len(str(finding.line))
    arrow, bar, equals = (style.paint(mark, "frame") for mark in ("-->", "|", "="))
    yield _headline(finding, style)
    yield f"{margin}{arrow} {printable(finding.file)}:{finding.line}:{finding.column}"
    if finding.frame:
        room = style.width - len(f"{margin} | ")
        text, indent, width = _fit(finding.frame, room)
        yield f"{margin} {bar}"
        yield f"{style.paint(str(finding.line), 'frame')} {bar} {text}"
        yield f"{margin} {bar} {' ' * indent}{style.paint('^' * width, finding.level)}"
    for name, text in _footnotes(finding, name_profiles=name_profiles):
        indent = len(f"{margin} = ")
        wrapped = style.wrap(text, start=indent + len(f"{name}: "), indent=indent)
        yield f"{margin} {equals} {style.paint(name, 'strong')}: {wrapped}"


def _headline(finding: Finding, style: Style) -> str:
    label = f"{finding.level}[{finding.label}]"
    message = style.wrap(finding.message, start=len(f"{label}: "))
    if not message.startswith("\n"):
        message = " " + message
    return f"{style.paint(label, finding.level)}:{style.paint(message, 'strong')}"


def _footnotes(finding: Finding, *, name_profiles: bool) -> Iterator[tuple[str, str]]:
    """The name and text of each line below the source line."""
    if name_profiles and finding.profiles:
        yield "profile", some_of(finding.profiles)
    if finding.runs:
        yield "run", printable(some_of(finding.runs))
    if finding.note:
        yield "note", finding.note
    for related in finding.related:
        position = f"{related.file}:{related.line}"
        if not finding.note.endswith(f" {position}"):
            yield "see", printable(f"{position}:{related.column}: {related.label}")
    if finding.help:
        yield "help", finding.help
    if finding.fix:
        yield finding.fix.label, finding.fix.title


def _fit(frame: Snippet, room: int) -> tuple[str, int, int]:
    """The line cut to fit `room` columns, with the indent and width of its underline."""
    before = _printable_source(frame.text[: frame.start])
    focus = _printable_source(frame.text[frame.start : frame.end])
    after = _printable_source(frame.text[frame.end :])
    focus_width = display_width(focus)
    if display_width(before) + min(focus_width, room // 2) > room - len(_ELLIPSIS):
        last_part = _first_columns(before[::-1], room // 3)[::-1]
        before = _ELLIPSIS + last_part
    text = before + focus + after
    if display_width(text) > room:
        text = _first_columns(text, room - len(_ELLIPSIS)) + _ELLIPSIS
    indent = display_width(before)
    return text, indent, max(1, min(focus_width, room - indent))


def _printable_source(text: str) -> str:
    return printable(text.replace("\t", " "))


def _first_columns(text: str, columns: int) -> str:
    for index, character in enumerate(text):
        columns -= display_width(character)
        if columns < 0:
            return text[:index]
    return text


def _run_lines(runs: Sequence[CheckedRun], style: Style) -> Iterator[str]:
    yield f"Checked {counted(len(runs), 'run')}:"
    production_first = sorted(runs, key=lambda run: not run.production)
    counts = Counter((run.name, _run_details(run)) for run in production_first)
    left = len(runs)
    for (name, details), count in islice(counts.items(), _MOST_RUNS_LISTED):
        if count > 1:
            details += f" ({count} runs)"
        yield f"  {printable(name)}  {style.paint(printable(details), 'faint')}"
        left -= count
    if left:
        yield f"  and {left:,} more: --format json lists them all"


def _run_details(run: CheckedRun) -> str:
    if run.name == run.starts:  # A script that the user named: it gets this shell's variables.
        return f"profile `{run.profile}`"
    started = run.starts
    if run.starts == run.project:
        started = run.tool
        if run.project != ".":
            started += f" in {run.project}"
    details = [started]
    if run.production:
        details.append(f"profile `{run.profile}`")
    else:
        details.append("not production")
    if not run.complete:
        details.append("may get other variables")
    return ", ".join(details)
