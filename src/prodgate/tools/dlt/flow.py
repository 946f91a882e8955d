"""Which code runs, as far as that can be told from its shape."""

import ast
from collections.abc import Collection, Container, Iterator, Sequence
from functools import cached_property

from prodgate.documents.python import Codebase, Expr, Function, Import, Module, Scope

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


def is_certain(expr: Expr) -> bool:
    """Whether it is evaluated whenever its function runs, with nothing to catch its failure."""
    is_tried = any(isinstance(parent, ast.Try) and parent.handlers for parent, _ in enclosing(expr))
    return not (is_tried or is_conditional(expr))


def alternatives_among(calls: Sequence[Expr]) -> set[Expr]:
    """The calls that lie in different branches of one `if` or `match`."""
    branches: dict[ast.AST, dict[Expr, object]] = {}
    for call in calls:
        for parent, child in enclosing(call):
            if isinstance(parent, ast.If | ast.IfExp | ast.Match):
                branch = child in parent.body if isinstance(parent, ast.If) else child
                branches.setdefault(parent, {})[call] = branch
    return {call for taken in branches.values() if len(set(taken.values())) > 1 for call in taken}


def decorator_of(definition: Expr, code: Codebase, names: Collection[str]) -> tuple[str, Expr] | None:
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
        self._calls: dict[str, list[Expr]] = {}
        self._subscripts: dict[str, list[Expr]] = {}
        for module in modules:
            self._index(module)

    def _index(self, module: Module) -> None:
        for call in module.calls:
            self._calls.setdefault(self.code.callee(call), []).append(call)
        for expr in module.subscripts:
            self._subscripts.setdefault(self.code.name_of(expr.part(expr.node.value)), []).append(expr)
        for name, uses in module.uses.items():
            self._uses.setdefault(name, []).extend(uses)
        for alias, (first, *_) in module.scope.bindings.items():
            if isinstance(first, Import) and (name := first.dotted.rpartition(".")[2]) != alias:
                self._uses.setdefault(name, []).extend(module.uses.get(alias, ()))

    def calls_to(self, dotted: str, running: bool = True) -> list[Expr]:
        return [call for call in self._calls.get(dotted, ()) if not running or self.runs(call.scope)]

    def subscripts_of(self, dotted: str) -> Sequence[Expr]:
        return self._subscripts.get(dotted, ())

    def imports(self, package: str) -> bool:
        return any(package in module.imports for module in self.modules)

    @cached_property
    def texts(self) -> set[str]:
        """The strings of the code, apart from its docstrings."""
        constants = (Expr(node, module.scope) for module in self.modules for node in module.constants)
        values = (getattr(one.node, "value", None) for one in constants if not isinstance(one.parent, ast.Expr))
        return {value for value in values if isinstance(value, str)}

    def callers(self, scope: Scope, among: Container[ast.AST]) -> list[ast.AST | None]:
        """The nearest of some functions on each way of reaching a scope; None for a way that passes none of them."""
        found: dict[ast.AST | None, None] = {}
        pending, seen = [scope], {scope}
        while pending:
            current = pending.pop()
            node, outer = current.node, []
            if node not in among and current.parent:
                uses = self.uses_of(node.name, node) if isinstance(node, Function) else []
                outer = [use.scope for use in uses if self.runs(use.scope)] or [current.parent]
            if not outer:
                found[node if node in among else None] = None
            pending += (other for other in dict.fromkeys(outer) if other not in seen)
            seen.update(outer)
        return list(found)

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
                named = (use for use in value.scope.module.uses.get(name, ()) if isinstance(use.node, ast.Name))
                local = (use for use in named if use.scope.owner_of(name) is value.scope)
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
        """Whether something out of sight, such as a scheduler, may call the function.

        A plain function counts if its module is no script, and nothing else in the project refers to it.
        """
        outer = scope.parent or scope
        if decorator_of(Expr(scope.node, outer), self.code, INJECTORS):
            return False
        if scope.node.decorator_list or isinstance(outer.node, ast.ClassDef):
            return True
        if outer.parent or any(map(is_main_guard, outer.node.body)):
            return False
        return all(scope in use.scope.outward() for use in self.uses_of(scope.node.name, scope.node))
