"""Version pins. A pin is a PEP 440 specifier, or a bare version that means `==`."""

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet


def is_valid(pin: str) -> bool:
    return _specifier(pin) is not None


@lru_cache(maxsize=1024)
def admits(pin: str, version: str) -> bool:
    specifier = _specifier(pin)
    if specifier is None:
        return False
    try:
        return specifier.contains(version, prereleases=True)
    except ValueError:
        return False


def is_below(pin: str, version: str) -> bool:
    """Whether a pin has an upper bound that rules out a version and all later ones."""
    for clause in _specifier(pin) or ():
        bound = clause.version.removesuffix(".*")
        if clause.operator == "<" and admits(f"<={version}", bound):
            return True
        if clause.operator in ("<=", "==", "===", "~=") and admits(f"<{version}", bound):
            return True
    return False


@lru_cache(maxsize=256)
def _specifier(pin: str) -> "SpecifierSet | None":
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version

    with suppress(ValueError):
        pin = f"=={Version(pin)}"
    try:
        return SpecifierSet(pin)
    except ValueError:
        return None
