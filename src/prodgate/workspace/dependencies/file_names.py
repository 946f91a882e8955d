"""The names of dependency files."""

from prodgate.documents import Format
from prodgate.model import is_development_name, words

LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
PROJECT_FILES = ("pyproject.toml", "Pipfile")
_SIDE_WORDS = frozenset({"docs", "lint", "optional"})


def dependency_format(path: str) -> Format | None:
    """How to read a dependency file. None for any other file."""
    folder, _, name = path.rpartition("/")
    if name in LOCK_FILES:
        return Format.LOCK
    if name in PROJECT_FILES:
        return Format.TOML
    if not name.endswith((".txt", ".in")):
        return None
    if name.startswith("requirements") or folder.endswith("requirements"):
        return Format.TEXT
    return None


def is_for_developers(name: str) -> bool:
    """Whether a requirements file's name says that production does not install it."""
    return is_development_name(name) or not _SIDE_WORDS.isdisjoint(words(name))
