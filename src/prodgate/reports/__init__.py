"""Writes a report in each format."""

from enum import StrEnum
from importlib import import_module

from prodgate.model import Report, printable
from prodgate.reports.style import PLAIN, Style, ci_safe_lines


class ReportFormat(StrEnum):
    """The formats of `validate`. Each has a module of its name, with a function `render`."""

    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


def render(report: Report, form: ReportFormat, style: Style = PLAIN) -> str:
    """The report as text. A format's module is loaded only when it is asked for."""
    text: str = import_module(f"{__name__}.{ReportFormat(form)}").render(report, style)
    return text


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
