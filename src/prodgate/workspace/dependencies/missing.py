"""Finds the needed packages that are not installed."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from prodgate.model import Doubt, Origin, Run, Unknown, some_of
from prodgate.model.packages import MissingPackage, PackageNeed
from prodgate.workspace.dependencies import known_packages
from prodgate.workspace.dependencies.installed import installed_by
from prodgate.workspace.dependencies.listed import listed_in
from prodgate.workspace.dependencies.requirement import PackageList, Requirement, normalised
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import ancestors

TOOL_KIND = "tool"
IMPORT_KIND = "import"


class ToolPackage(NamedTuple):
    """A tool's own package, and what the tool knows of the packages around it."""

    name: str
    # The dependencies of a package, by its `name`, and of an extra, by `name[extra]`.
    dependencies: Mapping[str, Sequence[str]] = MappingProxyType({})
    other_names: Sequence[str] = ()  # other packages that are the tool too


class _Contents(NamedTuple):
    """What installing some requirements is known to bring."""

    packages: set[str]
    unknown: list[Requirement]  # those whose dependencies are not known


def missing_packages(
    snapshot: Snapshot,
    root: str,
    run: Run | None,
    tool: ToolPackage,
    needs: Iterable[PackageNeed],
) -> list[MissingPackage]:
    """The needs that nothing installed meets, or only the tool itself if a run lacks that.

    A run is held to what it installs. Without one, or if it installs nothing, the project's
    dependency files count, with all their groups, provided that they list the tool.
    """
    if run is not None and run.installs:
        return _missing_in_run(installed_by(snapshot, run), run, tool, needs)
    listed = PackageList()
    for folder in ancestors(root):
        listed.extend(listed_in(snapshot, folder, ""))
    checker = _Checker(listed, tool)
    tool_line = checker.tool_line()
    if tool_line is None:
        return []
    missing = checker.missing(needs, tool_line)
    return [fact._replace(origin=fact.need.origin) for fact in missing]


def _missing_in_run(
    installed: PackageList, run: Run, tool: ToolPackage, needs: Iterable[PackageNeed]
) -> list[MissingPackage]:
    checker = _Checker(installed, tool)
    origin = checker.tool_line()
    if installed.has_unseen:
        # If the tool itself comes from out of sight, so may all that it needs.
        if origin is None:
            return []
        missing = checker.missing([need for need in needs if need.certain], origin)
        unseen = [install.origin for install in run.installs if install.unseen]
        why = "the image or an install that cannot be read may bring it"
        doubt = Doubt(Unknown.PACKAGES, next(iter(unseen), origin), why)
        return [fact._replace(doubt=doubt) for fact in missing]
    if origin is None and installed.files:
        origin = installed.files[-1]
    elif origin is None:
        origin = run.installs[-1].origin
    own_need = PackageNeed((tool.name, *tool.other_names), TOOL_KIND, tool.name, run.origin)
    return checker.missing([own_need], origin) or checker.missing(needs, origin)


