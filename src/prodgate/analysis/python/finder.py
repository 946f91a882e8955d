"""Finds the file of a Python module."""

import posixpath
from collections.abc import Callable, Iterable, Sequence


def find_module(
    dotted: str, folders: Iterable[str], exists: Callable[[str], bool], *, as_main: bool = False
) -> str | None:
    """The file of a module, in the first of the folders that has it.

    As in Python, a package comes before a plain file. With `as_main`, a package gives the
    `__main__.py` that `python -m` starts.
    """
    package_file = "__init__.py"
    if as_main:
        package_file = "__main__.py"
    stem = dotted.replace(".", "/")
    candidates = [f"{stem}/{package_file}", f"{stem}.py"]
    if not dotted:
        candidates = [package_file]
    for folder in folders:
        if folder and not folder.endswith("/"):
            folder += "/"
        for candidate in candidates:
            if exists(folder + candidate):
                return folder + candidate
    return None


def import_folders(folder: str) -> list[str]:
    """The folders that code may import from: its own, those above it, and the `src` of each."""
    folders = [folder]
    while folders[-1].strip("/"):
        folders.append(posixpath.dirname(folders[-1]))
    return with_src(folders)


def with_src(projects: Sequence[str]) -> list[str]:
    """The folders in which some projects may keep their packages."""
    return [*projects, *(posixpath.join(project, "src") for project in projects)]
