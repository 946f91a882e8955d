"""How ETLantic's versions differ, and which of them a project uses.

A version is written as its minor number: 59 is 0.59.
"""

from collections.abc import Iterable, Sequence

from prodgate.model import Release
from prodgate.pins import newest_admitted
from prodgate.tools.releases import ReleaseTable, ToolVersion, VersionSpan, choose_version
from prodgate.workspace.dependencies import Requirement

RELEASES = ReleaseTable("ETLantic", major=0, oldest=14, newest=59)
_LAST_WITH_OLD_NAMES = 15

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


class EtlanticVersion(ToolVersion):
    """The version that a project is assumed to use."""

    is_from_old_names = False

    def refuses_old_name(self, span: VersionSpan) -> Release | None:
        """Like `within`, but an old name is no evidence that the same old name is accepted."""
        if self.is_from_old_names:
            return self.release(span)
        return self.within(span)


def assume_version(
    limits: Sequence[Requirement], ranges: Iterable[str], *, has_old_names: bool
) -> EtlanticVersion:
    """The version that the strongest evidence gives. `ranges` are pins on ETLantic's packages."""
    listed = choose_version(RELEASES, limits)
    if listed.pinned or listed.uncovered:
        return EtlanticVersion(*listed)
    admitted = list(filter(None, map(newest_within, ranges)))
    if admitted or not has_old_names:
        return EtlanticVersion(RELEASES, min(admitted, default=RELEASES.newest))
    version = EtlanticVersion(RELEASES, _LAST_WITH_OLD_NAMES)
    version.is_from_old_names = True
    return version


def newest_within(pin: str) -> int | None:
    """The newest covered version that a pin admits, or else the nearest."""
    found = newest_admitted((pin,), (RELEASES.major, RELEASES.newest))
    if found is None:
        return None
    return RELEASES.nearest(found)
