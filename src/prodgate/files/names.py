"""What a file's name says about it."""

import re
from collections.abc import Iterable
from functools import lru_cache

_TEMPLATE = re.compile(r"(?<![a-z])(?:example|sample|template|dist)(?![a-z])[^/]*$")
_TEST = re.compile(r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test|conftest)\.py$)")
_DOTENV = re.compile(r"(?:^|/)\.env(?:rc|[._-][^/]*)?$|\.env$")


def is_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path.lower()))


def is_test(path: str, root: str) -> bool:
    return bool(_TEST.search(path[len(root) :]))


def is_dotenv(path: str) -> bool:
    return "env" in path and bool(_DOTENV.search(path))


@lru_cache(maxsize=256)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """`*` and `?` stay within a folder, and `**` crosses folders."""
    meanings = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"((?:\*\*/)+|\*\*+|[*?])", glob)
    return re.compile("".join(meanings.get(part[:3].replace("***", "**"), re.escape(part)) for part in parts))


def globbed(paths: Iterable[str], glob: str) -> list[str]:
    return list(filter(glob_pattern(glob).fullmatch, paths))
