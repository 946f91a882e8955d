"""Follows names across a project's modules to what they stand for."""

import ast
import posixpath
from collections.abc import Callable, Iterator

from prodgate.analysis.python.module import Expr, Function, Import, Module, Scope

# A project may well have a folder called `dlt`; these names always mean the library.
_LIBRARIES = frozenset({"dlt", "dlthub", "dlt_plus", "etlantic", "sayn", "os", "typing", "dotenv"})
_MOST_STEPS = 40

Target = Expr | Import | None


class Codebase:
    def __init__(self, exists: Callable[[str], bool], load: Callable[[str], Module | None]) -> None:
        self._exists, self._load = exists, load
        self._paths: dict[tuple[str, str, int], str | None] = {}
        self._followed: dict[ast.AST, Target] = {}

    def follow(self, expr: Expr, steps: int = 0) -> Target:
        """The definition, assigned expression or library name behind an expression; None if unknown."""
        node = expr.node
        if type(node) not in (ast.Name, ast.Attribute):
            return expr
        if node not in self._followed:
            self._followed[node] = None  # Ends a cycle.
            if steps > _MOST_STEPS:
                return None
            if type(node) is ast.Name:
                self._followed[node] = self.lookup(node.id, expr.scope, steps + 1)
            else:
                base = self.follow(expr.part(node.value), steps + 1)
                self._followed[node] = self._attribute(base, node.attr, steps + 1)
        return self._followed[node]

    def name_of(self, expr: Expr) -> str:
        """The dotted library name that an expression stands for, such as `dlt.pipeline`, or ``."""
        target = self.follow(expr)
        return target.dotted if isinstance(target, Import) and not target.level else ""

    def callee(self, call: Expr) -> str:
        """The library name that a call calls, without type arguments: `Extract[Row](...)` is `Extract`."""
        function = call.node.func
        return self.name_of(
            call.part(function.value if type(function) is ast.Subscript else function)
        )

    def call_behind(self, expr: Expr) -> Expr | None:
        target = self.follow(expr)
        return target if isinstance(target, Expr) and type(target.node) is ast.Call else None

    def function_behind(self, expr: Expr) -> Expr | None:
        target = self.follow(expr)
        return target if isinstance(target, Expr) and isinstance(target.node, Function) else None

    def lookup(self, name: str, scope: Scope, steps: int = 0) -> Target:
        owner = scope.owner_of(name)
        if owner is None:
            starred = (
                star._replace(dotted=star.dotted + name) for star in scope.module.star_imports
            )
            targets = [self.imported(candidate, steps + 1) for candidate in starred]
            return min(targets, key=_how_distant, default=None)
        first, *others = owner.bindings[name]
        if isinstance(first, Import):
            return self.imported(first, steps + 1)
        return self.follow(first, steps + 1) if first and not others else None

    def imported(self, name: Import, steps: int = 0) -> Target:
        """What a dotted name is inside the project; the name itself if it is a module or a library's."""
        parts = name.dotted.split(".")
        if steps > _MOST_STEPS or (parts[0] in _LIBRARIES and not name.level):
            return name
        for length in range(len(parts) - 1, -1 if name.level else 0, -1):
            module = self.module(name._replace(dotted=".".join(parts[:length])))
            if module and (parts[length] in module.scope.bindings or module.star_imports):
                if self.module(
                    name._replace(dotted=".".join(parts[: length + 1]))
                ) and not isinstance(
                    module.scope.bindings.get(parts[length], [None])[0], Expr | Import
                ):
                    continue
                target = self.lookup(parts[length], module.scope, steps + 1)
                for attribute in parts[length + 1 :]:
                    target = self._attribute(target, attribute, steps + 1)
                return target
        return name

    def module(self, name: Import) -> Module | None:
        key = (name.dotted, posixpath.dirname(name.importer), name.level)
        if key not in self._paths:
            self._paths[key] = next(filter(self._exists, _candidates(*key)), None)
        path = self._paths[key]
        return self._load(path) if path else None

    def _attribute(self, base: Target, name: str, steps: int) -> Target:
        if isinstance(base, Import):
            return self.imported(base._replace(dotted=f"{base.dotted}.{name}"), steps)
        # A class with bases or decorators may be an enum or a settings model, whose attributes are computed.
        if (
            base
            and type(base.node) is ast.ClassDef
            and not (base.node.bases or base.node.decorator_list)
        ):
            body = base.scope.module.scopes[base.node]
            return self.lookup(name, body, steps) if name in body.bindings else None
        return None


def _how_distant(target: Target) -> int:
    if isinstance(target, Import):
        return 1 if target.dotted.partition(".")[0] in _LIBRARIES else 2
    return 0 if target else 3


def _candidates(dotted: str, folder: str, level: int) -> Iterator[str]:
    """Where a module may be: beside the importer, or in any folder above it or that folder's `src`."""
    folders = [folder]
    while folders[-1]:
        folders.append(posixpath.dirname(folders[-1]))
    bases = (
        folders[level - 1 : level]
        if level
        else [*folders, *(posixpath.join(f, "src") for f in folders)]
    )
    for base in bases:
        stem = posixpath.join(base, *dotted.split(".")) if dotted else base
        yield posixpath.join(stem, "__init__.py")
        yield f"{stem}.py"
