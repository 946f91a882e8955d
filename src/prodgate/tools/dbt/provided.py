"""Whether a run is sure to lack a file or a program."""

import posixpath
import re

from prodgate.model import Run, Unknown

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


def lacks_git(run: Run) -> bool:
    if not _IMAGE_WITHOUT_GIT.search(run.base_image):
        return False
    for line in run.earlier_commands():
        if re.search(r"\bgit\b", line) or _UNSEEN_INSTALL.search(line):
            return False
    return True
