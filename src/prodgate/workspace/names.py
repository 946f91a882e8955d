"""What a file's name says about it."""

import re
from collections.abc import Iterable
from functools import lru_cache

_TEMPLATE = re.compile(r"(?<![a-z])(?:example|sample|template|dist)(?![a-z])[^/]*$")
_TEST = re.compile(r"(?:^|/)(?:tests?/|testing/|(?:test_[^/]*|conftest)\.py$)")
_DOTENV = re.compile(r"(?:^|/)\.env(?:rc|[._-][^/]*)?$|\.env$")


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path.lower()))


def is_test(path: str, root: str) -> bool:
    return bool(_TEST.search(path[len(root) :]))


def is_yaml(path: str) -> bool:
    """True for copies too, such as `settings.yaml.example`."""
    return not {"yaml", "yml"}.isdisjoint(path.lower().rpartition("/")[2].split(".")[1:])


def is_dotenv(path: str) -> bool:
    return "env" in path and bool(_DOTENV.search(path))


@lru_cache(maxsize=256)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """`*` and `?` stay within a folder, and `**` crosses folders."""
    stretches = re.sub(r"\*\*(?![*/])", "**/*", glob).split("**/")
    return re.compile(_around("(?:[^/]*/)*?", map(_within_folders, stretches)))


def _within_folders(glob: str) -> str:
    return _around("[^/]*?", (re.escape(piece).replace(r"\?", "[^/]") for piece in glob.split("*")))


def _around(wildcard: str, pieces: Iterable[str]) -> str:
    """An inner piece keeps the first place where it fits. Trying every other could take exponential time."""
    first, *others = pieces
    inner = "".join(f"(?>{wildcard}{piece})" for piece in others[:-1])
    return first + inner + (wildcard + others[-1] if others else "")


def globbed(paths: Iterable[str], glob: str) -> list[str]:
    # Projects' globs differ only in their first folders, so without those one pattern serves them all.
    start = re.split(r"[*?]", glob)[0].rfind("/") + 1
    folder, pattern = glob[:start], glob_pattern(glob[start:])
    return [path for path in paths if path.startswith(folder) and pattern.fullmatch(path, start)]
