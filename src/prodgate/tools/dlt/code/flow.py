"""An index of a project's Python: what refers to what, and so which functions may run."""

import ast
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cached_property

from prodgate.analysis.python import Codebase, Expr, Function, Import, Module, Scope
from prodgate.tools.dlt.code.branches import is_main_guard

INJECTORS = {"dlt.source": "source", "dlt.resource": "resource", "dlt.transformer": "resource"}


def decorator_of(
    definition: Expr, code: Codebase, names: Collection[str]
) -> tuple[str, Expr] | None:
    for node in definition.node.decorator_list:
        decorator = definition.part(node)
        name = code.callee(decorator) if isinstance(node, ast.Call) else code.name_of(decorator)
        if name in names:
            return name, decorator
    return None


class Flow:
    """`commands` are the functions that the project installs as console scripts."""

    def __init__(
        self, modules: Sequence[Module], code: Codebase, commands: Collection[str]
    ) -> None:
        self.modules, self.code, self.commands = modules, code, commands
        self._runs: dict[Scope, bool] = {}
        self._uses: dict[str, list[Expr]] = {}
        self._calls: dict[str, list[Expr]] = {}
        self._subscripts: dict[str, list[Expr]] = {}
        for module in modules:
            self._index(module)

    def _index(self, module: Module) -> None:
        for call in module.calls:
            self._calls.setdefault(self.code.callee(call), []).append(call)
        for expr in module.subscripts:
            self._subscripts.setdefault(self.code.name_of(expr.part(expr.node.value)), []).append(
                expr
            )
        for name, uses in module.uses.items():
            self._uses.setdefault(name, []).extend(uses)
        for alias, (first, *_) in module.scope.bindings.items():
            if isinstance(first, Import) and (name := first.dotted.rpartition(".")[2]) != alias:
                self._uses.setdefault(name, []).extend(module.uses.get(alias, ()))

    def functions(self) -> list[Expr]:
        """Those that the project defines, and those that it calls from elsewhere in the repository."""
        own = (definition for module in self.modules for definition in module.definitions)
        called = (call.function for call in self._calls.get("", ()))
        return list(dict.fromkeys(filter(None, map(self.code.function_behind, [*own, *called]))))

    def calls_to(self, dotted: str, running: bool = True) -> list[Expr]:
        return [
            call for call in self._calls.get(dotted, ()) if not running or self.runs(call.scope)
        ]

    def subscripts_of(self, dotted: str) -> Sequence[Expr]:
        return self._subscripts.get(dotted, ())

    def imports(self, package: str) -> bool:
        return any(package in module.imports for module in self.modules)

    @cached_property
    def texts(self) -> set[str]:
        """The strings of the code, apart from its docstrings."""
        constants = (
            Expr(node, module.scope) for module in self.modules for node in module.constants
        )
        values = (
            getattr(one.node, "value", None)
            for one in constants
            if not isinstance(one.parent, ast.Expr)
        )
        return {value for value in values if isinstance(value, str)}

    def uses_of(self, name: str, node: ast.AST) -> list[Expr]:
        """Where a name stands for this definition or expression."""
        targets = ((use, self.code.follow(use)) for use in self._uses.get(name, ()))
        return [use for use, target in targets if isinstance(target, Expr) and target.node is node]

    def library_uses(self, dotted: str) -> list[Expr]:
        return [
            use
            for use in self._uses.get(dotted.rpartition(".")[2], ())
            if self.code.name_of(use) == dotted
        ]

    def variable_uses(self, value: Expr) -> list[Expr] | None:
        """The uses of the variable that a value is assigned to; None if it goes anywhere else."""
        match value.parent:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                named = (
                    use
                    for use in value.scope.module.uses.get(name, ())
                    if isinstance(use.node, ast.Name)
                )
                local = (use for use in named if use.scope.owner_of(name) is value.scope)
                return list(dict.fromkeys([*local, *self.uses_of(name, value.node)]))
        return None

    def runs(self, scope: Scope) -> bool:
        if scope not in self._runs:
            self._runs[scope] = any(one.parent is None for one in _reached(scope, self._leading_to))
        return self._runs[scope]

    def callers(self, scope: Scope, among: Container[ast.AST]) -> list[ast.AST | None]:
        """The nearest of some functions on each way of reaching a scope; None for a way that passes none of them."""
        scopes = _reached(
            scope, lambda one: () if one.node in among else filter(self.runs, self._leading_to(one))
        )
        return [
            one.node if one.parent else None
            for one in scopes
            if one.node in among or one.parent is None
        ]

    def _leading_to(self, scope: Scope) -> list[Scope]:
        """The scopes that set this one going. A module's top level always runs."""
        if scope.parent is None:
            return []
        if not isinstance(scope.node, Function) or self._is_entry(scope, scope.parent):
            return [scope.parent]
        referring = [use.scope for use in self._uses.get(scope.node.name, ())]
        return [
            other
            for other in referring
            if scope.parent.parent is None or scope.parent in other.outward()
        ]

    def _is_entry(self, scope: Scope, outer: Scope) -> bool:
        """Whether something out of sight, such as a scheduler, may call the function.

        A plain function counts if nothing else in the project refers to it, and either its module is no script or
        something invokes it by name: a console script, a serverless platform or Python Fire.
        """
        if decorator_of(Expr(scope.node, outer), self.code, INJECTORS):
            return False
        if scope.node.decorator_list or isinstance(outer.node, ast.ClassDef):
            return True
        name = scope.node.name
        is_invoked = (
            name in self.commands or name.endswith("handler") or "fire" in scope.module.imports
        )
        if outer.parent or (any(map(is_main_guard, outer.node.body)) and not is_invoked):
            return False
        return all(
            scope in use.scope.outward() for use in self.uses_of(scope.node.name, scope.node)
        )


def _reached(start: Scope, onward: Callable[[Scope], Iterable[Scope]]) -> Iterator[Scope]:
    pending, seen = [start], {start}
    for scope in pending:
        yield scope
        new = [other for other in dict.fromkeys(onward(scope)) if other not in seen]
        seen.update(new)
        pending += new
