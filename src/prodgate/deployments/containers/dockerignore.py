"""The files that `.dockerignore` leaves out of a build."""

import posixpath
import re
import warnings
from collections.abc import Callable

from prodgate.deployments.filesystem import below
from prodgate.deployments.repository import join_path
from prodgate.workspace import Snapshot


def ignore_rules(snapshot: Snapshot, dockerfile: str, context: str) -> Callable[[str], bool]:
    """A test of whether a file of the repository is left out."""
    candidates = (f"{dockerfile}.dockerignore", join_path(context, ".dockerignore"))
    present = [path for path in candidates if snapshot.has(path)]

    def is_ignored(path: str) -> bool:
        if not present:
            return False
        file = present[0]
        rules = snapshot.cached((ignore_rules, file), lambda: _parse(snapshot.peek(file) or ""))
        # Unlike in git, the last line that matches decides, even inside an ignored folder.
        for matches, ignores in reversed(rules):
            if matches(below(context, path) or ""):
                return ignores
        return False

    return is_ignored


def _parse(text: str) -> list[tuple[Callable[[str], bool], bool]]:
    """Each line's test, and whether it ignores what it matches."""
    from pathspec import GitIgnoreSpec

    rules: list[tuple[Callable[[str], bool], bool]] = []
    for line in map(str.strip, text.splitlines()):
        pattern = posixpath.normpath(line.removeprefix("!")).strip("/")
        if pattern in ("", ".") or line.startswith("#"):
            continue
        try:
            # Docker's patterns start at the root of the context. An odd `[` makes `re` warn.
            with warnings.catch_warnings(action="ignore"):
                spec = GitIgnoreSpec.from_lines([f"/{pattern}"])
        except (ValueError, re.error):
            continue
        rules.append((spec.match_file, not line.startswith("!")))
    return rules
