"""Writes a report in each format."""

from enum import StrEnum

from prodgate.model import Report, printable
from prodgate.reports.style import PLAIN, Style, ci_safe_lines


class Format(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


def render(report: Report, form: Format, style: Style = PLAIN) -> str:
    """The report as text. A format's module is loaded only when it is asked for."""
    match Format(form):
        case Format.TEXT:
            from prodgate.reports import text

            return text.render(report, style)
        case Format.CONCISE:
            from prodgate.reports import concise

            return concise.render(report, style)
        case Format.JSON:
            from prodgate.reports import json

            return json.render(report)
        case Format.GITHUB:
            from prodgate.reports import github

            return github.render(report)
        case Format.GITLAB:
            from prodgate.reports import gitlab

            return gitlab.render(report)
        case Format.SARIF:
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
