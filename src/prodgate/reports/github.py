"""GitHub Actions workflow commands, which become annotations."""

from prodgate.model import Finding, Report, printable
from prodgate.reports.style import Style, escape_ci_commands
from prodgate.reports.text import summary

_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def render(report: Report) -> str:
    commands = [_command(finding) for finding in report.new_findings]
    return "\n".join([*commands, escape_ci_commands("\n".join(summary(report, Style())))]) + "\n"


def _command(finding: Finding) -> str:
    file = printable(finding.file)
    properties = {
        "file": file,
        "line": finding.line,
        "endLine": finding.line,
        "col": finding.column,
        "endColumn": finding.end_column,
        "title": finding.label,
    }
    listed = ",".join(
        f"{name}={str(value).translate(_IN_PROPERTY)}" for name, value in properties.items()
    )
    # GitHub annotates only the first few, so the log line names the place too.
    message = f"{file}:{finding.line}: {finding.message}" + (
        f"\nhelp: {finding.help}" if finding.help else ""
    )
    return f"::{finding.level} {listed}::{message.translate(_IN_MESSAGE)}"
