"""One Python file: its scopes, what each name is bound to, and its calls, found in a single pass."""

import ast
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from prodgate.analysis.python.literals import literals
from prodgate.documents import CodeFormat, Document
from prodgate.documents.limits import Refused
from prodgate.model import KeyPath, Origin, Source

Function = ast.FunctionDef | ast.AsyncFunctionDef
_MUTATORS = frozenset({"update", "setdefault", "pop", "append", "extend"})
_NOT_CHILDREN = frozenset({"ctx", "op", "ops", "id", "attr", "arg", "name", "type_comment", "kind"})


class Import(NamedTuple):
    """A dotted name as `importer` sees it; `level` counts the dots of a relative import."""

    dotted: str
    level: int
    importer: str


class Expr(NamedTuple):
    """A piece of syntax, and the scope in which its names are looked up."""

    node: Any
    scope: "Scope"

    def part(self, node: ast.AST) -> "Expr":
        return Expr(node, self.scope)

    @property
    def parent(self) -> Any:
        return self.scope.module.parents.get(self.node)

    @property
    def function(self) -> "Expr":
        """What a call calls."""
        return Expr(self.node.func, self.scope)

    def origin(self, *key: str | int) -> Origin:
        return self.scope.module.origin(self.node, key)


class Scope:
    """A module, class or function body. A binding of None is one that cannot be followed."""

    def __init__(self, module: "Module", node: Any, parent: "Scope | None") -> None:
        self.module, self.node, self.parent = module, node, parent
        self.bindings: dict[str, list[Expr | Import | None]] = {}

    def bind(self, name: str, value: Expr | Import | None) -> None:
        self.bindings.setdefault(name, []).append(value)

    def outward(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def owner_of(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and (
            name not in scope.bindings or (scope is not self and type(scope.node) is ast.ClassDef)
        ):
            scope = scope.parent
        return scope


class Module:
    def __init__(self, source: Source, tree: ast.Module) -> None:
        self.source, self.path = source, source.path
        self.scope = Scope(self, tree, None)
        self.scopes: dict[ast.AST, Scope] = {}
        self.parents: dict[ast.AST, ast.AST] = {}
        self.calls: list[Expr] = []
        self.subscripts: list[Expr] = []
        self.definitions: list[Expr] = []
        self.uses: dict[str, list[Expr]] = {}
        self.imports: set[str] = set()
        self.defined_names: set[str] = set()
        self.star_imports: list[Import] = []
        self.constants: list[ast.expr] = []
        self._dict_keys: dict[ast.Dict, dict[ast.AST, ast.expr | None]] = {}
        self._changed: list[Expr] = []
        self._index(tree)
        for container in self._changed:
            _forget(container)

    def keys_by_value(self, table: ast.Dict) -> dict[ast.AST, ast.expr | None]:
        if table not in self._dict_keys:
            self._dict_keys[table] = dict(zip(table.values, table.keys, strict=True))
        return self._dict_keys[table]

    def origin(self, node: Any, key: KeyPath) -> Origin:
        start = self._offset(node.lineno, node.col_offset)
        return Origin(self.source, key, start, self._offset(node.end_lineno, node.end_col_offset))

    def _offset(self, line: int, column: int) -> int:
        start, text = self.source.line_starts[line - 1], self.source.text
        if text.isascii():
            return start + column
        return start + len(text[start : start + column].encode()[:column].decode(errors="ignore"))

    def _index(self, tree: ast.Module) -> None:
        pending: list[tuple[Any, Scope]] = [(tree, self.scope)]
        parents = self.parents
        while pending:
            node, scope = pending.pop()
            visit = _VISITORS.get(type(node))
            inner = (visit and visit(self, node, scope)) or scope
            for field in reversed(node._fields):
                if field in _NOT_CHILDREN:
                    continue
                value = getattr(node, field)
                for child in reversed(value) if type(value) is list else (value,):
                    if isinstance(child, ast.AST):
                        parents[child] = node
                        pending.append((child, inner if field == "body" else scope))

    def _name(self, node: ast.Name, scope: Scope) -> None:
        if type(node.ctx) is ast.Load:
            self.uses.setdefault(node.id, []).append(Expr(node, scope))
            return
        parent = self.parents[node]
        if not isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            scope.bind(node.id, None)
        elif parent.value is not None:
            scope.bind(node.id, Expr(parent.value, scope))

    def _attribute(self, node: ast.Attribute, scope: Scope) -> None:
        self.uses.setdefault(node.attr, []).append(Expr(node, scope))
        if node.attr in _MUTATORS:
            self._changed.append(Expr(node.value, scope))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> None:
        self.subscripts.append(Expr(node, scope))
        if type(node.ctx) is not ast.Load:
            self._changed.append(Expr(node.value, scope))

    def _call(self, node: ast.Call, scope: Scope) -> None:
        self.calls.append(Expr(node, scope))

    def _constant(self, node: ast.Constant | ast.JoinedStr, scope: Scope) -> None:
        self.constants.append(node)

    def _definition(self, node: Function | ast.ClassDef | ast.Lambda, scope: Scope) -> Scope:
        inner = self.scopes[node] = Scope(self, node, scope)
        if not isinstance(node, ast.Lambda):
            scope.bind(node.name, Expr(node, scope))
            self.definitions.append(Expr(node, scope))
            self.defined_names.add(node.name)
        return inner

    def _parameter(self, node: ast.arg, scope: Scope) -> None:
        self.scopes[self.parents[self.parents[node]]].bind(node.arg, None)

    def _global(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        for outer in scope.outward():
            for name in node.names:
                outer.bind(name, None)

    def _import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            package = alias.name.partition(".")[0]
            self.imports.add(package)
            scope.bind(
                alias.asname or package,
                Import(alias.name if alias.asname else package, 0, self.path),
            )

    def _import_from(self, node: ast.ImportFrom, scope: Scope) -> None:
        prefix = f"{node.module}." if node.module else ""
        self.imports.add(prefix.partition(".")[0])
        for alias in node.names:
            if alias.name == "*":
                self.star_imports.append(Import(prefix, node.level, self.path))
            else:
                scope.bind(
                    alias.asname or alias.name, Import(prefix + alias.name, node.level, self.path)
                )


def _forget(container: Expr) -> None:
    """A table that is changed after it was assigned no longer has the value that was written."""
    name = getattr(container.node, "id", "")
    if (owner := container.scope.owner_of(name)) and isinstance(owner.bindings[name][0], Expr):
        owner.bind(name, None)


_VISITORS: dict[type, Any] = {
    ast.Name: Module._name,
    ast.Attribute: Module._attribute,
    ast.Subscript: Module._subscript,
    ast.Call: Module._call,
    ast.Constant: Module._constant,
    ast.JoinedStr: Module._constant,
    ast.FunctionDef: Module._definition,
    ast.AsyncFunctionDef: Module._definition,
    ast.ClassDef: Module._definition,
    ast.Lambda: Module._definition,
    ast.arg: Module._parameter,
    ast.Global: Module._global,
    ast.Nonlocal: Module._global,
    ast.Import: Module._import,
    ast.ImportFrom: Module._import_from,
}


def read_python(document: Document) -> None:
    source = document.source
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = min(getattr(error, "lineno", None) or 1, len(source.line_starts) - 1)
        fix = "correct it, or run prodgate on the Python version that the project uses"
        raise Refused("this Python cannot parse it", fix, source.line_starts[line - 1]) from None
    module = document.syntax = Module(source, tree)
    document.scalars = list(literals(module))


PYTHON = CodeFormat(read_python)


def module_of(document: Document) -> Module | None:
    """The module of a document that was read as Python. None if it did not parse."""
    if isinstance(document.syntax, Module):
        return document.syntax
    return None
