"""The repository's files as one run sees them."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Sequence

from prodgate.documents import Document, parse_text
from prodgate.model import Node, Run, Unknown, Unseen, WrittenFile
from prodgate.workspace.project_files import ConfigFile
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors

_SUBMODULE_PATH = r"(?m)^[ \t]*path[ \t]*=(.*)"


def submodules(snapshot: Snapshot) -> list[str]:
    paths = re.findall(_SUBMODULE_PATH, snapshot.peek(".gitmodules") or "")
    return [path.strip(' \t\r"/') for path in paths]


class RunFiles:
    """The snapshot, without what a run's image leaves out and with what its earlier steps write.

    A path in the run's home folder starts with `~/`. Without a run, this is the snapshot itself.
    """

    def __init__(self, snapshot: Snapshot, run: Run | None = None) -> None:
        self.snapshot = snapshot
        self.run = run

    def written(self, path: str) -> WrittenFile | None:
        if self.run is None:
            return None
        return self.run.written_files.get(path)

    def has(self, path: str) -> bool:
        if self.written(path):
            return True
        return self.snapshot.has(path) and (self.run is None or self.run.gets_file(path))

    def is_left_out(self, path: str) -> bool:
        """Whether git would commit a file, and the run does not get it."""
        return self.snapshot.has(path) and not self.has(path) and self.snapshot.is_exposed(path)

    def is_unseen(self, path: str) -> bool:
        """Whether a step writes the file from text that is out of sight."""
        written = self.written(path)
        return written is not None and written.source is None

    def may_have_unseen_project(self, folder: str) -> bool:
        """Whether the run may find files in a folder that the repository does not show."""
        run, snapshot = self.run, self.snapshot
        if run is None or run.doubts.about(Unknown.VARIABLES, Unknown.FILES):
            return True
        elsewhere = {posixpath.dirname(path) for path in run.written_files}
        elsewhere.update(submodules(snapshot))
        for above in filter(None, ancestors(folder)):
            if above in elsewhere or snapshot.is_link(above):
                return True
        # A server or a developer's machine also has the folders that git ignores.
        is_absent = not snapshot.has_folder(folder)
        return is_absent and snapshot.ignores(posixpath.join(folder, "file"))

    def read(self, file: ConfigFile) -> Document | None:
        """A file's content. None if the file is absent or unseen."""
        if not self.has(file.path) or self.is_unseen(file.path):
            return None
        written = self.written(file.path)
        if written and written.source:
            document = parse_text(written.source, file.form)
            _hide_unseen_values(document, written.unseen_offsets)
            return document
        return self.snapshot.document(*file)


def _hide_unseen_values(document: Document, offsets: Sequence[int]) -> None:
    """Makes each value unseen that a secret or a variable fills, wholly or in part."""

    def hide(node: Node) -> Node:
        if bisect_left(offsets, node.origin.start) < bisect_left(offsets, node.origin.end):
            return Node(Unseen.DECLARED, node.origin)
        return node

    document.scalars = [hide(node) for node in document.scalars]
    if document.root:
        document.root = document.root.mapped(hide)
