"""The files as the editor sees them, and positions as the editor counts them."""

import os
from functools import cached_property

from lsprotocol import types as lsp
from pygls.uris import from_fs_path
from pygls.workspace import TextDocument, Workspace

from prodgate.documents import decode_lossy, read_limited
from prodgate.fixes.files import plain_text

_BYTE_ORDER_MARK = "\ufeff"


class EditorFiles:
    """The text of each file at one moment: the editor's if it is open, else the disk's."""

    def __init__(self, workspace: Workspace) -> None:
        self._codec = workspace.position_codec
        self._lines: dict[str, list[str]] = {}
        self.open_documents: dict[str, TextDocument] = {}
        for document in workspace.text_documents.values():
            if document.uri.startswith("file:"):
                self.open_documents[os.path.realpath(document.path)] = document

    @cached_property
    def unsaved(self) -> dict[str, str]:
        """A saved file is read from the disk, since an editor may hide its byte order mark."""
        texts = {}
        for path, document in self.open_documents.items():
            text = _valid_unicode(document.source)
            if plain_text(text) != _saved_text(path):
                texts[path] = text
        return texts

    def uri(self, path: str) -> str:
        if path in self.open_documents:
            return self.open_documents[path].uri
        return from_fs_path(path) or path

    def version(self, path: str) -> int | None:
        if path in self.open_documents:
            return self.open_documents[path].version
        return None

    def line(self, path: str, number: int) -> str:
        """The text of a line, counted from 1. It is empty past the end."""
        if path not in self._lines:
            if path in self.open_documents:
                text = plain_text(_valid_unicode(self.open_documents[path].source))
            else:
                text = _saved_text(path)
            self._lines[path] = text.split("\n")
        return "".join(self._lines[path][number - 1 : number])

    def position(self, path: str, line: int, column: int) -> lsp.Position:
        """prodgate counts code points from 1. Editors count from 0, by default in UTF-16 units."""
        before = self.line(path, line)[: column - 1]
        document = self.open_documents.get(path)
        if line == 1 and document and document.source.startswith(_BYTE_ORDER_MARK):
            before = _BYTE_ORDER_MARK + before
        return lsp.Position(line - 1, self._codec.client_num_units(before))

    def text_before(self, path: str, position: lsp.Position) -> str:
        """The text of a line up to a position of the editor's."""
        line = self.line(path, position.line + 1)
        units = 0
        for index, character in enumerate(line):
            units += self._codec.client_num_units(character)
            if units > position.character:
                return line[:index]
        return line


def _saved_text(path: str) -> str:
    # Opening a pipe could wait for ever.
    if not os.path.isfile(path):
        return ""
    try:
        return decode_lossy(read_limited(path))
    except OSError:
        return ""


def _valid_unicode(text: str) -> str:
    """An editor can send half of a surrogate pair, which has no UTF-8 form."""
    return text.encode(errors="replace").decode()
