"""Tells a project's own Python from its tests and from copies of other people's packages."""

import posixpath
import re
from functools import partial

from prodgate.workspace.names import is_test
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors

_SHEBANG = r"#![^\n]*\b(?:python[\d.]*|uv run)\b"
_TEST_CODE = (
    r"(?m)^[ \t]*(?:import|from) (?:pytest|unittest)\b|^class Test"
    # A decorated function called `test_results` is more likely a source of data.
    r"|(?:\A|^(?![@)]).*\n)(?:async )?def test"
)
_VENDORED = r"(?:^|/)(?:_?vendor|_?vendored|third[_-]?party)/[^/]+/"


def is_script(snapshot: Snapshot, path: str, root: str) -> bool:
    """Whether a file is Python that may run in production."""
    name = path.rpartition("/")[2]
    if name.endswith(".py"):
        return not is_test(path, root) and not _is_stray_test(snapshot, path, root)
    if "." in name or is_test(path, root):
        return False
    return bool(re.match(_SHEBANG, snapshot.peek(path) or ""))


def is_vendored(snapshot: Snapshot, path: str, root: str) -> bool:
    """Whether a file is in a copy of somebody else's package."""
    if re.search(_VENDORED, path[len(root) :]):
        return True
    for entry in ancestors(path):
        folder, _, name = entry.rpartition("/")
        installed = snapshot.cached(("installed", folder), partial(_installed_in, snapshot, folder))
        if name in installed:
            return True
    return False


def _installed_in(snapshot: Snapshot, folder: str) -> set[str]:
    """The packages and modules that `pip install --target` has put into a folder."""
    names = set()
    for subfolder in snapshot.subfolders(folder):
        record = f"{subfolder}/RECORD"
        if subfolder.endswith(".dist-info") and snapshot.has(record):
            names.update(re.findall(r"(?m)^[\w.]+", snapshot.peek(record) or ""))
    return names


def _is_stray_test(snapshot: Snapshot, path: str, root: str) -> bool:
    """Whether a file outside the test suite has both the name and the content of a test."""
    folders = path[len(root) :].split("/")
    name = folders.pop()
    if "testing" in folders and _is_in_testing_package(snapshot, path):
        return True
    if "testing" not in folders and not name.startswith("test_"):
        return False
    return bool(re.search(_TEST_CODE, snapshot.peek(path) or ""))


def _is_in_testing_package(snapshot: Snapshot, path: str) -> bool:
    """Whether a file is in a subpackage like `library.testing`, which holds helpers for tests."""
    parent = f"/{path}".rpartition("/testing/")[0].lstrip("/")
    folders = (parent, posixpath.join(parent, "testing"))
    if not all("__init__.py" in snapshot.names(folder) for folder in folders):
        return False
    return "__main__" not in (snapshot.peek(path) or "")
