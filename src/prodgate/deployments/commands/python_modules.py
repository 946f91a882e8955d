"""Finds the file of a Python module that a command names, or decides that a package has it."""

import posixpath
import sys

from prodgate.analysis.python import find_module, import_folders
from prodgate.deployments.commands.starts import python_path
from prodgate.deployments.process import Process
from prodgate.deployments.repository import join_path
from prodgate.model import Unknown

# Modules that people run with `-m`, and that often come with another package.
_COMMON_MODULES = (
    "alembic black build celery coverage dagster dlt flake8 flask gunicorn ipykernel isort jupyter "
    "mkdocs mypy nbconvert nltk playwright pre_commit prefect pylint pytest ruff setuptools "
    "spacy streamlit twine uvicorn virtualenv wheel"
)
_PACKAGE_LISTS = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "uv.lock", "poetry.lock")


def is_well_known(package: str) -> bool:
    return package in sys.stdlib_module_names or package in _COMMON_MODULES.split()


def _search_path(process: Process) -> list[str]:
    directory = process.files.locate(process.directory or "/")
    folders = python_path(process)
    for install in [*process.machine.installs, *process.installs]:
        for project in install.projects:
            folders += [project, join_path(project, "src")]
    if not directory.startswith(("/", "~")):
        folders += import_folders(directory)
    return folders


def module_file(process: Process, module: str, *, as_main: bool = False) -> str | None:
    files = process.files
    here = find_module(module, [process.directory or "/"], files.has_file, as_main=as_main)
    if here:
        return files.find_file(here)
    return find_module(module, _search_path(process), files.snapshot.has, as_main=as_main)


def may_be_installed(process: Process, module: str) -> bool:
    """Whether a module that the repository lacks may come from Python or from a package."""
    snapshot = process.files.snapshot
    package, dot, _ = module.partition(".")
    if is_well_known(package):
        return True
    if dot and any(snapshot.has_folder(join_path(each, package)) for each in _search_path(process)):
        return False
    installs = [*process.machine.installs, *process.installs]
    listed = []
    for install in installs:
        listed += [node.text for node in install.requirements]
        paths = list(install.files)
        for project in install.projects:
            paths += [posixpath.join(project, name) for name in _PACKAGE_LISTS]
        listed += [snapshot.peek(path) or "" for path in paths if snapshot.has(path)]
    if not installs or (process.machine.doubts | process.doubts).about(Unknown.PACKAGES):
        return True
    stem = package.lower().partition("_")[0]
    return any(stem in text.lower() or "-r " in text or "git+" in text for text in listed)
