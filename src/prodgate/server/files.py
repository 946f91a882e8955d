"""The files as the editor sees them, and positions as the editor counts them."""

import os
from functools import cached_property
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import TextDocument, Workspace

from prodgate.documents import decode_lossy, read_limited
from prodgate.fixes.files import plain_text

_BYTE_ORDER_MARK = "\ufeff"


def path_of(uri: str) -> str | None:
    """A document's path as findings give it. None for one that is no file, such as a new buffer.

    Only the links in its folder are followed. A linked file has findings under its own name.
    """
    path = _written_path(uri)
    if path is None:
        return None
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def workspace_folders(workspace: Workspace) -> dict[str, str]:
    """The real path of each workspace folder, with the path that the editor knows it by."""
    folders = {}
    for uri in (workspace.root_uri or "", *workspace.folders):
        if path := _written_path(uri):
            folders[os.path.realpath(path)] = path
    return folders


def _written_path(uri: str) -> str | None:
    if not uri.startswith("file:"):
        return None
    return to_fs_path(uri) or None


class EditorFiles:
    """The text of each file at one moment: the editor's if it is open, else the disk's."""

    def __init__(self, workspace: Workspace) -> None:
        self._codec = workspace.position_codec
        self._folders = workspace_folders(workspace)
        self._lines: dict[str, list[str]] = {}
        self.open_documents: dict[str, TextDocument] = {}
        for document in workspace.text_documents.values():
            if path := path_of(document.uri):
                self.open_documents[path] = document

    @cached_property
    def unsaved(self) -> dict[str, str]:
        """A saved file is read from the disk, since an editor may hide its byte order mark."""
        texts = {}
        for path, document in self.open_documents.items():
            text = _valid_unicode(document.source)
            if plain_text(text) != _saved_text(path):
                # A project may read the file through a link, or by its real name.
                texts[path] = texts[os.path.realpath(path)] = text
        return texts

    def uri(self, path: str) -> str:
        """The editor's name for a file. Under another name, its diagnostics would go stale."""
        if path in self.open_documents:
            return self.open_documents[path].uri
        for real_folder, editors_folder in self._folders.items():
            if Path(path).is_relative_to(real_folder):
                path = str(editors_folder / Path(path).relative_to(real_folder))
                break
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
