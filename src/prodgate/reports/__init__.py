"""Writes a report in each format."""

from enum import StrEnum

from prodgate.model import Report, printable
from prodgate.reports.style import PLAIN, Style, ci_safe_lines


class ReportFormat(StrEnum):
    """The formats of `validate`."""

    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


def render(report: Report, form: ReportFormat, style: Style = PLAIN) -> str:
    """The report as text. A format's module is loaded only when it is asked for."""
    match ReportFormat(form):
        case ReportFormat.TEXT:
            from prodgate.reports import text

            return text.render(report, style)
        case ReportFormat.CONCISE:
            from prodgate.reports import concise

            return concise.render(report, style)
        case ReportFormat.JSON:
            from prodgate.reports import json

            return json.render(report)
        case ReportFormat.GITHUB:
            from prodgate.reports import github

            return github.render(report)
        case ReportFormat.GITLAB:
            from prodgate.reports import gitlab

            return gitlab.render(report)
        case ReportFormat.SARIF:
            from prodgate.reports import sarif

            return sarif.render(report)


def error_message(problem: str, style: Style) -> str:
    """The text that says why a command could not do its work."""
    first, *others = map(printable, problem.split("\n"))
    lines = [style.paint("error", "error") + ": " + style.wrap(first, start=len("error: "))]
    for line in others:
        if line.startswith(" "):
            # The lines of a traceback keep their layout.
            lines.append(line)
        else:
            lines.append(style.wrap(line))
    return ci_safe_lines(lines)
