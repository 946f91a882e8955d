"""Finds pipelines and calls in a project's scripts.

Parsing is the slow part of a large project, so a script is parsed only if its text may matter.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from prodgate.analysis.python import Codebase, Expr
from prodgate.model import Computed, Fact
from prodgate.tools.etlantic.classes import ClassHierarchy, library_name
from prodgate.workspace import ProjectFiles

_BASE_CLASSES = re.compile(r"class \w+[^(:\n]{0,200}\(([^:]{0,500})")
_METHODS = ("with_updates", "register_", "seed")
_PIPELINE_CLASSES = ("Pipeline", "Extract", "Load", "Source", "Sink")
_AFTER_A_USE = ("(", " (", "[", " as ")


class ScriptIndex:
    """A project's scripts, searched on demand."""

    def __init__(self, files: ProjectFiles) -> None:
        self.files = files
        self._calls: dict[tuple[str, ...], list[tuple[str, Expr]]] = {}
        self._is_called: dict[str, bool] = {}

    @cached_property
    def classes(self) -> ClassHierarchy:
        return ClassHierarchy(self.files.code)

    @cached_property
    def pipelines(self) -> list[Expr]:
        """Every pipeline class of the project, in the order of the files."""
        pipelines = []
        for path in sorted(self._pipelines_by_script):
            pipelines += self._pipelines_by_script[path]
        return pipelines

    def calls_to(self, names: Iterable[str]) -> list[tuple[str, Expr]]:
        """Each call of an ETLantic function, class or method that has one of these names."""
        wanted = tuple(names)
        if wanted not in self._calls:
            self._calls[wanted] = list(self._find_calls(wanted))
        return self._calls[wanted]

    def is_called(self, function_name: str) -> bool:
        """Whether any script seems to call one of the project's functions."""
        if function_name not in self._is_called:
            used = any(self._uses(path, [function_name]) for path in self.files.scripts)
            self._is_called[function_name] = used
        return self._is_called[function_name]

    def unreadable(self, names: Iterable[str]) -> Iterator[Fact]:
        """The scripts that cannot be read, and may define a pipeline or use one of these names."""
        wanted = tuple(names)
        for path in self.files.scripts:
            # A file that cannot be opened has no text, and may hold anything.
            has_text = bool(self.files.text(path))
            if not has_text or path in self._pipelines_by_script or self._uses(path, wanted):
                yield from self.faults_of(path)

    def faults_of(self, path: str) -> Iterator[Fact]:
        """Why a script cannot be read. It may define production, so it never passes unread."""
        if self.files.module(path):
            return
        # This loads the interpreter, which most projects never need.
        from prodgate.tools.python_code import unreadable_script

        for fact in unreadable_script(self.files, path):
            if isinstance(fact, Computed):
                yield fact._replace(essential=True)
            else:
                yield fact

    @cached_property
    def _pipelines_by_script(self) -> dict[str, list[Expr]]:
        """The scripts that show a sign of a pipeline, or derive from one, with their pipelines."""
        scripts_by_base: dict[str, list[str]] = {}
        pending = []
        for path in self.files.scripts:
            bases = " ".join(_BASE_CLASSES.findall(self.files.text(path)))
            for name in set(re.findall(r"\w+", bases)):
                scripts_by_base.setdefault(name, []).append(path)
            if "Pipeline" in bases or (bases and self._uses(path, _PIPELINE_CLASSES)):
                pending.append(path)

        found: dict[str, list[Expr]] = {}
        while pending:
            path = pending.pop()
            if path in found:
                continue
            found[path] = []
            module = self.files.module(path)
            if module:
                found[path] = self.classes.pipelines_in(module)
            for definition in found[path]:
                pending += scripts_by_base.pop(definition.node.name, [])
        return found

    def _find_calls(self, names: tuple[str, ...]) -> Iterator[tuple[str, Expr]]:
        for path in self.files.scripts:
            if not self._uses(path, names):
                continue
            module = self.files.module(path)
            if module is None:
                continue
            for call in module.calls:
                name = called_name(call, self.files.code)
                if name in names:
                    yield name, call

    def _uses(self, path: str, names: Iterable[str]) -> bool:
        text = self.files.text(path)
        return any(_has_use(text, name) for name in names)


def _has_use(text: str, name: str) -> bool:
    """Whether a text calls, subscripts or renames a name. Plain search is quicker than a regex."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        is_whole_word = not text[start - 1 : start].isidentifier()
        is_definition = text.endswith(("def ", "class "), 0, start)
        if is_whole_word and not is_definition and text.startswith(_AFTER_A_USE, end):
            return True
        start = text.find(name, end)
    return False


def called_name(call: Expr, code: Codebase) -> str:
    """The name of the ETLantic function, class or method that a call calls. It may be empty."""
    dotted = code.callee(call)
    if dotted:
        return library_name(dotted)
    function = call.node.func
    if isinstance(function, ast.Attribute) and function.attr.startswith(_METHODS):
        return function.attr
    return ""


def returned_by(call: Expr, code: Codebase) -> list[Expr]:
    """What a call may return, if it calls one of the project's functions."""
    function = code.function_behind(call.function)
    if function is None:
        return []
    body = function.scope.module.scopes[function.node]
    return [Expr(value, body) for value in return_values(function.node)]


def return_values(function: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(function):
        if isinstance(node, ast.Return) and node.value:
            yield node.value
