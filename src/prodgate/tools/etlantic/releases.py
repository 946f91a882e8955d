"""How ETLantic's versions differ, and which of them a project is for. A version is its minor number: 59 is 0.59."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from prodgate.model import Release
from prodgate.pins import admits
from prodgate.tools.shared import version_of

OLDEST, NEWEST = 14, 59
_LAST_WITH_OLD_NAMES = 15


class Trait(NamedTuple):
    """A behaviour of the versions from `first` to `last`."""

    first: int
    last: int = NEWEST


EXTRACT_IS_UNKNOWN = Trait(14, 14)
OLD_PYTHON_NAMES_REFUSED = Trait(16)
BINDINGS_DEPRECATED = Trait(19, 20)
BINDINGS_REFUSED = Trait(21)
PROFILE_FUNCTIONS_MOVED = Trait(29)

LINKS_REFUSED = Trait(20)
HAS_PROJECT_FILE = Trait(21)
HAS_SECURITY_MODE = Trait(19)
STAGING_IS_PRODUCTION = Trait(14, 25)

ASSETS_ARE_BARE_NAMES = Trait(14, 20)
ASSETS_NEED_LOCATIONS = Trait(21)
LOCAL_FILES_IS_UNKNOWN = Trait(14, 37)
HAS_CONNECTORS = Trait(38)
SAFE_IO_IS_ENFORCED = Trait(36)

METADATA_IS_CHECKED = Trait(21)
CREDENTIALS_REFUSED = Trait(34)
METADATA_REFUSES_MORE = Trait(51)
OUTBOUND_NEEDS_HOSTS = Trait(36)

LOCAL_PLUGIN_NEEDS_ENTRY = Trait(14, 25)
INSTALLED_PLUGINS_NEED_ENTRIES = Trait(20)
PINS_REQUIRED = Trait(36)
NAMES_NORMALISED = Trait(36)
CORE_NEEDS_ENTRY = Trait(50)
COMPILERS_REPORT_0_50 = Trait(51)


class Evidence(Enum):
    PINNED = auto()
    RANGES = auto()
    SPELLING = auto()
    NONE = auto()


class Version(NamedTuple):
    minor: int
    evidence: Evidence

    @property
    def pinned(self) -> bool:
        return self.evidence is Evidence.PINNED

    def has(self, trait: Trait) -> Release | None:
        return self.release(trait) if trait.first <= self.minor <= trait.last else None

    def release(self, trait: Trait) -> Release:
        if trait.last == NEWEST:
            return Release(f"ETLantic 0.{trait.first} and later", self.pinned)
        span = f"0.{trait.first}" + (f" to 0.{trait.last}" if trait.last > trait.first else "")
        return Release(f"ETLantic {span}", self.pinned)

    def refuses_old_spelling(self, trait: Trait) -> Release | None:
        """An old spelling cannot vouch for itself: with no other evidence, the newest version judges it."""
        return self.release(trait) if self.evidence is Evidence.SPELLING else self.has(trait)


def assume(installed: str | None, ranges: Iterable[str], old_spelling: bool) -> Version:
    """`ranges` are the specifiers that the project's files put on ETLantic's own packages."""
    if version := version_of(installed):
        minor = version[1] if version[0] == 0 else NEWEST + 1
        return Version(
            _covered(minor), Evidence.PINNED if minor == _covered(minor) else Evidence.NONE
        )
    if admitted := list(filter(None, map(newest_admitted, ranges))):
        return Version(min(admitted), Evidence.RANGES)
    return (
        Version(_LAST_WITH_OLD_NAMES, Evidence.SPELLING)
        if old_spelling
        else Version(NEWEST, Evidence.NONE)
    )


@lru_cache(maxsize=256)
def newest_admitted(pin: str) -> int | None:
    if exact := re.fullmatch(r"=*\s*0\.(\d\d)(?:\.\d+)*", pin):
        return _covered(int(exact[1]))
    minors = range(NEWEST, OLDEST - 1, -1)
    return next(
        (minor for minor in minors if admits(pin, f"0.{minor}.0") or admits(pin, f"0.{minor}.99")),
        None,
    )


def _covered(minor: int) -> int:
    return max(OLDEST, min(minor, NEWEST))
