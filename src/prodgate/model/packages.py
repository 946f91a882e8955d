"""Facts about the Python packages that a pipeline needs."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model.doubt import Doubt, Unknown
from prodgate.model.values import Origin

# In the place of a group: the project lists the package, but its lock file is too old to hold it.
NOT_LOCKED = "(not locked)"


class UncoveredVersion(NamedTuple):
    """A pin on a release of a tool that prodgate does not cover."""

    covered: str  # such as `dlt 1.0 to 1.31`
    assumed: str  # the nearest of those
    origin: Origin
    is_later: bool
    is_compatible: bool  # by its number, it only adds to the assumed release

    @property
    def doubt(self) -> Doubt:
        return Doubt(Unknown.VERSION, self.origin, f"prodgate knows only {self.covered}")


class PackageNeed(NamedTuple):
    """A package without which a part of a pipeline cannot run."""

    packages: Sequence[str]  # any one of them will do; the first is the one to suggest
    kind: str  # one noun for what needs it, such as `destination`, `adapter` or `import`
    name: str  # the name of that destination, adapter or module
    origin: Origin
    extra: str = ""  # an extra of the tool's package that brings it
    doubt: Doubt | None = None  # why the pipeline may run without it
    # If set, only a package with this word in its name or extras may bring it unnoticed.
    family: str = ""


class MissingPackage(NamedTuple):
    """A needed package that is not among those installed."""

    need: PackageNeed
    tool: str  # the name of the tool's own package
    origin: Origin  # the tool's line in what a run installs; without a run, the need's origin
    listed_in: str  # the file that should list it; empty if a command names the packages
    group: str = ""  # a `group` or an `[extra]` of the project that has it, but is not installed
    doubt: Doubt | None = None  # what else may install it
    tool_line: Origin = Origin()  # the line that brings the tool, if one does
