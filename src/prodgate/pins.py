"""Version pins: a PEP 440 specifier, or a bare version that means `==`."""

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet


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


def is_valid(pin: str) -> bool:
    return _specifier(pin) is not None


@lru_cache(maxsize=1024)
def admits(pin: str, version: str) -> bool:
    specifier = _specifier(pin)
    with suppress(ValueError):
        return specifier is not None and specifier.contains(version, prereleases=True)
    return False
