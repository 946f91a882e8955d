"""The literals of a module, each under the name that it is given to, as if it were a setting."""

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from prodgate.documents.document import DOCSTRING
from prodgate.model import KeyPath, Node

if TYPE_CHECKING:
    from prodgate.analysis.python.module import Module

_LOOKUPS = frozenset({"get", "getenv", "setdefault", "putenv"})
_WRAPPERS = frozenset(
    {"SecretStr", "TSecretValue", "TSecretStrValue", "str", "quote", "quote_plus"}
)
_PASSWORD_POSITIONS = {
    "HTTPBasicAuth": 1,
    "HttpBasicAuth": 1,
    "BasicAuth": 1,
    "login": 1,
    "BearerTokenAuth": 0,
}


def literals(module: "Module") -> Iterator[Node]:
    for node in module.constants:
        parent = module.parents[node]
        if isinstance(parent, ast.JoinedStr | ast.FormattedValue):
            continue
        value = _value(node)
        if isinstance(value, str) or (type(value) is int and value > 999):
            yield Node(value, module.origin(node, _key(node, module)))


def _value(node: Any) -> object:
    if isinstance(node, ast.JoinedStr):
        return "".join(
            str(part.value) if isinstance(part, ast.Constant) else "{value}" for part in node.values
        )
    return node.value.decode(errors="replace") if isinstance(node.value, bytes) else node.value


def _key(node: ast.AST, module: "Module") -> KeyPath:
    parent = module.parents[node]
    match parent:
        case ast.Expr():
            return DOCSTRING
        case ast.keyword(arg=str(name)):
            return (name,)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if (
            parent.value is node
        ):
            return _target(target)
        case ast.Dict():
            return _dict_key(node, parent, module)
        case ast.arguments():
            return _parameter(node, parent)
        case ast.BoolOp():
            return _key(parent, module)
        case ast.Call():
            return _argument(node, parent, module)
        case ast.Tuple(elts=[_, second]) if second is node and _key(parent, module)[-1:] == (
            "auth",
        ):
            return ("password",)
    return ()


def _target(target: ast.expr) -> KeyPath:
    match target:
        case (
            ast.Name(id=name)
            | ast.Attribute(attr=name)
            | ast.Subscript(slice=ast.Constant(str(name)))
        ):
            return tuple(name.split("."))
    return ()


def _dict_key(node: ast.AST, table: ast.Dict, module: "Module") -> KeyPath:
    key = module.keys_by_value(table).get(node)
    if not (isinstance(key, ast.Constant) and isinstance(key.value, str)):
        return ()
    return (*_key(table, module)[-1:], key.value)


def _parameter(default: ast.AST, signature: ast.arguments) -> KeyPath:
    return next(((arg.arg,) for arg, value in parameters(signature) if value is default), ())


def parameters(signature: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter with its default."""
    positional = [*signature.posonlyargs, *signature.args]
    defaults = [None] * (len(positional) - len(signature.defaults)) + signature.defaults
    return list(
        zip([*positional, *signature.kwonlyargs], [*defaults, *signature.kw_defaults], strict=True)
    )


def _argument(node: ast.AST, call: ast.Call, module: "Module") -> KeyPath:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    if name in _WRAPPERS:
        return _key(call, module)
    if name in _PASSWORD_POSITIONS and node in call.args[_PASSWORD_POSITIONS[name] :][:1]:
        return ("password",)
    match call.args:
        case [ast.Constant(str(variable)), default] if default is node and name in _LOOKUPS:
            return (variable,)
    return ()
