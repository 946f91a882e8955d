"""python-dotenv, which loads an env file into the process."""

import posixpath
from collections.abc import Callable, Mapping
from typing import Protocol

from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    Value,
    function,
    new_dict,
)
from prodgate.analysis.python.libraries.environ import Environ
from prodgate.model import Node

DOTENV_LOADED = ("dotenv", "loaded")  # a key of `Runtime.process`


class EnvFiles(Protocol):
    """The env files that a process can open."""

    def from_working_folder(self, path: str) -> str:
        """A path that code gives, as a path of the repository."""

    def exists(self, path: str) -> bool: ...

    def variables(self, path: str, *, override: bool) -> Mapping[str, Node] | None:
        """The variables of a file that exists. None if its text is out of sight."""


def path_named_by(value: Value, files: EnvFiles) -> str | None:
    """The file that a value names. None if code computes it."""
    if isinstance(value.data, RepositoryPath):
        if value.data.path.startswith("/"):
            return files.from_working_folder(value.data.path)
        return value.data.path
    if value.text:
        return files.from_working_folder(value.text)
    return None


class Dotenv:
    """The functions of the `dotenv` package."""

    def __init__(self, runtime: Runtime, environ: Environ, files: EnvFiles) -> None:
        self._runtime = runtime
        self._environ = environ
        self._files = files

    def find(self, dotted: str) -> Value | None:
        effects: dict[str, Callable[[PythonCall], Value]] = {
            "dotenv_values": self._values,
            "find_dotenv": self._find_dotenv,
            "load_dotenv": self._load,
        }
        effect = effects.get(dotted.rpartition(".")[2])
        if effect is None:
            return None
        return function(effect)

    def _load(self, call: PythonCall) -> Value:
        path = self._path(call)
        if path is None:
            return UNKNOWN
        override = call.argument(3, "override", NONE).data is True
        variables = self._files.variables(path, override=override)
        if variables is None:
            self._environ.set_unknown_names()
        else:
            self._environ.load(variables, call.expr, override=override)
        self._runtime.store(self._runtime.process, DOTENV_LOADED, Value(True))
        return UNKNOWN

    def _values(self, call: PythonCall) -> Value:
        path = self._path(call)
        variables = None
        if path:
            variables = self._files.variables(path, override=True)
        if variables is None:
            return UNKNOWN
        values = {name: Value(node.value, variable=node.origin) for name, node in variables.items()}
        return new_dict(values)

    def _find_dotenv(self, call: PythonCall) -> Value:
        folder = posixpath.dirname(call.expr.scope.module.path)
        if call.keywords.get("usecwd", NONE).data is True:
            folder = self._files.from_working_folder("")
        path = self._nearest(call.argument(0, "filename").text or ".env", folder)
        if path is None:
            return UNKNOWN
        return Value(RepositoryPath(path))

    def _path(self, call: PythonCall) -> str | None:
        """Without a path that can be read from the code, take the nearest file above the script."""
        path = path_named_by(call.argument(0, "dotenv_path"), self._files)
        if path is None:
            return self._nearest(".env", posixpath.dirname(call.expr.scope.module.path))
        if self._files.exists(path):
            return path
        return None

    def _nearest(self, name: str, folder: str) -> str | None:
        while not self._files.exists(posixpath.join(folder, name)):
            if not folder.strip("/"):
                return None
            folder = posixpath.dirname(folder)
        return posixpath.join(folder, name)
