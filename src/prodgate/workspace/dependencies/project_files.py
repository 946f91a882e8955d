"""Reads the requirements of a pyproject.toml or a Pipfile.

They fall into sections: the project's own, which has no name, each `group` and each `[extra]`.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from prodgate.documents import Format
from prodgate.model import Node, Selection
from prodgate.workspace.dependencies.requirement import PackageList, normalised, read_requirement
from prodgate.workspace.dependencies.requirements_files import read_requirements_file
from prodgate.workspace.snapshot import Snapshot
from prodgate.workspace.tree import join_path

ALL = "*"
_DEV = "dev"
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")
_PIPFILE_SECTIONS = {"packages": "", "dev-packages": _DEV}


class ProjectFile(NamedTuple):
    """A project's requirements, those of its extras and groups included."""

    folder: str
    root: Node
    packages: PackageList
    includes: dict[str, list[str]]  # every section, with the others that it also installs
    paths: dict[str, str]  # the folders of the packages that Poetry or Pipenv takes from one

    @property
    def name(self) -> str:
        name = self.root.get("project", "name") or self.root.at("tool", "poetry", "name")
        return normalised(name.text)

    @property
    def is_for_uv(self) -> bool:
        """False if uv finds no project in the file."""
        tables = (("project",), ("dependency-groups",), ("tool", "uv", "workspace"))
        return any(self.root.get(*keys) for keys in tables) or self.packages.doubt is not None

    def sections(self, selection: Selection) -> set[str]:
        """The sections that a command installs."""
        extras = [name[1:-1] for name in self.includes if name.startswith("[")]
        groups = [name for name in self.includes if name and not name.startswith("[")]
        wanted = list(selection.groups)
        if selection.default_groups:
            wanted += self.default_groups(selection.manager)
        pending = _chosen(groups, wanted, selection.without_groups)
        if not selection.only_groups:
            chosen = _chosen(extras, selection.extras, selection.without_extras)
            pending += ["", *map(_extra, chosen)]
        sections = set()
        for section in pending:
            if section not in sections:
                sections.add(section)
                pending += self.includes.get(section, ())
        return sections

    def default_groups(self, manager: str) -> list[str]:
        if manager != "uv":
            tables = self.root.at("tool", "poetry", "group").table.items()
            optional = [name for name, table in tables if table.at("optional").value is True]
            return _chosen(list(self.includes), [ALL], optional)
        setting = self.root.get("tool", "uv", "default-groups")
        if setting is None:
            return [_DEV]
        if setting.text == "all":
            return [ALL]
        return [group.text for group in setting.items]


def _chosen(names: list[str], wanted: Iterable[str], unwanted: Iterable[str]) -> list[str]:
    wanted, unwanted = set(map(normalised, wanted)), set(map(normalised, unwanted))
    return [name for name in names if (ALL in wanted or name in wanted) and name not in unwanted]


def _extra(name: str) -> str:
    return f"[{normalised(name)}]"


def read_project_file(snapshot: Snapshot, path: str) -> ProjectFile:
    return snapshot.cached(("project file", path), lambda: _read(snapshot, path))


def _read(snapshot: Snapshot, path: str) -> ProjectFile:
    document = snapshot.document(path, Format.TOML)
    root = document.root or Node({}, document.origin)
    packages = PackageList(files=[document.origin])
    project = ProjectFile(posixpath.dirname(path), root, packages, {}, {})
    if document.root is None:
        packages.add_doubt(document.origin, "this file could not be parsed")
    elif path.endswith("Pipfile"):
        for name, table in root.table.items():
            if name not in _PIPFILE_SETTINGS:
                _add_table(project, table, _PIPFILE_SECTIONS.get(name, normalised(name)))
    else:
        _add_standard_tables(project)
        _add_poetry_tables(project, root.at("tool", "poetry"))
        _add_dynamic_dependencies(project, snapshot)
    return project


