"""The server itself: it answers the editor's messages, and decides when to check."""

import asyncio
import gc
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from prodgate.engine.config.crashes import describe_crash
from prodgate.model import CannotCheck, Location
from prodgate.server.checker import FolderChecker, ServerOptions
from prodgate.server.code_actions import FIX_ALL, QUICK_FIX, code_actions
from prodgate.server.diagnostics import cannot_check_diagnostic, diagnostic_at_cause, diagnostic_for
from prodgate.server.files import EditorFiles, path_of, workspace_folders
from prodgate.server.hover import hover_text, word_at
from prodgate.version import VERSION
from prodgate.workspace import Snapshot

# Edits that arrive within this time of one another are checked together.
_QUIET_SECONDS = 0.003


class ProdgateServer(LanguageServer):
    """Publishes the findings of each workspace folder, for the text that the editor holds."""

    def __init__(self, options: ServerOptions) -> None:
        super().__init__("prodgate", VERSION, lsp.TextDocumentSyncKind.Full)
        self._options = options
        self._checkers: dict[str, FolderChecker] = {}
        self._published: dict[str, dict[str, list[lsp.Diagnostic]]] = {}
        self._waiting: dict[str, bool] = {}  # for each file, whether its whole folder is checked
        self._timer: asyncio.TimerHandle | None = None
        self._has_frozen_modules = False

    def schedule_check(self, uri: str, *, whole_folder: bool) -> None:
        path = path_of(uri)
        if path is None:
            return
        self._waiting[path] = whole_folder or self._waiting.get(path, False)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_QUIET_SECONDS, self._check_waiting)

    def actions(self, request: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        path = path_of(request.text_document.uri)
        if path is None:
            return []
        self._check_waiting()
        findings = [item for item in self._checker_for(path).findings if item.path == path]
        files = EditorFiles(self.workspace)
        return list(code_actions(findings, request, files, can_create_files=self._creates_files()))

    def hover(self, request: lsp.HoverParams) -> lsp.Hover | None:
        path = path_of(request.text_document.uri)
        if path is None:
            return None
        self._check_waiting()
        checker, files = self._checker_for(path), EditorFiles(self.workspace)
        line = request.position.line + 1
        word = word_at(files.line(path, line), len(files.text_before(path, request.position)))
        try:
            profiles = list(checker.resolved_with(path, files.unsaved))
        except Exception as error:
            self._show_crash(error)
            return None
        text = hover_text(profiles, f"{checker.relative(path)}:{line}", word)
        if not text:
            return None
        # In Markdown, a key or a value could become a link or an image.
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, text))

    def _check_waiting(self) -> None:
        waiting, self._waiting = self._waiting, {}
        paths_by_checker: dict[FolderChecker, list[str]] = {}
        for path in waiting:
            paths_by_checker.setdefault(self._checker_for(path), []).append(path)
        files = EditorFiles(self.workspace)
        for checker, paths in paths_by_checker.items():
            whole_folder = len(paths) > 1 or waiting[paths[0]]
            diagnostics = self._check(checker, paths[-1], files, whole_folder=whole_folder)
            self._publish(checker.folder, diagnostics, paths, files)
        if waiting:
            self._collect_garbage()

    def _collect_garbage(self) -> None:
        """A check leaves reference cycles. They are freed once the editor has its answer."""
        gc.collect()
        if not self._has_frozen_modules:
            # The first check has loaded the modules, which later collections need not visit.
            gc.freeze()
            self._has_frozen_modules = True

    def _check(
        self, checker: FolderChecker, path: str, files: EditorFiles, *, whole_folder: bool
    ) -> dict[str, list[lsp.Diagnostic]]:
        """The diagnostics of each file of a folder, after a change to the file at `path`."""
        try:
            if checker.folder not in workspace_folders(self.workspace):
                own = [one for one in files.open_documents if self._checker_for(one) is checker]
                checker.check_files(own, files.unsaved)
            elif whole_folder:
                checker.check_all(files.unsaved)
            else:
                checker.check_after_edit(path, files.unsaved)
        except CannotCheck as error:
            if error.location is None and not checker.has_projects:
                # An editor starts the server in folders that hold no pipeline, too.
                self.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, str(error)))
                return {}
            at = error.location or Location("", path, line=1, column=1)
            at = at._replace(path=checker.absolute(at.file))
            return {at.path: [cannot_check_diagnostic(str(error), at, files)]}
        except Exception as error:
            self._show_crash(error)
            return {}

        by_path: dict[str, list[lsp.Diagnostic]] = {}
        for finding in checker.findings:
            by_path.setdefault(finding.path, []).append(diagnostic_for(finding, files))
            cause = finding.cause
            if cause and cause.path != finding.path and cause.path in files.open_documents:
                at_cause = diagnostic_at_cause(finding, cause, files)
                by_path.setdefault(cause.path, []).append(at_cause)
        return by_path

    def _publish(
        self,
        folder: str,
        diagnostics: dict[str, list[lsp.Diagnostic]],
        changed_paths: list[str],
        files: EditorFiles,
    ) -> None:
        """Sends the diagnostics that differ from the last ones, and then the changed files'."""
        previous = self._published.get(folder, {})
        self._published[folder] = diagnostics
        outdated = []
        for path in sorted((previous.keys() | diagnostics.keys()) - set(changed_paths)):
            if previous.get(path) != diagnostics.get(path):
                outdated.append(path)
        for path in (*outdated, *changed_paths):
            # A file outside the workspace may belong to a project inside it, or the reverse.
            merged: list[lsp.Diagnostic] = []
            for by_path in self._published.values():
                merged += [one for one in by_path.get(path, []) if one not in merged]
            self.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(files.uri(path), merged, files.version(path))
            )

    def _checker_for(self, path: str) -> FolderChecker:
        folders = []
        for candidate in workspace_folders(self.workspace):
            if Path(path).is_relative_to(candidate):
                folders.append(candidate)
        folder = min(folders, key=len, default=None) or Snapshot.root_for(os.path.dirname(path))
        if folder not in self._checkers:
            self._checkers[folder] = FolderChecker(folder, self._options)
        return self._checkers[folder]

    def _creates_files(self) -> bool:
        workspace = self.client_capabilities.workspace
        if workspace is None or workspace.workspace_edit is None:
            return False
        operations = workspace.workspace_edit.resource_operations or ()
        return lsp.ResourceOperationKind.Create in operations

    def _show_crash(self, error: Exception) -> None:
        """The exception's own text is left out, since it may quote a secret."""
        message = f"prodgate could not check this folder: {describe_crash(error)}"
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))


def create_server(options: ServerOptions) -> ProdgateServer:
    server = ProdgateServer(options)

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def check_folder(params: lsp.DidSaveTextDocumentParams) -> None:
        server.schedule_check(params.text_document.uri, whole_folder=True)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def check_edit(params: lsp.DidChangeTextDocumentParams) -> None:
        server.schedule_check(params.text_document.uri, whole_folder=False)

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([QUICK_FIX, FIX_ALL]))
    def code_action(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        return server.actions(params)

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        return server.hover(params)

    return server


def serve(options: ServerOptions) -> None:
    """Talks to an editor over standard input and output, until that says to exit."""
    server = create_server(options)
    protocol_output = sys.stdout.buffer
    # A `print` in a user's own rule would corrupt the protocol.
    with redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, protocol_output)
