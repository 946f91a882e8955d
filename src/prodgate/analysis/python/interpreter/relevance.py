"""Works out what each function may reach, from the names that it mentions.

A name stands for every definition that it may mean, so the answer errs on the high side.
"""

import ast
import sys
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, NamedTuple

from prodgate.analysis.python.codebase import Codebase
from prodgate.analysis.python.dataflow import root_name
from prodgate.analysis.python.interpreter.values import Reach, Value
from prodgate.analysis.python.module import Expr, Function, Import, Module, Scope

CONSTRUCTORS = ("__init__", "__post_init__")

_ANNOTATED: dict[type, str] = {
    ast.arg: "annotation",
    ast.AnnAssign: "annotation",
    ast.FunctionDef: "returns",
    ast.AsyncFunctionDef: "returns",
}
_NEW_TABLES = ast.Dict | ast.List | ast.Set | ast.DictComp | ast.ListComp | ast.SetComp


class Variable(NamedTuple):
    """A name in the body of a module, class or function."""

    name: str
    home: Scope


class Relevance:
    """The reach of the code of a codebase. All programs with the same libraries share it."""

    def __init__(self, code: Codebase, packages: frozenset[str]) -> None:
        self.code = code
        self._packages = packages
        self.definitions: dict[ast.AST, Reach] = {}  # of functions and classes
        # By the scope that they are in. One that itself uses a library has the highest reach.
        self.statements: dict[Scope, dict[ast.stmt, Reach]] = {}
        self.changed_variables: dict[Scope, set[Variable]] = {}  # the outer ones, by function
        self.results: dict[Hashable, Value] = {}  # of the calls that read no input
        self._variables: dict[str, dict[Scope, Reach]] = {}
        self._uses: dict[str, list[Expr]] = {}
        self._aliases: dict[str, list[Variable]] = {}
        self._library_names: set[str] = set()  # those that imports of a library bind
        self._data_attributes: set[str] = set()
        self._modules: set[Module] = set()
        self._pending: list[tuple[Variable, Reach]] = []

    def add(
        self, start: Module, library_reach: Callable[[str], Reach], watched: Collection[str]
    ) -> None:
        """Take in a module, and all that it may import. `watched` are names that always count."""
        if start in self._modules:
            return
        added, pending = [], [start]
        for module in pending:
            if module not in self._modules:
                self._modules.add(module)
                added.append(module)
                self._data_attributes.update(_data_attributes(module))
                for statement in module.import_statements:
                    pending += self._add_import(statement)
        for module in added:
            self._add_uses(module)
            for use, dotted in self._library_uses(module):
                reach = _unless_only_read(use, dotted, library_reach(dotted))
                self._mark(use, reach, is_direct=True)
            for name in watched:
                for use in module.uses.get(name, ()):
                    self._mark(use, Reach.INPUTS, is_direct=True)
            for container in module.changes:
                self._add_change(container)
        self._spread()

    def hold(self, variable: Variable, reach: Reach) -> None:
        """Note that a variable may get a value with some reach."""
        self._pending.append((variable, reach))
        self._spread()

    def _spread(self) -> None:
        while self._pending:
            (name, home), reach = self._pending.pop()
            homes = self._variables.setdefault(name, {})
            if reach > homes.get(home, Reach.NOTHING):
                homes[home] = reach
                self._pending += [(alias, reach) for alias in self._aliases.get(name, ())]
                for use in self._uses.get(name, ()):
                    if self._may_mean(use, home):
                        self._mark(use, reach)

    def _add_import(self, statement: Expr) -> list[Module]:
        """Gives the project's modules that a statement may load."""
        node, scope = statement
        base = Import("", 0, scope.module.path)
        if isinstance(node, ast.ImportFrom):
            base = Import(node.module or "", node.level, scope.module.path)
        loaded: dict[Import, None] = {}
        for alias in node.names:
            name = base.child(alias.name)
            if not name.level and name.package in self._packages:
                self._library_names.add(alias.asname or alias.name.partition(".")[0])
            if not name.level and name.package in sys.stdlib_module_names:
                continue
            loaded.update(dict.fromkeys(name.with_packages()))
            if alias.asname:
                renamed = Variable(alias.asname, scope)
                self._aliases.setdefault(alias.name, []).append(renamed)
                known = self._variables.get(alias.name, {})
                self._pending += [(renamed, reach) for reach in known.values()]
        if loaded:
            self._mark(statement, Reach.INPUTS)
        own = [name for name in loaded if name.level or name.package not in self._packages]
        return list(filter(None, map(self.code.module, own)))

    def _add_uses(self, module: Module) -> None:
        for name, uses in module.uses.items():
            self._uses.setdefault(name, []).extend(uses)
            for home, reach in self._variables.get(name, {}).items():
                for use in uses:
                    if self._may_mean(use, home):
                        self._mark(use, reach)

    def _library_uses(self, module: Module) -> Iterator[tuple[Expr, str]]:
        names = self._library_names.intersection(module.uses)
        if any(star.package in self._packages for star in module.star_imports):
            names = set(module.uses)
        for name in sorted(names):
            for use in module.uses[name]:
                while type(use.parent) is ast.Attribute:
                    use = use.part(use.parent)
                dotted = self.code.name_of(use)
                if dotted.partition(".")[0] in self._packages:
                    yield use, dotted

    def _add_change(self, container: Expr) -> None:
        """A change to an object, or to an outer variable, may outlast the function."""
        name, scope = root_name(container.node), container.scope
        if not isinstance(scope.node, Function | ast.Lambda):
            return
        home = _home(name, scope)
        if home and home is not scope and name not in self._library_names:
            self.changed_variables.setdefault(scope, set()).add(Variable(name, home))
            self._mark(container, Reach.INPUTS, is_direct=True)
        elif not _is_new_object(name, scope):
            self._mark(container, Reach.OBJECTS)

    def _may_mean(self, use: Expr, home: Scope) -> bool:
        """Whether a name or an attribute may be the variable of that name in some scope."""
        if type(use.node) is ast.Attribute and type(home.node) is ast.ClassDef:
            is_called = getattr(use.parent, "func", None) is use.node
            return is_called or use.node.attr not in self._data_attributes
        name = root_name(use.node)
        owner = use.scope.owner_of(name)
        if type(use.node) is ast.Name and owner is home:
            return True
        if home.parent:
            return False
        if owner is None:
            return bool(use.scope.module.star_imports)
        for bound in owner.bindings[name]:
            if isinstance(bound, Import) and bound.package not in self._packages:
                return bool(bound.level) or bound.package not in sys.stdlib_module_names
        return False

    def _mark(self, place: Expr, reach: Reach, *, is_direct: bool = False) -> None:
        """Note what one place reaches, and so its statement and its function."""
        if reach is Reach.NOTHING:
            return
        node, scope = place
        while not isinstance(node, ast.stmt):
            parent: Any = scope.module.parents[node]
            if type(parent) in _ANNOTATED and node is getattr(parent, _ANNOTATED[type(parent)]):
                return
            if type(parent) is ast.Lambda:
                self.definitions[parent] = max(reach, self.definitions.get(parent, reach))
            node = parent
        while type(scope.node) is ast.Lambda and scope.parent:
            scope = scope.parent
        statements = self.statements.setdefault(scope, {})
        statements[node] = max(reach, statements.get(node, reach))
        if is_direct:
            statements[node] = Reach.TOOL
        if node in scope.module.scopes:
            self._mark_definition(scope.module.scopes[node], reach)
            return
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            self._pending += [(target, reach) for target in _outer_targets(node, scope)]
        self._mark_definition(scope, reach)

    def _mark_definition(self, body: Scope, reach: Reach) -> None:
        node, outer = body.node, body.parent
        if outer is None or reach <= self.definitions.get(node, Reach.NOTHING):
            return
        self.definitions[node] = reach
        if type(outer.node) is ast.ClassDef and node.name in (*CONSTRUCTORS, "__call__"):
            self._mark_definition(outer, reach)
            return
        self._pending.append((Variable(node.name, outer), reach))
        if type(outer.node) is ast.ClassDef:
            # Its objects are worth making, since code may call the method later.
            self._mark_definition(outer, min(reach, Reach.INPUTS))
        else:
            self._mark(Expr(node, outer), reach)
            self._mark_definition(outer, reach)


