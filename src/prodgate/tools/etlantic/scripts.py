"""Chooses the scripts worth parsing. Parsing is the slow part of a large project, and most scripts never matter."""

import ast
import re
from collections.abc import Iterable
from functools import cached_property

from prodgate.analysis.python import Codebase, Expr, Module
from prodgate.tools.etlantic.classes import Classes, library_name
from prodgate.workspace import ProjectFiles

_BASES = re.compile(r"class \w+[^(:\n]{0,200}\(([^:]{0,500})")
_METHODS = ("with_updates", "register_")
_PIPELINE_SIGNS = ("Pipeline", "Extract", "Load", "Source", "Sink")


class Scripts:
    def __init__(self, project_files: ProjectFiles) -> None:
        self.project_files = project_files
        self._calls: dict[tuple[str, ...], list[tuple[str, Expr]]] = {}

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.project_files.code)

    @cached_property
    def pipelines(self) -> list[Expr]:
        """The pipeline classes of scripts that show a sign of one, and of those that derive from such a class."""
        bases = {
            path: " ".join(_BASES.findall(self.project_files.text(path)))
            for path in self.project_files.scripts
        }
        unread = {path: set(re.findall(r"\w+", text)) for path, text in bases.items() if text}
        paths = [
            path
            for path in unread
            if "Pipeline" in bases[path] or self._uses(path, _PIPELINE_SIGNS)
        ]
        found: dict[str, list[Expr]] = {}
        while paths:
            found |= {
                path: [c for m in self._modules([path]) for c in self.classes.pipelines_in(m)]
                for path in paths
            }
            names = {definition.node.name for path in paths for definition in found[path]}
            paths = [
                path
                for path, words in unread.items()
                if path not in found and not names.isdisjoint(words)
            ]
        return [definition for path in sorted(found) for definition in found[path]]

    def calls_to(self, names: Iterable[str]) -> list[tuple[str, Expr]]:
        """Each call of an ETLantic function, class or method that has one of these names."""
        wanted = tuple(names)
        if wanted not in self._calls:
            modules = self._modules(
                path for path in self.project_files.scripts if self._uses(path, wanted)
            )
            calls = (
                (called_name(call, self.project_files.code), call)
                for module in modules
                for call in module.calls
            )
            self._calls[wanted] = [(name, call) for name, call in calls if name in wanted]
        return self._calls[wanted]

    def _uses(self, path: str, names: Iterable[str]) -> bool:
        text = self.project_files.text(path)
        return any(
            name + after in text
            for name in names
            if name in text
            for after in ("(", " (", "[", " as ")
        )

    def _modules(self, paths: Iterable[str]) -> list[Module]:
        return list(filter(None, map(self.project_files.module, paths)))


def called_name(call: Expr, code: Codebase) -> str:
    """The name of ETLantic's function or class that a call calls, or that of the method."""
    if dotted := code.callee(call):
        return library_name(dotted)
    method = call.node.func.attr if type(call.node.func) is ast.Attribute else ""
    return method if method.startswith(_METHODS) else ""


def returned_by(call: Expr, code: Codebase) -> list[Expr]:
    """What a call may return, if it calls one of the project's functions."""
    if (function := code.function_behind(call.function)) is None:
        return []
    body = function.scope.module.scopes[function.node]
    return [
        Expr(node.value, body)
        for node in ast.walk(function.node)
        if type(node) is ast.Return and node.value
    ]
