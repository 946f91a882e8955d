"""Follows names across a project's modules to what they stand for."""

import ast
import posixpath
import sys
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache

from prodgate.analysis.python.finder import find_module, import_folders
from prodgate.analysis.python.module import Expr, Function, Import, Module, Scope
from prodgate.model.cache import Cache

_MOST_STEPS = 40

# A definition or assigned expression, a name from outside the project, or None if it is unknown.
Meaning = Expr | Import | None


class Codebase(Cache):
    """The modules of a repository, which are parsed when they are first asked for.

    `libraries` are packages that always mean the installed one, although the repository may have
    a folder of that name. `search_path` tells where the code in a folder looks for a package.
    """

    def __init__(
        self,
        exists: Callable[[str], bool],
        load: Callable[[str], Module | None],
        libraries: Collection[str] = (),
        search_path: Callable[[str, str], Sequence[str]] = lambda folder, _: import_folders(folder),
    ) -> None:
        super().__init__()
        self._search_path = search_path
        self.exists = cache(exists)
        self.load = load
        self._libraries = libraries
        self._paths: dict[Hashable, str | None] = {}
        self._followed: dict[ast.AST, Meaning] = {}
        self._starred: dict[tuple[Module, str], Meaning] = {}

    def follow(self, expr: Expr, steps: int = 0) -> Meaning:
        """What a name or attribute stands for. Any other expression stands for itself."""
        node = expr.node
        if type(node) not in (ast.Name, ast.Attribute):
            return expr
        if node in self._followed or steps > _MOST_STEPS:
            return self._followed.get(node)
        self._followed[node] = None  # Ends a cycle.
        if type(node) is ast.Name:
            self._followed[node] = self.lookup(node.id, expr.scope, steps + 1)
        else:
            base = self.follow(expr.part(node.value), steps + 1)
            self._followed[node] = self._attribute(base, node.attr, steps + 1)
        return self._followed[node]

    def name_of(self, expr: Expr) -> str:
        """The dotted library name that an expression stands for, such as `os.getenv`, or empty."""
        meaning = self.follow(expr)
        if isinstance(meaning, Import) and not meaning.level:
            return meaning.dotted
        return ""

    def callee(self, call: Expr) -> str:
        """The library name that a call calls, without type arguments."""
        function = call.node.func
        if type(function) is ast.Subscript:
            function = function.value
        return self.name_of(call.part(function))

    def call_behind(self, expr: Expr) -> Expr | None:
        meaning = self.follow(expr)
        if isinstance(meaning, Expr) and type(meaning.node) is ast.Call:
            return meaning
        return None

    def function_behind(self, expr: Expr) -> Expr | None:
        meaning = self.follow(expr)
        if isinstance(meaning, Expr) and isinstance(meaning.node, Function):
            return meaning
        return None

    def lookup(self, name: str, scope: Scope, steps: int = 0) -> Meaning:
        """What a variable stands for, if it is imported or assigned only once."""
        owner = scope.owner_of(name)
        if owner is None:
            return self._star_imported(name, scope.module, steps)
        first, *others = owner.bindings[name]
        if isinstance(first, Import):
            return self.imported(first, steps + 1)
        if first is None or others:
            return None
        return self.follow(first, steps + 1)

    def imported(self, name: Import, steps: int = 0) -> Meaning:
        """What a dotted name is in the project. A module or a library's name gives itself."""
        if steps > _MOST_STEPS:
            return name
        parts = name.dotted.split(".")
        for length in reversed(range(len(parts))):
            package = name._replace(dotted=".".join(parts[:length]))
            module = self.module(package)
            if module is None or not self._may_define(module, package, parts[length]):
                continue
            meaning = self.lookup(parts[length], module.scope, steps + 1)
            for attribute in parts[length + 1 :]:
                meaning = self._attribute(meaning, attribute, steps + 1)
            return meaning
        return name

    def module(self, name: Import) -> Module | None:
        path = self.path_of(name)
        if path is None:
            return None
        return self.load(path)

    def path_of(self, name: Import, more_folders: Sequence[str] = ()) -> str | None:
        """The file of one of the project's modules. `more_folders` are searched last."""
        folder = name.importer.rpartition("/")[0]
        key = (name.dotted, name.level, folder, *more_folders)
        if key not in self._paths:
            self._paths[key] = self._find(name, folder, more_folders)
        path = self._paths[key]
        # A file such as `sources/stripe.py` that imports `stripe` means the library.
        if not name.level and path == name.importer == posixpath.join(folder, f"{name.dotted}.py"):
            return None
        return path

    def _find(self, name: Import, folder: str, more_folders: Sequence[str]) -> str | None:
        if name.level:
            for _ in range(name.level - 1):
                folder = posixpath.dirname(folder)
            return find_module(name.dotted, [folder], self.exists)
        package = name.package
        if not package or package in self._libraries or package in sys.stdlib_module_names:
            return None
        folders = self._search_path(folder, package)
        return find_module(name.dotted, [*folders, *more_folders], self.exists)

    def _may_define(self, module: Module, package: Import, name: str) -> bool:
        """Whether a name is a variable of a module, and not one of its submodules."""
        bindings = module.scope.bindings.get(name)
        if bindings and bindings[0]:
            return True
        return bool(bindings or module.star_imports) and not self.path_of(package.child(name))

    def _star_imported(self, name: str, module: Module, steps: int) -> Meaning:
        if not module.star_imports:
            return None
        if (module, name) not in self._starred:
            self._starred[module, name] = None  # Ends a cycle.
            self._starred[module, name] = self._search_star_imports(name, module, steps)
        return self._starred[module, name]

    def _search_star_imports(self, name: str, start: Module, steps: int) -> Meaning:
        """The project's own modules come first. Then it is a guess, at a known library if any."""
        modules, seen = [start], {start}
        outside = []
        for module in modules:
            for star in module.star_imports:
                other = self.module(star)
                if other is None:
                    outside.append(star.child(name))
                elif name in other.scope.bindings:
                    return self.lookup(name, other.scope, steps + 1)
                elif other not in seen:
                    seen.add(other)
                    modules.append(other)
        return min(outside, key=self._unlikeliness, default=None)

    def _unlikeliness(self, name: Import) -> tuple[bool, bool]:
        return name.package not in self._libraries, name.package in sys.stdlib_module_names

    def _attribute(self, base: Meaning, name: str, steps: int) -> Meaning:
        if isinstance(base, Import):
            return self.imported(base.child(name), steps)
        if base is None or type(base.node) is not ast.ClassDef:
            return None
        body = base.scope.module.scopes[base.node]
        # With bases or decorators it may be an enum or a model, whose attributes are computed.
        if base.node.bases or base.node.decorator_list or name not in body.bindings:
            return None
        return self.lookup(name, body, steps)
