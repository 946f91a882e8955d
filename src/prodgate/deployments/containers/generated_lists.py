"""Recognises a requirements file that may be made just before an image is built."""

import posixpath

from prodgate.workspace import Snapshot, ancestors

_SOURCES_OF_LISTS = ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg", ".in", ".lock")


def may_be_generated(snapshot: Snapshot, path: str) -> bool:
    """Whether its folder is absent too, or there is a file that it could be made from."""
    folder = posixpath.dirname(path)
    if not snapshot.has_folder(folder):
        return True
    for above in ancestors(folder):
        if any(name.endswith(_SOURCES_OF_LISTS) for name in snapshot.names(above)):
            return True
    return False