def _add_standard_tables(project: ProjectFile) -> None:
    root = project.root
    for key in ("managed", "exclude-dependencies", "dependency-metadata"):
        setting = root.at("tool", "uv", key)
        if setting.value not in (None, True):
            project.packages.add_doubt(setting.origin, "this may change what uv installs")
    _add_list(project, root.at("project", "dependencies"), "")
    for name, entries in root.at("project", "optional-dependencies").table.items():
        _add_list(project, entries, _extra(name))
    for table in (root.at("dependency-groups"), root.at("tool", "pdm", "dev-dependencies")):
        for name, entries in table.table.items():
            _add_list(project, entries, normalised(name))
    _add_list(project, root.at("tool", "uv", "dev-dependencies"), _DEV)


def _add_list(project: ProjectFile, entries: Node, section: str) -> None:
    includes = project.includes.setdefault(section, [])
    for entry in entries.items:
        requirement = read_requirement(entry.text, entry.origin)
        if entry.table:
            includes.append(normalised(entry.at("include-group").text))
        elif requirement and requirement.name == project.name:
            includes += ["", *map(_extra, requirement.extras)]
        else:
            project.packages.add(entry.text, entry.origin, section)


def _add_poetry_tables(project: ProjectFile, poetry: Node) -> None:
    _add_table(project, poetry.at("dependencies"), "")
    _add_table(project, poetry.at("dev-dependencies"), _DEV)
    for name in poetry.at("extras").table:
        project.includes.setdefault(_extra(name), [])
    for name, table in poetry.at("group").table.items():
        _add_table(project, table.at("dependencies"), normalised(name))
        included = table.at("include-groups").items
        project.includes[normalised(name)] += [normalised(group.text) for group in included]


def _add_table(project: ProjectFile, table: Node, section: str) -> None:
    """Adds a table of Poetry or Pipenv, whose keys are the names of packages."""
    project.includes.setdefault(section, [])
    for name, entries in table.table.items():
        if name == "python":
            continue
        # A list holds one entry for each platform.
        for entry in entries.items or [entries]:
            extras = ",".join(extra.text for extra in entry.at("extras").items)
            text = name
            if extras:
                text += f"[{extras}]"
            text += _standard_specifier(entry.text or entry.at("version").text)
            if entry.get("path"):
                project.paths[normalised(name)] = join_path(project.folder, entry.at("path").text)
            sections = [section]
            if entry.at("optional").value is True and not section:
                sections = _extras_with(project, name)
            for each in sections:
                project.includes.setdefault(each, [])
                project.packages.add(text, entries.origin.of_name, each)


def _extras_with(project: ProjectFile, package: str) -> list[str]:
    """The extras that install an optional package of Poetry."""
    found = []
    for extra, names in project.root.at("tool", "poetry", "extras").table.items():
        if normalised(package) in [normalised(name.text) for name in names.items]:
            found.append(_extra(extra))
    return found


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


def _add_dynamic_dependencies(project: ProjectFile, snapshot: Snapshot) -> None:
    """Adds what the build backend supplies. Only setuptools' requirements files are in sight."""
    root = project.root
    files = root.at("tool", "setuptools", "dynamic", "dependencies", "file")
    for name in files.items or [files]:
        if name.text:
            path = join_path(project.folder, name.text)
            project.packages.extend(read_requirements_file(snapshot, path).packages)
    if root.get("tool", "poetry"):
        return
    for key in root.at("project", "dynamic").items:
        is_read = key.text == "dependencies" and files.value is not None
        if key.text.endswith("dependencies") and not is_read:
            project.packages.add_doubt(key.origin, "the build backend supplies these packages")
    has_setup = not snapshot.names(project.folder).isdisjoint(("setup.py", "setup.cfg"))
    if not root.get("project") and (has_setup or root.get("build-system")):
        project.packages.add_doubt(root.origin, "the build backend supplies the packages")
