"""Fixes as the protocol's code actions."""

import os
from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from prodgate.fixes.conflicts import without_conflicts
from prodgate.model import Edit, Finding
from prodgate.server.diagnostics import diagnostic_for
from prodgate.server.files import EditorFiles

QUICK_FIX = lsp.CodeActionKind.QuickFix.value
FIX_ALL = f"{lsp.CodeActionKind.SourceFixAll.value}.prodgate"


def code_actions(
    findings: Sequence[Finding],
    request: lsp.CodeActionParams,
    files: EditorFiles,
    *,
    can_create_files: bool,
) -> Iterator[lsp.CodeAction]:
    """The actions for one file, given its findings."""
    if _is_asked(QUICK_FIX, request):
        for finding in findings:
            if request.range.start.line <= finding.line - 1 <= request.range.end.line:
                yield from _quick_fix(finding, files, can_create_files=can_create_files)
    if _is_asked(FIX_ALL, request):
        yield from _fix_all(findings, files)


def _is_asked(kind: str, request: lsp.CodeActionParams) -> bool:
    """A request for `source` also asks for every kind below that."""
    only = request.context.only
    return not only or any((kind + ".").startswith(asked + ".") for asked in only)


def _quick_fix(
    finding: Finding, files: EditorFiles, *, can_create_files: bool
) -> Iterator[lsp.CodeAction]:
    fix = finding.fix
    if fix is None:
        return
    edit = _workspace_edit(fix.edits, files)
    if edit.document_changes and not can_create_files:
        return
    title = fix.title
    if not fix.safe:
        title += " (unsafe)"
    yield lsp.CodeAction(
        title=f"prodgate: {title}",
        kind=QUICK_FIX,
        diagnostics=[diagnostic_for(finding, files)],
        is_preferred=fix.safe,
        edit=edit,
    )


def _fix_all(findings: Sequence[Finding], files: EditorFiles) -> Iterator[lsp.CodeAction]:
    """Editors run this one on saving, so it makes only safe fixes, and only in the saved file."""
    repairs = []
    for finding in findings:
        fix = finding.fix
        if fix and fix.safe and all(edit.path == finding.path for edit in fix.edits):
            repairs.append(fix)
    edits: list[Edit] = []
    for repair in without_conflicts(repairs):
        edits += repair.edits
    if edits:
        title = "prodgate: make every safe fix in this file"
        yield lsp.CodeAction(title=title, kind=FIX_ALL, edit=_workspace_edit(edits, files))


def _workspace_edit(edits: Sequence[Edit], files: EditorFiles) -> lsp.WorkspaceEdit:
    by_path: dict[str, list[lsp.TextEdit]] = {}
    for edit in edits:
        start = files.position(edit.path, edit.line, edit.column)
        end = files.position(edit.path, edit.end_line, edit.end_column)
        by_path.setdefault(edit.path, []).append(lsp.TextEdit(lsp.Range(start, end), edit.text))

    absent = [
        path for path in by_path if not (path in files.open_documents or os.path.exists(path))
    ]
    if not absent:
        return lsp.WorkspaceEdit(changes={files.uri(path): by_path[path] for path in by_path})
    changes: list[lsp.CreateFile | lsp.TextDocumentEdit] = []
    for path in absent:
        changes.append(lsp.CreateFile(files.uri(path)))
    for path, text_edits in by_path.items():
        document = lsp.OptionalVersionedTextDocumentIdentifier(files.uri(path), files.version(path))
        changes.append(lsp.TextDocumentEdit(document, text_edits))
    return lsp.WorkspaceEdit(document_changes=changes)
