"""Imports the project's own modules, and notes which packages come from elsewhere."""

import ast
import sys
from collections.abc import Callable, Hashable

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.interpreter.context import CallFrame
from prodgate.analysis.python.interpreter.functions import read_variable
from prodgate.analysis.python.interpreter.paths import RepositoryPath
from prodgate.analysis.python.interpreter.relevance import Relevance
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.values import UNKNOWN, PythonObject, Value
from prodgate.analysis.python.module import Expr, Import, Module

MAIN = "__main__"


class ProjectModule(PythonObject):
    """A module of the project, whose top level has been followed."""

    def __init__(self, importer: "Importer", module: Module) -> None:
        self._importer = importer
        self.module = module
        self.frame = CallFrame(module.scope)
        self.frame.variables.is_shared = True
        self.imported: list[ProjectModule] = []
        self.effects: dict[Hashable, Value] = {}  # what importing it stores in the process

    def attribute(self, name: str, expr: Expr) -> Value:
        if name in self.frame.variables:
            return read_variable(self.frame, name)
        if self.module.path.endswith("__init__.py"):
            submodule = self._importer.project_module(Import(name, 1, self.module.path))
            if submodule:
                return submodule
        for package in self.frame.star_imports:
            return self._importer.runtime.library_name(f"{package}.{name}")
        return UNKNOWN

    def lacks(self, name: str) -> bool:
        """Whether a name can only be that of a submodule."""
        variables = self.frame.variables
        return not (name in variables or "__getattr__" in variables or self.frame.star_imports)

    def set_attribute(self, name: str, value: Value) -> bool:
        self._importer.runtime.store(self.frame.variables, name, value)
        return True

    def escape(self, expr: Expr | None) -> None:
        """Code that is given a module may use any of its functions and objects."""
        runtime = self._importer.runtime
        if runtime.is_first_visit(self):
            variables = self.frame.variables.values()
            own = [value for value in variables if not isinstance(value.data, ProjectModule)]
            runtime.defer(lambda: runtime.escape(*own), runtime.context._replace(guessed=True))


class _Folder(PythonObject):
    """A package that has no `__init__.py`."""

    def __init__(self, importer: "Importer", name: Import) -> None:
        self._importer = importer
        self._name = name

    def attribute(self, name: str, expr: Expr) -> Value:
        inner = self._name.child(name)
        return self._importer.project_module(inner) or Value(_Folder(self._importer, inner))


