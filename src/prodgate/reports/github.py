"""GitHub Actions workflow commands, which become annotations."""

from prodgate.model import Finding, Report, printable
from prodgate.reports.style import PLAIN, Style, ci_safe_lines
from prodgate.reports.summary import summary_lines

_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def render(report: Report, style: Style) -> str:
    commands = "".join(_command(finding) for finding in report.new_findings)
    return commands + ci_safe_lines(summary_lines(report, PLAIN))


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
    escaped = []
    for name, value in properties.items():
        escaped.append(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}")
    # GitHub annotates only the first few findings, so the line in the log names the file too.
    message = f"{file}:{finding.line}: {finding.message}"
    if finding.help:
        message += f"\nhelp: {finding.help}"
    return f"::{finding.level} {','.join(escaped)}::{message.translate(_MESSAGE_ESCAPES)}\n"
