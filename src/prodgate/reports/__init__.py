"""Writes a report in each format."""

from enum import StrEnum
from importlib import import_module

from prodgate.model import Report, printable
from prodgate.reports.style import Style, escape_ci_commands

_PLAIN = Style()


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"


def render(report: Report, form: Format, style: Style = _PLAIN) -> str:
    """Each format is the module of its name, loaded on use."""
    module = import_module(f"{__name__}.{Format(form).value}")
    return str(module.render(report, style) if form == Format.TEXT else module.render(report))


def refusal(problem: str, style: Style) -> str:
    first, *others = map(printable, problem.split("\n"))
    lines = [
        f"{style.paint('error', 'error')}: {style.wrap(first, 7, 2)}",
        *(style.wrap(line, 0, 2) for line in others),
    ]
    return escape_ci_commands("\n".join(lines) + "\n")
