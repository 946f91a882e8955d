"""Which code runs, as far as that can be told from its shape."""

import ast
from collections.abc import Iterator, Sequence

from prodgate.documents.python import Codebase, Expr, Function, Module, Scope
from prodgate.documents.python.module import Import

INJECTORS = {"dlt.source": "source", "dlt.resource": "resource", "dlt.transformer": "resource"}


def enclosing(expr: Expr) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node around an expression, up to its function, with the child that leads down to it."""
    child, parents = expr.node, expr.scope.module.parents
    while (parent := parents.get(child)) and not isinstance(parent, Function):
        yield parent, child
        child = parent


def is_main_guard(node: ast.AST) -> bool:
    match node:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return True
    return False


def is_conditional(expr: Expr) -> bool:
    for parent, child in enclosing(expr):
        if isinstance(parent, ast.If | ast.IfExp) and child is not parent.test and not is_main_guard(parent):
            return True
        if isinstance(parent, ast.match_case | ast.ExceptHandler):
            return True
        if isinstance(parent, ast.BoolOp) and child is not parent.values[0]:
            return True
    return False


def may_fail(expr: Expr) -> bool:
    return any(isinstance(parent, ast.Try) and parent.handlers for parent, _ in enclosing(expr))


def decorator_of(definition: Expr, code: Codebase, names: Sequence[str]) -> tuple[str, Expr] | None:
    for node in definition.node.decorator_list:
        decorator = definition.part(node)
        name = code.callee(decorator) if isinstance(node, ast.Call) else code.name_of(decorator)
        if name in names:
            return name, decorator
    return None


class Flow:
    def __init__(self, modules: Sequence[Module], code: Codebase) -> None:
        self.modules, self.code = modules, code
        self._runs: dict[ast.AST, bool] = {}
        self._uses: dict[str, list[Expr]] = {}
        for module in modules:
            for name, uses in module.uses.items():
                self._uses.setdefault(name, []).extend(uses)
            for alias, (first, *_) in module.scope.bindings.items():
                if isinstance(first, Import) and (name := first.dotted.rpartition(".")[2]) != alias:
                    self._uses.setdefault(name, []).extend(module.uses.get(alias, ()))

    def uses_of(self, name: str, node: ast.AST) -> list[Expr]:
        """Where a name stands for this definition or expression."""
        targets = ((use, self.code.follow(use)) for use in self._uses.get(name, ()))
        return [use for use, target in targets if isinstance(target, Expr) and target.node is node]

    def library_uses(self, dotted: str) -> list[Expr]:
        return [use for use in self._uses.get(dotted.rpartition(".")[2], ()) if self.code.name_of(use) == dotted]

    def variable_uses(self, value: Expr) -> list[Expr] | None:
        """The uses of the variable that a value is assigned to; None if it goes anywhere else."""
        match value.parent:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                local = (
                    use for use in value.scope.module.uses.get(name, ()) if use.scope.owner_of(name) is value.scope
                )
                return list(dict.fromkeys([*local, *self.uses_of(name, value.node)]))
        return None

    def runs(self, scope: Scope) -> bool:
        functions = (outer for outer in scope.outward() if isinstance(outer.node, Function))
        return all(self._function_runs(function) for function in functions)

    def _function_runs(self, scope: Scope) -> bool:
        node = scope.node
        if node not in self._runs:
            self._runs[node] = False  # Ends recursion.
            self._runs[node] = self._is_entry(scope) or any(self.runs(u.scope) for u in self._uses.get(node.name, ()))
        return self._runs[node]

    def _is_entry(self, scope: Scope) -> bool:
        """Whether something out of sight, such as a scheduler, may call the function."""
        outer = scope.parent or scope
        if decorator_of(Expr(scope.node, outer), self.code, list(INJECTORS)):
            return False
        if scope.node.decorator_list or isinstance(outer.node, ast.ClassDef):
            return True
        return outer.parent is None and not any(map(is_main_guard, outer.node.body))