class Importer:
    """Follows the top level of each module once."""

    def __init__(self, runtime: Runtime, code: Codebase) -> None:
        self.runtime = runtime
        self._code = code
        self.folders: list[str] = []  # those on `sys.path`, besides the usual ones
        self.modules: dict[str, ProjectModule | None] = {}  # None for one that cannot be read
        self.packages: dict[str, Expr] = {}  # the outside modules that are certainly imported
        self.own_imports: dict[Import, Expr] = {}  # the same for the project's modules
        # Where the program sees a file of the repository, if that is known.
        self.path_on_machine: Callable[[str], str | None] = lambda path: None
        self._in_process: set[str] = set()

    def start_process(self) -> None:
        """Forget what earlier scripts stored in the process."""
        self.runtime.process.clear()
        self.runtime.process.version += 1
        self._in_process.clear()

    def load(self, path: str, name: str = "") -> ProjectModule | None:
        if path not in self.modules:
            self._in_process.add(path)
            return self._load_first(path, name or path.removesuffix(".py").replace("/", "."))
        loaded = self.modules[path]
        if loaded and path not in self._in_process:
            self._in_process.add(path)
            for key, value in loaded.effects.items():
                self.runtime.store(self.runtime.process, key, value)
        return loaded

    def project_module(self, name: Import) -> Value | None:
        """Import a module and its packages. None if it is not the project's."""
        if not name.level and name.package in self.runtime.libraries:
            return None
        *packages, path = self._code.cached((name, *self.folders), lambda: self._paths_of(name))
        if path is None:
            return None
        for package in packages:
            self._load_for(name.importer, package)
        loaded = self._load_for(name.importer, path)
        if loaded is None:
            return UNKNOWN
        return Value(loaded)

    def import_module(self, alias: ast.alias, statement: Expr) -> Value:
        """What `import a.b` or `import a.b as c` binds."""
        name = Import(alias.name, 0, statement.scope.module.path)
        found = self.project_module(name)
        if found is None:
            self._note_package(alias.name, statement.part(alias))
        else:
            self._note_own(name, statement.part(alias))
        if alias.asname:
            return found or self.runtime.library_name(alias.name)
        top = name._replace(dotted=name.package)
        if found:
            return self.project_module(top) or Value(_Folder(self, top))
        return self.runtime.library_name(name.package)

    def import_from(self, statement: Expr) -> dict[str, Value]:
        """What `from a import b` binds."""
        node = statement.node
        name = Import(node.module or "", node.level, statement.scope.module.path)
        module = self.project_module(name)
        if module:
            self._note_own(name, statement)
        bound: dict[str, Value] = {}
        for alias in node.names:
            place = statement.part(alias)
            if alias.name == "*":
                bound |= self._import_star(name, module, statement)
            elif module:
                if isinstance(module.data, ProjectModule) and module.data.lacks(alias.name):
                    self._note_own(name.child(alias.name), place)
                bound[alias.asname or alias.name] = self.runtime.attribute(
                    module, alias.name, place
                )
            else:
                bound[alias.asname or alias.name] = self._import_name(name.child(alias.name), place)
        return bound

    def _paths_of(self, name: Import) -> list[str | None]:
        """The first package has no name in a relative import, and is not found in any other."""
        return [self._code.path_of(one, self.folders) for one in name.with_packages()]

    def _import_name(self, name: Import, place: Expr) -> Value:
        found = self.project_module(name)
        if found:
            self._note_own(name, place)
        if found or name.level:
            return found or UNKNOWN
        self._note_package(name.dotted, place)
        return self.runtime.library_name(name.dotted)

    def _import_star(self, name: Import, module: Value | None, place: Expr) -> dict[str, Value]:
        packages = self.runtime.context.frame.module_frame.star_imports
        if module is None and not name.level:
            self._note_package(name.dotted, place)
            packages.append(name.dotted)
        if module is None or not isinstance(module.data, ProjectModule):
            return {}
        source = module.data.frame
        packages.extend([package for package in source.star_imports if package not in packages])
        variables = source.variables.items()
        return {str(key): value for key, value in variables if not str(key).startswith("__")}

    def _note_package(self, dotted: str, place: Expr) -> None:
        package = dotted.partition(".")[0]
        if package in sys.stdlib_module_names or package == MAIN:
            return
        if self._must_succeed():
            self.packages.setdefault(dotted, place)

    def _note_own(self, name: Import, place: Expr) -> None:
        if self._must_succeed():
            self.own_imports.setdefault(name, place)

    def _must_succeed(self) -> bool:
        """Whether an import here certainly happens, and stops the program if it fails."""
        context = self.runtime.context
        return context.is_certain and not context.catches("ImportError", "ModuleNotFoundError")

    def _load_for(self, importer_path: str, path: str | None) -> ProjectModule | None:
        if path is None:
            return None
        loaded = self.load(path)
        importing = self.modules.get(importer_path)
        if loaded and importing:
            importing.imported.append(loaded)
        return loaded

    def _load_first(self, path: str, name: str) -> ProjectModule | None:
        runtime = self.runtime
        module = self._code.load(path)
        if module is None:
            self.modules[path] = None
            return None
        packages = frozenset(runtime.libraries)
        runtime.relevance = self._code.cached(packages, lambda: Relevance(self._code, packages))
        runtime.relevance.add(module, runtime.library_reach, runtime.watched_names)
        loaded = self.modules[path] = ProjectModule(self, module)
        loaded.frame.variables["__name__"] = Value(name)
        loaded.frame.variables["__file__"] = Value(
            RepositoryPath(self.path_on_machine(path) or path)
        )
        before = dict(runtime.process)
        with runtime.within(runtime.context._replace(frame=loaded.frame, owner=None, demand=None)):
            runtime.run_body(loaded.frame)
        for other in loaded.imported:
            loaded.effects |= other.effects
        for key, value in runtime.process.items():
            if before.get(key) is not value:
                loaded.effects[key] = value
        return loaded
