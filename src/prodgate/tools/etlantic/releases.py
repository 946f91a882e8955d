"""How ETLantic's versions differ, and which of them a project uses.

A version is written as its minor number: 59 is 0.59.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from prodgate.model import Release
from prodgate.pins import admits
from prodgate.tools.shared import version_of

OLDEST = 14
NEWEST = 59
_LAST_WITH_OLD_NAMES = 15


class VersionSpan(NamedTuple):
    """The versions that share a behaviour."""

    first: int
    last: int = NEWEST


EXTRACT_IS_UNKNOWN = VersionSpan(14, 14)
OLD_PYTHON_NAMES_REFUSED = VersionSpan(16)
BINDINGS_DEPRECATED = VersionSpan(19, 20)
BINDINGS_REFUSED = VersionSpan(21)
PROFILE_FUNCTIONS_MOVED = VersionSpan(29)

LINKS_REFUSED = VersionSpan(20)
HAS_PROJECT_FILE = VersionSpan(21)
HAS_SECURITY_MODE = VersionSpan(19)
STAGING_IS_PRODUCTION = VersionSpan(14, 25)

ASSETS_ARE_BARE_NAMES = VersionSpan(14, 20)
ASSETS_NEED_LOCATIONS = VersionSpan(21)
LOCAL_FILES_IS_UNKNOWN = VersionSpan(14, 37)
HAS_CONNECTORS = VersionSpan(38)
SAFE_IO_IS_ENFORCED = VersionSpan(36)

METADATA_IS_CHECKED = VersionSpan(21)
CREDENTIALS_REFUSED = VersionSpan(34)
METADATA_REFUSES_MORE = VersionSpan(51)
HAS_PLACEMENT_TARGETS = VersionSpan(51)
OUTBOUND_NEEDS_HOSTS = VersionSpan(36)

LOCAL_PLUGIN_NEEDS_ENTRY = VersionSpan(14, 25)
PREFECT_HAS_SHORT_NAME = VersionSpan(14, 19)
INSTALLED_PLUGINS_NEED_ENTRIES = VersionSpan(20)
PINS_REQUIRED = VersionSpan(36)
NAMES_NORMALISED = VersionSpan(36)
CORE_NEEDS_ENTRY = VersionSpan(50)
COMPILERS_REPORT_0_50 = VersionSpan(51)

COMMAND_REFUSES_ITS_HISTORY = VersionSpan(34)
COMMAND_REFUSES_ADAPTIVE = VersionSpan(52)


class VersionEvidence(Enum):
    """What showed which version a project uses."""

    PINNED = auto()
    RANGES = auto()
    OLD_NAMES = auto()
    NONE = auto()


class EtlanticVersion(NamedTuple):
    """The version that a project is assumed to use."""

    minor: int
    evidence: VersionEvidence

    @property
    def pinned(self) -> bool:
        return self.evidence is VersionEvidence.PINNED

    def within(self, span: VersionSpan) -> Release | None:
        """The span as a release, if this version lies in it."""
        if span.first <= self.minor <= span.last:
            return self.release(span)
        return None

    def release(self, span: VersionSpan) -> Release:
        versions = f"ETLantic 0.{span.first}"
        if span.last == NEWEST:
            versions += " and later"
        elif span.last > span.first:
            versions += f" to 0.{span.last}"
        return Release(versions, self.pinned)

    def refuses_old_name(self, span: VersionSpan) -> Release | None:
        """Like `within`, but an old name is no evidence that the same old name is accepted."""
        if self.evidence is VersionEvidence.OLD_NAMES:
            return self.release(span)
        return self.within(span)


def assume_version(
    installed: str | None, ranges: Iterable[str], *, has_old_names: bool
) -> EtlanticVersion:
    """The version that the strongest evidence gives. `ranges` are pins on ETLantic's packages."""
    exact = version_of(installed)
    if exact:
        major, minor = exact
        if major > 0:
            return EtlanticVersion(NEWEST, VersionEvidence.NONE)
        if OLDEST <= minor <= NEWEST:
            return EtlanticVersion(minor, VersionEvidence.PINNED)
        return EtlanticVersion(_nearest_covered(minor), VersionEvidence.NONE)
    admitted = list(filter(None, map(newest_admitted, ranges)))
    if admitted:
        return EtlanticVersion(min(admitted), VersionEvidence.RANGES)
    if has_old_names:
        return EtlanticVersion(_LAST_WITH_OLD_NAMES, VersionEvidence.OLD_NAMES)
    return EtlanticVersion(NEWEST, VersionEvidence.NONE)


@lru_cache(maxsize=256)
def newest_admitted(pin: str) -> int | None:
    """The newest covered version that a pin admits."""
    exact = re.fullmatch(r"=*\s*0\.(\d\d)(?:\.\d+)*", pin)
    if exact:
        return _nearest_covered(int(exact[1]))
    for minor in range(NEWEST, OLDEST - 1, -1):
        if admits(pin, f"0.{minor}.0") or admits(pin, f"0.{minor}.99"):
            return minor
    return None


def _nearest_covered(minor: int) -> int:
    return max(OLDEST, min(minor, NEWEST))
