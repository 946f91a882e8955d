"""One Python file: its scopes, what each name is bound to, and its calls."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from prodgate.model import KeyPath, Origin, Source

Function = ast.FunctionDef | ast.AsyncFunctionDef

_CHANGING_METHODS = frozenset(
    {"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"}
)
_LEAF_FIELDS = frozenset({"ctx", "op", "ops", "id", "attr", "arg", "name", "type_comment", "kind"})


class Import(NamedTuple):
    """A dotted name, as one file imports it."""

    dotted: str
    level: int  # the number of dots before a relative import
    importer: str

    @property
    def package(self) -> str:
        return self.dotted.partition(".")[0]

    def child(self, name: str) -> "Import":
        return Import(f"{self.dotted}.{name}".removeprefix("."), self.level, self.importer)

    def with_packages(self) -> list["Import"]:
        """The packages around the name from the outside in, and then the name."""
        parts = self.dotted.split(".")
        return [
            Import(".".join(parts[:end]), self.level, self.importer)
            for end in range(len(parts) + 1)
        ]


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
        """What a call calls. Any other expression gives itself."""
        return Expr(getattr(self.node, "func", self.node), self.scope)

    def origin(self, *key: str | int) -> Origin:
        return self.scope.module.origin(self.node, key)


class _Places(dict[ast.AST, Expr]):
    """Each piece of syntax with its scope. Making one anew for each visit is slow."""

    def __init__(self, scope: "Scope") -> None:
        self._scope = scope

    def __missing__(self, node: ast.AST) -> Expr:
        place = self[node] = Expr(node, self._scope)
        return place


class Scope:
    """The body of a module, class or function."""

    def __init__(self, module: "Module", node: Any, parent: "Scope | None") -> None:
        self.module = module
        self.node = node
        self.parent = parent
        self.places = _Places(self)
        # All that each name is bound to. None is a binding that cannot be followed.
        self.bindings: dict[str, list[Expr | Import | None]] = {}
        self.outer_names: list[str] = []  # those under `global` and `nonlocal`

    def bind(self, name: str, value: Expr | Import | None) -> None:
        self.bindings.setdefault(name, []).append(value)

    def outward(self) -> Iterator["Scope"]:
        """This scope, and each that encloses it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def owner_of(self, name: str) -> "Scope | None":
        """The scope whose variable a name is. A function does not see its class's variables."""
        if name in self.bindings:
            return self
        scope = self.parent
        while scope and (name not in scope.bindings or type(scope.node) is ast.ClassDef):
            scope = scope.parent
        return scope


