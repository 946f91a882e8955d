"""A real client that talks to `prodgate server` in another process, as an editor does."""

import asyncio
import contextlib
import os
import sys

import pytest_lsp
from lsprotocol import types as lsp

from tests.scratch import BARE_ENV

# The coverage of a child process is measured through variables.
COVERAGE_ENV = {name: value for name, value in os.environ.items() if name.startswith("COV")}
PATIENCE_SECONDS = 60


class Editor:
    def __init__(self, client, root):
        self.client, self.root = client, root
        self.version = 0

    def uri(self, name):
        return (self.root / name).as_uri()

    def diagnostics(self, name):
        return list(self.client.diagnostics.get(self.uri(name), []))

    async def open(self, name):
        text = (self.root / name).read_bytes().decode()
        document = lsp.TextDocumentItem(self.uri(name), "text", self.version, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(document))
        return await self._next_diagnostics(name)

    async def type(self, name, text):
        """Replaces the text of an open file, and returns its new diagnostics."""
        self.version += 1
        document = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri(name))
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, changes))
        return await self._next_diagnostics(name)

    async def save(self, name):
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self._identifier(name)))
        return await self._next_diagnostics(name)

    async def close(self, name):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self._identifier(name)))
        return await self._next_diagnostics(name)

    async def actions(self, name, line, only=None):
        position = lsp.Position(line, 0)
        request = lsp.CodeActionParams(
            self._identifier(name), lsp.Range(position, position), lsp.CodeActionContext([], only)
        )
        return await self.client.text_document_code_action_async(request)

    async def hover(self, name, line, character):
        request = lsp.HoverParams(self._identifier(name), lsp.Position(line, character))
        answer = await self.client.text_document_hover_async(request)
        return answer and answer.contents.value

    def _identifier(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    async def _next_diagnostics(self, name):
        """The server publishes those of the changed file last."""
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(PATIENCE_SECONDS):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.0005)
        return self.diagnostics(name)


@contextlib.asynccontextmanager
async def editor_in(root, *options, capabilities=None, has_workspace=True):
    client = pytest_lsp.make_test_lsp_client()
    command = [sys.executable, "-P", "-m", "prodgate", "server", *options]
    await client.start_io(*command, env=BARE_ENV | COVERAGE_ENV, cwd=root)
    try:
        await client.initialize_session(
            lsp.InitializeParams(
                capabilities or pytest_lsp.client_capabilities("visual-studio-code"),
                root_uri=root.as_uri() if has_workspace else None,
            )
        )
        yield Editor(client, root)
    finally:
        await client.shutdown_session()
        await client.stop()