class _Checker:
    """Compares needs with one list of packages."""

    def __init__(self, installed: PackageList, tool: ToolPackage) -> None:
        self.installed = installed
        self.tool = tool
        self.contents = self._contents(installed.requirements)
        self.left_out = self._contents(installed.left_out).packages

    def tool_line(self) -> Origin | None:
        """The line that names the tool's package, else one that is known to bring it."""
        names = {self.tool.name, *self.tool.other_names}
        for requirement in self.installed.requirements:
            if requirement.name in names:
                return requirement.origin
        for requirement in self.installed.requirements:
            if not names.isdisjoint(self._contents([requirement]).packages):
                return requirement.origin
        for name in sorted(names.intersection(self.installed.locked)):
            return self.installed.locked[name].origin
        return None

    def missing(self, needs: Iterable[PackageNeed], origin: Origin) -> list[MissingPackage]:
        found: dict[str, MissingPackage] = {}
        for need in sorted(needs, key=lambda need: not need.certain):
            if need.packages[0] in found or self._has(need):
                continue
            may_bring = self._may_bring(need)
            doubt = None
            if may_bring and not need.certain:
                continue
            if may_bring:
                names = some_of(sorted({other.name for other in may_bring}), "or")
                doubt = Doubt(Unknown.PACKAGES, may_bring[0].origin, f"{names} may bring it")
            elif not need.certain:
                doubt = Doubt(Unknown.PACKAGES, Origin(), "it may not be needed")
            listed_in, group = self._file_of(origin), self._group(need)
            found[need.packages[0]] = MissingPackage(
                need, self.tool.name, origin, listed_in, group, doubt, origin
            )
        return list(found.values())

    def _has(self, need: PackageNeed) -> bool:
        if not self.contents.packages.isdisjoint(need.packages):
            return True
        if need.kind == IMPORT_KIND and not need.certain:
            return self._has_similar(need.packages[0])
        if self._has_plugin_of(need.packages[0]):
            return True
        locked = self.installed.locked
        return any(name in locked and name not in self.left_out for name in need.packages)

    def _has_plugin_of(self, package: str) -> bool:
        """Whether an unknown package is named after this one, as `dagster-dlt` is after `dlt`."""
        return any(f"-{package}-" in f"-{other.name}-" for other in self.contents.unknown)

    def _has_similar(self, module: str) -> bool:
        """Whether a package's name holds that of a module, as `python-dotenv` holds `dotenv`."""
        letters = module.replace("-", "")
        names = [*self.contents.packages, *self.installed.locked]
        return any(letters in name.replace("-", "") for name in names)

    def _may_bring(self, need: PackageNeed) -> list[Requirement]:
        locked = self.installed.locked
        is_locked = any(name in locked for name in need.packages)
        found = []
        for requirement in self.contents.unknown:
            # A lock file holds all that a locked package brings.
            if need.certain and requirement.name in locked and not is_locked:
                continue
            if need.family in requirement.text.lower():
                found.append(requirement)
        return found

    def _group(self, need: PackageNeed) -> str:
        if self.left_out.isdisjoint(need.packages):
            return ""
        for requirement in self.installed.left_out:
            if not self._contents([requirement]).packages.isdisjoint(need.packages):
                return requirement.group
        return ""

    def _file_of(self, origin: Origin) -> str:
        """The dependency file that holds an origin. Empty for a command's."""
        for file in self.installed.files:
            if file.source and origin.source and file.source.path == origin.source.path:
                return file.source.path
        return ""

    def _contents(self, requirements: Iterable[Requirement]) -> _Contents:
        contents = _Contents(set(), [])
        pending = []
        for requirement in requirements:
            keys = [requirement.name]
            keys += [f"{requirement.name}[{extra}]" for extra in requirement.extras]
            pending += keys
            if not self._is_known(requirement, keys):
                contents.unknown.append(requirement)
        for key in pending:
            if key not in contents.packages:
                contents.packages.add(key)
                pending += self._dependencies(key) or ()
        return contents

    def _is_known(self, requirement: Requirement, keys: list[str]) -> bool:
        if "@" in requirement.text or ("[" in requirement.text and not requirement.is_valid):
            return False
        # pip only warns of an extra that does not exist, and the tool knows all of its own.
        if requirement.name == self.tool.name and requirement.name in self.tool.dependencies:
            return True
        return all(self._dependencies(key) is not None for key in keys)

    def _dependencies(self, key: str) -> Sequence[str] | None:
        if key in self.tool.dependencies:
            return self.tool.dependencies[key]
        return known_packages.dependencies_of(key)


def import_needs(snapshot: Snapshot, imports: Iterable[tuple[str, Origin]]) -> list[PackageNeed]:
    """The packages behind the dotted names of imported modules."""
    needs = []
    for module, origin in imports:
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names or known_packages.is_everywhere(top):
            continue
        if top in snapshot.cached("module names", lambda: _module_names(snapshot)):
            continue
        packages = known_packages.providers_of(module)
        if packages:
            needs.append(PackageNeed(packages, IMPORT_KIND, module, origin))
        else:
            needs.append(PackageNeed((normalised(top),), IMPORT_KIND, top, origin, certain=False))
    return needs


def _module_names(snapshot: Snapshot) -> Collection[str]:
    """Every name under which the repository's own code could be imported, given some `sys.path`."""
    names: set[str] = set()
    for folder in snapshot.walk(""):
        modules = [name[:-3] for name in snapshot.names(folder) if name.endswith(".py")]
        if modules:
            names.update(modules, folder.split("/"))
    return names
