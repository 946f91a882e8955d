"""Version pins. A pin is a PEP 440 specifier, or a bare version that means `==`."""

import re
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


@lru_cache(maxsize=256)
def newest_admitted(pins: tuple[str, ...], latest: tuple[int, int]) -> tuple[int, int] | None:
    """The major and minor number of the newest release up to `latest` that all pins admit.

    If they admit only later releases, it is the first of those. None if they admit nothing.
    """
    if len(pins) == 1 and re.fullmatch(r"=*\d{1,9}\.\d{1,9}[\w.]*", pins[0]):
        return _numbers(pins[0].lstrip("="))[:2]
    # What the pins admit can begin only at the start of a minor release, at a bound, or after one.
    starts = {(0, 0, 0), *((latest[0], minor, 0) for minor in range(latest[1] + 1))}
    for pin in pins:
        for clause in _specifier(pin) or ():
            major, minor, patch = _numbers(clause.version)
            starts |= {(major, minor, patch), (major, minor, patch + 1), (major, minor + 1, 0)}
    admitted = set()
    for start in starts:
        if all(admits(pin, "{}.{}.{}".format(*start)) for pin in pins):
            admitted.add(start[:2])
    released = [version for version in admitted if version <= latest]
    return max(released, default=min(admitted, default=None))


def _numbers(version: str) -> tuple[int, int, int]:
    """The major, minor and patch number of a version."""
    match = re.match(r"(\d{0,9})\.?(\d{0,9})\.?(\d{0,9})", version)
    assert match
    major, minor, patch = (int(number or 0) for number in match.groups())
    return major, minor, patch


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
