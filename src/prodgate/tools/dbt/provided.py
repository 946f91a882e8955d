"""Whether a run is sure to lack a file or a program."""

import posixpath
import re
from collections.abc import Sequence

from prodgate.model import Doubt, Run, Unknown

_IMAGE_WITHOUT_GIT = re.compile(r"slim|alpine|(?:^|/)(?:ubuntu|debian)(?:[:@]|$)")
_UNSEEN_INSTALL = re.compile(r"\b(?:apt|apt-get|apk)\b.*\$|\bxargs\b")


def is_absent(run: Run, path: str) -> bool:
    """Whether nothing is at a path, and no earlier command may have put something there."""
    if run.doubts.about(Unknown.FILES, Unknown.VARIABLES) or run.may_find(path):
        return False
    folder, name = posixpath.split(posixpath.normpath(path))
    names = {name, posixpath.basename(folder)} - {"", ".", "..", "tmp"}
    for line in run.earlier_commands():
        if not line.startswith(("dbt ", "mkdir ")) and any(name in line for name in names):
            return False
    return True


def path_for(run: Run, path: str) -> str | None:
    """A path of the repository as a run would write it."""
    if run.directory is None:
        return None
    return posixpath.relpath(f"/{path}", f"/{run.directory}")


def may_change(run: Run, folders: Sequence[str]) -> Doubt | None:
    """Why these folders of the repository may hold more files when a run starts."""
    for folder in folders:
        path = path_for(run, folder)
        if path is not None and run.may_find(path):
            return Doubt(Unknown.FILES, run.origin, f"the job may add files to {folder}")
    return run.doubts.about(Unknown.FILES)


def lacks_git(run: Run) -> bool:
    if not _IMAGE_WITHOUT_GIT.search(run.base_image):
        return False
    for line in run.earlier_commands():
        if re.search(r"\bgit\b", line) or _UNSEEN_INSTALL.search(line):
            return False
    return True