class Module:
    """A parsed file, with an index that is built in one pass."""

    def __init__(self, source: Source, tree: ast.Module) -> None:
        self.source = source
        self.path = source.path
        self.scope = Scope(self, tree, None)
        self.scopes: dict[ast.AST, Scope] = {}  # by the definition whose body they are
        self.parents: dict[ast.AST, ast.AST] = {}
        self.calls: list[Expr] = []
        self.subscripts: list[Expr] = []
        self.definitions: list[Expr] = []
        self.uses: dict[str, list[Expr]] = {}  # by the name of a variable or attribute
        self.imports: list[Import] = []  # `from a import b` gives `a.b`
        self.star_imports: list[Import] = []
        self.import_statements: list[Expr] = []
        self.changes: list[Expr] = []  # the tables, objects and outer variables that code changes
        self.constants: list[ast.expr] = []
        self._is_ascii = source.text.isascii()
        self._dict_keys: dict[ast.Dict, dict[ast.AST, ast.expr | None]] = {}
        self._mentioned: dict[ast.AST, list[str]] = {}
        self._assigned: dict[ast.AST, set[str]] = {}
        self._index(tree)
        for container in self.changes:
            _forget_value(container)

    @cached_property
    def strings(self) -> set[str]:
        """The string constants, apart from docstrings."""
        found = set()
        for node in self.constants:
            value = getattr(node, "value", None)
            if isinstance(value, str) and not isinstance(self.parents[node], ast.Expr):
                found.add(value)
        return found

    def keys_by_value(self, table: ast.Dict) -> dict[ast.AST, ast.expr | None]:
        if table not in self._dict_keys:
            self._dict_keys[table] = dict(zip(table.values, table.keys, strict=True))
        return self._dict_keys[table]

    def assigned_in(self, statement: ast.AST) -> set[str]:
        """The variables that a statement assigns."""
        if statement not in self._assigned:
            names = self._assigned[statement] = set()
            for node in ast.walk(statement):
                if type(node) is ast.Name and type(node.ctx) is ast.Store:
                    names.add(node.id)
        return self._assigned[statement]

    def names_in(self, function: ast.AST) -> list[str]:
        """The variables that a function mentions."""
        if function not in self._mentioned:
            names = [node.id for node in ast.walk(function) if type(node) is ast.Name]
            self._mentioned[function] = list(dict.fromkeys(names))
        return self._mentioned[function]

    def origin(self, node: Any, key: KeyPath) -> Origin:
        start = self._offset(node.lineno, node.col_offset)
        return Origin(self.source, key, start, self._offset(node.end_lineno, node.end_col_offset))

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts a column in bytes."""
        start = self.source.line_starts[line - 1]
        if self._is_ascii:
            return start + column
        before = self.source.text[start : start + column].encode()[:column]
        return start + len(before.decode(errors="ignore"))

    def _index(self, tree: ast.Module) -> None:
        pending: list[tuple[Any, Scope]] = [(tree, self.scope)]
        parents = self.parents
        while pending:
            node, scope = pending.pop()
            body_scope = scope
            visit = _VISITORS.get(type(node))
            if visit:
                body_scope = visit(self, node, scope) or scope
            for field in _fields_with_children(node.__class__):
                child_scope = scope
                if field == "body":
                    child_scope = body_scope
                children = getattr(node, field, None)
                if type(children) is list:
                    for child in reversed(children):
                        if isinstance(child, ast.AST):
                            parents[child] = node
                            pending.append((child, child_scope))
                elif isinstance(children, ast.AST):
                    parents[children] = node
                    pending.append((children, child_scope))

    def _name(self, node: ast.Name, scope: Scope) -> None:
        if type(node.ctx) is ast.Load:
            self.uses.setdefault(node.id, []).append(Expr(node, scope))
            return
        if node.id in scope.outer_names:
            self.changes.append(Expr(node, scope))
        parent = self.parents[node]
        if not isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            scope.bind(node.id, None)
        elif parent.value is not None:
            scope.bind(node.id, Expr(parent.value, scope))

    def _attribute(self, node: ast.Attribute, scope: Scope) -> None:
        self.uses.setdefault(node.attr, []).append(Expr(node, scope))
        if node.attr in _CHANGING_METHODS:
            self.changes.append(Expr(node.value, scope))
        elif type(node.ctx) is not ast.Load:
            self.changes.append(Expr(node, scope))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> None:
        self.subscripts.append(Expr(node, scope))
        if type(node.ctx) is not ast.Load:
            self.changes.append(Expr(node.value, scope))

    def _call(self, node: ast.Call, scope: Scope) -> None:
        self.calls.append(Expr(node, scope))

    def _constant(self, node: ast.Constant | ast.JoinedStr, scope: Scope) -> None:
        self.constants.append(node)

    def _definition(self, node: Function | ast.ClassDef | ast.Lambda, scope: Scope) -> Scope:
        self.scopes[node] = Scope(self, node, scope)
        if not isinstance(node, ast.Lambda):
            scope.bind(node.name, Expr(node, scope))
            self.definitions.append(Expr(node, scope))
        return self.scopes[node]

    def _parameter(self, node: ast.arg, scope: Scope) -> None:
        definition = self.parents[self.parents[node]]
        self.scopes[definition].bind(node.arg, None)

    def _global(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        scope.outer_names += node.names
        for outer in scope.outward():
            for name in node.names:
                outer.bind(name, None)

    def _import(self, node: ast.Import, scope: Scope) -> None:
        self.import_statements.append(Expr(node, scope))
        for alias in node.names:
            name = Import(alias.name, 0, self.path)
            self.imports.append(name)
            if alias.asname:
                scope.bind(alias.asname, name)
            else:
                scope.bind(name.package, Import(name.package, 0, self.path))

    def _import_from(self, node: ast.ImportFrom, scope: Scope) -> None:
        self.import_statements.append(Expr(node, scope))
        module = Import(node.module or "", node.level, self.path)
        for alias in node.names:
            if alias.name == "*":
                self.imports.append(module)
                self.star_imports.append(module)
            else:
                self.imports.append(module.child(alias.name))
                scope.bind(alias.asname or alias.name, module.child(alias.name))


@cache
def _fields_with_children(kind: Any) -> list[str]:
    """The last comes first, so that a stack gives the children back in order."""
    if kind is ast.Constant:
        return []
    return [field for field in reversed(kind._fields) if field not in _LEAF_FIELDS]


def children(node: Any) -> list[ast.AST]:
    """Like `ast.iter_child_nodes`, but quicker and in no order."""
    found = []
    for field in _fields_with_children(node.__class__):
        value = getattr(node, field, None)
        if type(value) is list:
            found += [child for child in value if isinstance(child, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def _forget_value(container: Expr) -> None:
    """A table that is changed after it was assigned no longer has the value that was written."""
    name = getattr(container.node, "id", "")
    owner = container.scope.owner_of(name)
    if owner and isinstance(owner.bindings[name][0], Expr):
        owner.bind(name, None)


_VISITORS: dict[type, Callable[[Module, Any, Scope], Scope | None]] = {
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


def parameters(signature: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter with its default."""
    positional = [*signature.posonlyargs, *signature.args]
    no_defaults = [None] * (len(positional) - len(signature.defaults))
    defaults = [*no_defaults, *signature.defaults, *signature.kw_defaults]
    return list(zip([*positional, *signature.kwonlyargs], defaults, strict=True))


def words_in(node: ast.AST) -> set[str]:
    """The last name of each part of an expression, such as a type."""
    return {last_name(part) for part in ast.walk(node)}


def last_name(node: ast.AST | None) -> str:
    """The `b` of `b`, `a.b` or `a.b[c]`, and `None` for that constant. Otherwise empty."""
    if isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Constant) and node.value is None:
        return "None"
    return ""
