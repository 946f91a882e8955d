"""Reads the requirements of a pyproject.toml or a Pipfile."""

import posixpath
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.model import Node
from prodgate.workspace.dependencies.requirement import PackageList, normalised
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.snapshot import Snapshot

ALL_GROUPS = "*"
DEFAULT_GROUP = "dev"


class ProjectFile(NamedTuple):
    """A project's requirements, those of its extras and groups included."""

    packages: PackageList
    includes: dict[str, list[str]]  # the extras and groups that each one also installs

    def with_groups(self, groups: Iterable[str]) -> PackageList:
        """What is installed together with these extras and groups."""
        chosen = self._with_included(groups)
        result = PackageList(files=list(self.packages.files), has_unseen=self.packages.has_unseen)
        result.constraints += self.packages.constraints
        for requirement in self.packages.requirements:
            if requirement.group in chosen or ALL_GROUPS in chosen:
                result.requirements.append(requirement._replace(optional=False))
            else:
                result.left_out.append(requirement)
        return result

    def _with_included(self, groups: Iterable[str]) -> Collection[str]:
        chosen = set()
        pending = ["", *map(normalised, groups)]
        for group in pending:
            if group not in chosen:
                chosen.add(group)
                pending += self.includes.get(group, ())
        return chosen


def read_project_file(snapshot: Snapshot, path: str) -> ProjectFile:
    return snapshot.cached(("project file", path), lambda: _read(snapshot, path))


def _read(snapshot: Snapshot, path: str) -> ProjectFile:
    document = snapshot.document(path, Format.TOML)
    project = ProjectFile(PackageList(files=[document.origin]), {})
    root = document.root
    if root is None:
        project.packages.has_unseen = True
    elif path.endswith("Pipfile"):
        _add_table(project, root.at("packages"), "")
        _add_table(project, root.at("dev-packages"), DEFAULT_GROUP)
    else:
        _add_standard_tables(project, root)
        _add_uv_tables(project, root.at("tool", "uv"))
        _add_poetry_tables(project, root.at("tool", "poetry"))
        _add_dynamic_dependencies(project, root, snapshot, posixpath.dirname(path))
    return project


def _add_standard_tables(project: ProjectFile, root: Node) -> None:
    own_name = normalised(root.at("project", "name").text)
    lists = [("", root.at("project", "dependencies"))]
    lists += root.at("project", "optional-dependencies").table.items()
    lists += root.at("dependency-groups").table.items()
    for name, entries in lists:
        group = normalised(name)
        includes = project.includes.setdefault(group, [])
        for entry in entries.items:
            package, _, extras = entry.text.partition("[")
            if entry.table:
                includes.append(normalised(entry.at("include-group").text))
            elif extras and normalised(package) == own_name:
                includes += map(normalised, extras.partition("]")[0].split(","))
            else:
                project.packages.add(entry.text, entry.origin, group)


def _add_uv_tables(project: ProjectFile, uv: Node) -> None:
    for entry in uv.at("dev-dependencies").items:
        project.packages.add(entry.text, entry.origin, DEFAULT_GROUP)
    includes = project.includes.setdefault(DEFAULT_GROUP, [])
    if uv.at("default-groups").text == "all":
        includes.append(ALL_GROUPS)
    includes += [normalised(group.text) for group in uv.at("default-groups").items]


def _add_poetry_tables(project: ProjectFile, poetry: Node) -> None:
    for extra, names in poetry.at("extras").table.items():
        # A package may be in several extras, so each gets a group of its own that they include.
        groups = [normalised(name.text) for name in names.items]
        project.includes.setdefault(normalised(extra), []).extend(groups)
    _add_table(project, poetry.at("dependencies"), "")
    _add_table(project, poetry.at("dev-dependencies"), DEFAULT_GROUP)
    for name, table in poetry.at("group").table.items():
        _add_table(project, table.at("dependencies"), normalised(name))
        if table.at("optional").value is not True:
            project.includes.setdefault(DEFAULT_GROUP, []).append(normalised(name))


def _add_table(project: ProjectFile, table: Node, group: str) -> None:
    """Add a table of Poetry or Pipenv, whose keys are the names of packages."""
    for name, entry in table.table.items():
        if name == "python":
            continue
        extras = ",".join(extra.text for extra in entry.at("extras").items)
        text = name
        if extras:
            text += f"[{extras}]"
        text += _standard_specifier(entry.text or entry.at("version").text)
        if entry.at("optional").value is True and not group:
            project.packages.add(text, entry.origin.of_name, normalised(name))
        else:
            project.packages.add(text, entry.origin.of_name, group)


def _standard_specifier(constraint: str) -> str:
    """A version constraint of Poetry or Pipenv as PEP 440 writes it. Empty if it cannot."""
    constraint = constraint.strip()
    shorthand = re.fullmatch(r"([~^])\s*(\d{1,9}(?:\.\d{1,9})*)", constraint)
    if shorthand:
        return f">={shorthand[2]},<{_upper_bound(shorthand[1], shorthand[2])}"
    if "|" in constraint or "^" in constraint or constraint == "*":
        return ""
    if constraint[:1].isdigit():
        return f"=={constraint}"
    return constraint


def _upper_bound(operator: str, version: str) -> str:
    """`~` keeps the first two numbers. `^` keeps all up to the first one that is not zero."""
    kept = []
    for number in map(int, version.split(".")):
        kept.append(number)
        if (operator == "^" and number) or (operator == "~" and len(kept) == 2):
            break
    kept[-1] += 1
    return ".".join(map(str, kept))


def _add_dynamic_dependencies(
    project: ProjectFile, root: Node, snapshot: Snapshot, folder: str
) -> None:
    """Add what the build backend supplies. Only setuptools' requirements files are in sight."""
    files = root.at("tool", "setuptools", "dynamic", "dependencies", "file")
    for name in files.items or [files]:
        if name.text:
            path = posixpath.normpath(posixpath.join(folder, name.text))
            project.packages.extend(read_requirements_file(snapshot, path).packages)
    dynamic = {key.text for key in root.at("project", "dynamic").items}
    if files.value is not None or root.get("tool", "poetry"):
        dynamic.discard("dependencies")
    if "dependencies" in dynamic or "optional-dependencies" in dynamic:
        project.packages.has_unseen = True
    if not root.get("project") and not root.get("tool", "poetry"):
        project.packages.has_unseen = True