def _unless_only_read(use: Expr, dotted: str, reach: Reach) -> Reach:
    """Reading `os.environ` reaches less than changing it."""
    if not dotted.startswith("os.environ"):
        return reach
    is_item = type(use.parent) is ast.Subscript and type(use.parent.ctx) is ast.Load
    if is_item or type(use.parent) is ast.Compare or getattr(use.node, "attr", "") == "get":
        return Reach.INPUTS
    return reach


def _home(name: str, scope: Scope) -> Scope | None:
    if name in scope.outer_names:
        return scope.module.scope
    return scope.owner_of(name)


def _data_attributes(module: Module) -> Iterator[str]:
    """The fields of classes, and the attributes that code assigns."""
    for node, _ in module.changes:
        if type(node) is ast.Attribute and type(node.ctx) is ast.Store:
            yield node.attr
    for definition in module.scopes:
        if isinstance(definition, ast.ClassDef):
            fields = [one for one in definition.body if isinstance(one, ast.AnnAssign)]
            yield from (root_name(field.target) for field in fields)


def _is_new_object(name: str, scope: Scope) -> bool:
    if name == "self":
        return getattr(scope.node, "name", "") in CONSTRUCTORS
    first, *others = scope.bindings.get(name, [None])
    values = [first, *filter(None, others)]
    return all(isinstance(one, Expr) and isinstance(one.node, _NEW_TABLES) for one in values)


def _outer_targets(assignment: Any, scope: Scope) -> Iterator[Variable]:
    """The variables that an assignment sets or changes, and that other functions can read."""
    for target in getattr(assignment, "targets", None) or [assignment.target]:
        for name in map(root_name, getattr(target, "elts", [target])):
            home = _home(name, scope)
            if home and not isinstance(home.node, Function):
                yield Variable(name, home)
