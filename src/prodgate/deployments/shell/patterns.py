"""Words that stand for several: `{a,b}.py` and `jobs/*.py`."""

import posixpath
import re
from fnmatch import fnmatchcase

from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text

_QUOTED = r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*+"|\$\{[^{}]*\}|\$\([^()]*\)"""
_BRACES = re.compile(rf"{_QUOTED}|\{{(?P<choices>[^\s{{}}]*?(?:,|\.\.)[^\s{{}}]*+)\}}")
_ESCAPED = r"\[[*?[]\]"


def with_braces_expanded(word: Text) -> list[Text]:
    groups = [match for match in _BRACES.finditer(word.value) if match["choices"]]
    if not groups:
        return [word]
    group = groups[0]
    if len(groups) > 1 or not re.fullmatch(r"[\w./-]*,[\w./,-]*", group["choices"]):
        return [COMPUTED.placed_at(word.origin)]
    before, after = word.slice(0, group.start()), word.slice(group.end())
    if re.search(r"[\s{]", re.sub(_QUOTED, "", before.value + after.value)):
        return [COMPUTED.placed_at(word.origin)]
    choices = word.slice(*group.span("choices")).split(r"(?<![^,])[^,]*")
    return [Text.join([before, choice, after]) for choice in choices]


def with_files_matched(process: Process, word: Text, pattern: str) -> list[Text]:
    """The files that a word matches, or else the word itself."""
    if not _is_pattern(pattern) or "f" in process.options or "**" in pattern or not word.is_known:
        return [word]
    if process.absolute(pattern) is None:
        return [COMPUTED.placed_at(word.origin)]
    paths = [""]
    if pattern.startswith("/"):
        paths = ["/"]
    for part in pattern.lstrip("/").split("/"):
        paths = [
            posixpath.join(path, name) for path in paths for name in _names(process, path, part)
        ]
    matches = []
    for path in sorted(paths):
        absolute = process.absolute(path) or ""
        is_file = process.files.has_file(absolute) and not path.endswith("/")
        if is_file or process.files.is_folder(absolute):
            matches.append(Text.plain(path).placed_at(word.origin))
    return matches or [word]


def _is_pattern(text: str) -> bool:
    return re.search(r"[*?]|\[.+\]", re.sub(_ESCAPED, "", text)) is not None


def _names(process: Process, folder: str, pattern: str) -> list[str]:
    if not _is_pattern(pattern):
        return [pattern]
    files = process.files
    located = files.locate(process.absolute(folder) or "/")
    names = {*files.snapshot.names(located)}
    names.update(map(posixpath.basename, [*files.snapshot.subfolders(located), *files.written]))
    if not pattern.startswith("."):
        names = {name for name in names if not name.startswith(".")}
    return [name for name in names if fnmatchcase(name, pattern)]
