"""Which dbt a project has, and what differs between versions."""

from enum import Enum, auto
from typing import NamedTuple

from prodgate.model import Origin, Run
from prodgate.pins import admits
from prodgate.tools.dbt.adapters import ADAPTERS
from prodgate.tools.shared import version_of
from prodgate.workspace import Snapshot
from prodgate.workspace.dependencies import Packages, packages

CORE_PACKAGE = "dbt-core"


class DbtFeature(Enum):
    """Something that only some releases of dbt have."""

    FLAGS_KEY = auto()
    DATA_TESTS_KEY = auto()
    SELECTION_VARIABLES = auto()  # `DBT_TARGET` and `DBT_PROFILE`
    ENGINE_VARIABLES = auto()  # the spellings that start with `DBT_ENGINE_`
    DOTENV = auto()
    VARS_FILE = auto()


FIRST_VERSION = {
    DbtFeature.FLAGS_KEY: (1, 7),
    DbtFeature.DATA_TESTS_KEY: (1, 8),
    DbtFeature.SELECTION_VARIABLES: (1, 8),
    DbtFeature.ENGINE_VARIABLES: (1, 11),
    DbtFeature.DOTENV: (1, 12),
    DbtFeature.VARS_FILE: (1, 12),
}
NEWEST = (1, 12)
# Before this version, an adapter required the dbt-core of its own minor version.
_ADAPTERS_INDEPENDENT = (1, 8)


class Version(NamedTuple):
    """The newest dbt that a project's dependencies allow."""

    minor: tuple[int, int] = NEWEST
    exact: str | None = None
    origin: Origin = Origin()

    def has(self, feature: DbtFeature) -> bool:
        return self.minor >= FIRST_VERSION[feature]

    @property
    def is_known(self) -> bool:
        return self.minor[0] <= NEWEST[0]


def since(feature: DbtFeature) -> str:
    return "{}.{}".format(*FIRST_VERSION[feature])


def installed_version(snapshot: Snapshot, root: str, run: Run | None) -> Version:
    listed = packages(snapshot, root, "dbt", run)
    fusion = _limited_version(listed, "dbt")
    if fusion and not fusion.is_known:
        return fusion
    core = _limited_version(listed, CORE_PACKAGE)
    if core:
        return core
    for name in ADAPTERS:
        adapter = _limited_version(listed, f"dbt-{name}")
        if adapter and adapter.minor < _ADAPTERS_INDEPENDENT:
            return Version(adapter.minor, None, adapter.origin)
    return Version()


def _limited_version(listed: Packages, package: str) -> Version | None:
    """A package's pinned version, else the newest minor version within its ranges."""
    limits = listed.limits_of(package)
    if not limits:
        return None
    exact = listed.versions.get(package)
    pinned = version_of(exact)
    if pinned:
        return Version(pinned, exact, limits[0].origin)
    for minor in range(NEWEST[1], -1, -1):
        for patch in (0, 99):
            if all(admits(limit.specifier, f"1.{minor}.{patch}") for limit in limits):
                return Version((1, minor), None, limits[0].origin)
    if all(admits(limit.specifier, "2.0.99") for limit in limits):
        return Version((2, 0), None, limits[0].origin)
    return None
