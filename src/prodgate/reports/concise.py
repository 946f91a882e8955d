"""The report with one line for each finding, in the form that editors and `grep` understand."""

from prodgate.model import Finding, Report, printable
from prodgate.reports.style import Style, ci_safe_lines
from prodgate.reports.summary import summary_lines


def render(report: Report, style: Style) -> str:
    lines = [_finding_line(finding, style) for finding in report.new_findings]
    lines += summary_lines(report, style)
    return ci_safe_lines(lines)


def _finding_line(finding: Finding, style: Style) -> str:
    position = f"{printable(finding.file)}:{finding.line}:{finding.column}"
    label = style.paint(f"{finding.level}[{finding.label}]", finding.level)
    line = f"{position}: {label}: {finding.message}"
    if finding.fix:
        line += f" [{finding.fix.label}]"
    return line
