"""Finds the calls that a script reaches, as far as they may run a pipeline.

Most scripts that a workflow starts run no pipeline. Their text shows that without parsing them.
"""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator, Sequence

from prodgate.analysis.python import Expr, Function, Module, find_module, import_folders
from prodgate.tools.etlantic import detect
from prodgate.workspace import ProjectFiles

_RUN_CALL = r"\.a?run(?<!subprocess\.run)(?<!asyncio\.run)\(|run_pipeline\("
_IMPORT = r"(?m)^[ \t]*+(?:from ([\w.]++) )?import (\([^)]*+|.*)"


def reached_calls(
    project_files: ProjectFiles, script: str, more_folders: Sequence[str]
) -> list[Expr]:
    """The calls of a script, and those of the functions that it takes from other modules."""
    paths = _imported_scripts(project_files, script, more_folders)
    with_run_call = [path for path in paths if re.search(_RUN_CALL, project_files.text(path))]
    if with_run_call in ([], [script]):
        paths = with_run_call
    modules = list(filter(None, map(project_files.module, paths)))
    used_names = _used_names(modules, script)
    calls = []
    for module in modules:
        for call in module.calls:
            function = call.scope.node
            if module.path == script:
                calls.append(call)
            elif isinstance(function, Function):
                if function.name in used_names:
                    calls.append(call)
            elif not _is_under_main_guard(call):
                calls.append(call)
    return calls


def _imported_scripts(
    project_files: ProjectFiles, script: str, more_folders: Sequence[str]
) -> list[str]:
    """A script, and the repository's modules that it imports, directly or through others."""
    paths = [script]
    seen = {script}
    for path in paths:
        folder = posixpath.dirname(path)
        search_path = [*more_folders, *import_folders(folder)]
        for name in dict.fromkeys(_imported_names(project_files.text(path))):
            dotted = name.lstrip(".")
            level = len(name) - len(dotted)
            folders = search_path
            if level:
                folders = [posixpath.normpath(posixpath.join(folder, *[".."] * (level - 1)))]
            found = find_module(dotted, folders, project_files.snapshot.has)
            if found and found not in seen:
                seen.add(found)
                paths.append(found)
    return paths


def _imported_names(text: str) -> Iterator[str]:
    """The dotted names that may be modules, in the import statements of a text."""
    for package, names in re.findall(_IMPORT, text):
        if _is_library(package):
            continue
        if package:
            yield package
        for name in re.findall(r"[\w.]+", names):
            if package:
                yield f"{package.removesuffix('.')}.{name}"
            elif not _is_library(name):
                yield name


def _is_library(dotted: str) -> bool:
    package = dotted.partition(".")[0]
    return package == detect.NAME or package in sys.stdlib_module_names


def _used_names(modules: Sequence[Module], script: str) -> set[str]:
    """The names that some modules use, when one of them is the script that Python starts."""
    names = set()
    for module in modules:
        for name, uses in module.uses.items():
            if module.path == script or not all(map(_is_under_main_guard, uses)):
                names.add(name)
    return names


def _is_under_main_guard(expr: Expr) -> bool:
    node = expr.parent
    while node is not None:
        if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
            return True
        node = expr.scope.module.parents.get(node)
    return False
