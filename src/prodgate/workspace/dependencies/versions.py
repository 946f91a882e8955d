"""The packages of one tool that a project has, and their versions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from prodgate.model import Run
from prodgate.workspace.dependencies.installed import installed_by
from prodgate.workspace.dependencies.listed import listed_in
from prodgate.workspace.dependencies.requirement import PackageList, Requirement
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors


class Packages(NamedTuple):
    """The packages of one family, such as all whose names start with a tool's name."""

    versions: dict[str, str | None]  # by normalised name; None unless one version is pinned
    requirements: list[Requirement]
    limits: Sequence[Requirement] = ()  # the lines that limit their versions, strongest first

    def limits_of(self, name: str) -> list[Requirement]:
        """The lines that decide a package's version. It must satisfy all of them."""
        limits = [limit for limit in self.limits if limit.name == name and limit.specifier]
        for limit in limits:
            if self.versions.get(name) and limit.exact == self.versions[name]:
                return [limit]
        return [limit for limit in limits if not limit.optional] or limits


def packages(snapshot: Snapshot, root: str, family: str, run: Run | None = None) -> Packages:
    """The packages whose names start with `family`.

    They are those that the run installs, if it is seen to install any. Otherwise they come from the
    dependency files of the nearest folder that lists any, at or above the project's root.
    """
    if run is not None and run.installs:
        installed = _of_run(installed_by(snapshot, run), family)
        if installed.versions:
            return installed
    return snapshot.cached(("packages", root, family), lambda: _of_project(snapshot, root, family))


def _of_run(installed: PackageList, family: str) -> Packages:
    requirements = _in_family(installed.requirements, family)
    # A lock file also holds what only a group that is not installed needs.
    is_optional = bool(_in_family(installed.left_out, family))
    locked = _in_family(installed.locked.values(), family)
    requirements += [entry._replace(optional=is_optional) for entry in locked]
    return _with_versions(requirements, _in_family(installed.constraints, family), locked)


def _of_project(snapshot: Snapshot, root: str, family: str) -> Packages:
    requirements: list[Requirement] = []
    constraints: list[Requirement] = []
    locked: list[Requirement] = []
    locked_above: list[Requirement] = []
    folder_of_list = root
    for folder in ancestors(root):
        listed = listed_in(snapshot, folder, family)
        if requirements:
            locked_above += _in_family(listed.locked.values(), family)
            continue
        folder_of_list = folder
        locked = _in_family(listed.locked.values(), family)
        constraints = _in_family(listed.constraints, family)
        requirements = _in_family(listed.requirements, family)
        has_optional = any(requirement.optional for requirement in requirements)
        for entry in locked:
            requirements.append(entry._replace(optional=entry.optional or has_optional))
    found = _with_versions(requirements, constraints, locked, locked_above)
    if folder_of_list == root:
        return found
    # What a folder further up leaves optional is not this project's.
    required = [requirement for requirement in requirements if not requirement.optional]
    return Packages(found.versions, required, found.limits)


def _in_family(requirements: Iterable[Requirement], family: str) -> list[Requirement]:
    return [requirement for requirement in requirements if requirement.name.startswith(family)]


def _with_versions(
    requirements: list[Requirement],
    constraints: list[Requirement],
    locked: list[Requirement],
    locked_above: Sequence[Requirement] = (),
) -> Packages:
    """A lock file outranks a pin. One further up, as in a workspace, fills what is left open."""
    pinned = _exact_pins([*constraints, *requirements])
    for entry in locked:
        pinned[entry.name] = entry.exact
    for entry in locked_above:
        pinned[entry.name] = pinned.get(entry.name) or entry.exact
    versions = {requirement.name: pinned.get(requirement.name) for requirement in requirements}
    return Packages(versions, requirements, [*locked, *requirements, *constraints, *locked_above])


def _exact_pins(requirements: list[Requirement]) -> dict[str, str | None]:
    """A required pin outranks an optional one. Two that differ settle nothing."""
    required: dict[str, set[str]] = {}
    optional: dict[str, set[str]] = {}
    for requirement in requirements:
        if requirement.exact and requirement.optional:
            optional.setdefault(requirement.name, set()).add(requirement.exact)
        elif requirement.exact:
            required.setdefault(requirement.name, set()).add(requirement.exact)
    versions: dict[str, str | None] = {}
    for name, found in (optional | required).items():
        versions[name] = None
        if len(found) == 1:
            versions[name] = found.pop()
    return versions
