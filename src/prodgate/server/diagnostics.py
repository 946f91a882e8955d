"""Findings as the protocol's diagnostics."""

from lsprotocol import types as lsp

from prodgate.model import Finding, Level, Location, printable, some_of
from prodgate.server.files import EditorFiles

SOURCE = "prodgate"
_SEVERITIES = {
    Level.ERROR: lsp.DiagnosticSeverity.Error,
    Level.WARNING: lsp.DiagnosticSeverity.Warning,
}


def diagnostic_for(finding: Finding, files: EditorFiles) -> lsp.Diagnostic:
    lines = [finding.message]
    if finding.runs:
        lines.append(f"run: {some_of(finding.runs)}")
    if finding.note:
        lines.append(f"note: {finding.note}")
    if finding.help:
        lines.append(f"help: {finding.help}")
    start = files.position(finding.path, finding.line, finding.column)
    end = files.position(finding.path, finding.line, finding.end_column)
    return lsp.Diagnostic(
        range=lsp.Range(start, end),
        message="\n".join(lines),
        severity=_SEVERITIES[finding.level],
        code=finding.rule,
        source=SOURCE,
        related_information=[_related(location, files) for location in finding.related] or None,
    )


def diagnostic_at_cause(finding: Finding, cause: Location, files: EditorFiles) -> lsp.Diagnostic:
    """A finding of a run, repeated on the line that needs the value."""
    at_run = Location("this run lacks it", finding.file, finding.line, finding.column, finding.path)
    diagnostic = diagnostic_for(finding._replace(related=(at_run,)), files)
    diagnostic.range = _rest_of_line(cause, files)
    return diagnostic


def cannot_check_diagnostic(message: str, at: Location, files: EditorFiles) -> lsp.Diagnostic:
    """The reason that there are no findings, such as a mistake in prodgate.toml."""
    return lsp.Diagnostic(
        range=_rest_of_line(at, files),
        message="\n".join(map(printable, message.split("\n"))),
        severity=lsp.DiagnosticSeverity.Error,
        source=SOURCE,
    )


def _related(at: Location, files: EditorFiles) -> lsp.DiagnosticRelatedInformation:
    location = lsp.Location(files.uri(at.path), _rest_of_line(at, files))
    return lsp.DiagnosticRelatedInformation(location, at.label)


def _rest_of_line(at: Location, files: EditorFiles) -> lsp.Range:
    end_column = len(files.line(at.path, at.line)) + 1
    start = files.position(at.path, at.line, at.column)
    return lsp.Range(start, files.position(at.path, at.line, end_column))
