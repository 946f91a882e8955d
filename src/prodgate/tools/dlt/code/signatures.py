"""What a decorated function's signature asks dlt to inject."""

import ast
import warnings
from collections.abc import Iterator

from prodgate.analysis.python import Codebase, Expr, Function, Import, parameters
from prodgate.model import Node
from prodgate.tools.dlt.code.usage import Parameter as Parameter

_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "tsecretstrvalue": "string",
    "list": "array",
    "sequence": "array",
    "dict": "object",
    "mapping": "object",
    "any": "",
    "tsecretvalue": "",
}
# Credentials that fall back on the machine's identity.
_AMBIENT = ("Gcp", "Aws", "Azure", "AnyAzure", "FileSystem")
_SPEC_BASES = ("BaseConfiguration", "CredentialsConfiguration")
_SPEC_HOOKS = ("on_partial", "parse_native_representation")


_OAUTH2_FIELDS = (
    Parameter("client_id", kind="string", required=True),
    Parameter("client_secret", kind="string", required=True, secret=True),
    Parameter("refresh_token", kind="string", secret=True),
    Parameter("token", kind="string", secret=True),
    Parameter("scopes", kind="array"),
)


def marker_of(default: ast.expr | None) -> str:
    """`secrets` for `dlt.secrets.value`, `config` for `dlt.config.value`."""
    match default:
        case ast.Attribute(attr="value", value=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name if name in ("secrets", "config") else ""
    return ""


def signature(function: Expr, code: Codebase) -> list[Parameter]:
    found = []
    for arg, default in parameters(function.node.args):
        hints = list(_alternatives(function.part(arg.annotation), code)) if arg.annotation else []
        parameter = _parameter(arg.arg, function.part(arg), hints, default, code)
        types = [hint for hint in hints if _name(hint.node) != "None"]
        found.append(
            _with_members(parameter, code.follow(types[0]), code) if len(types) == 1 else parameter
        )
    return found


def _parameter(
    name: str, place: Expr, hints: list[Expr], default: ast.expr | None, code: Codebase
) -> Parameter:
    origin, marker = place.origin(name), marker_of(default)
    names = [_name(hint.node) for hint in hints]
    literal = _literal(place.part(default), code) if default else None
    secret = marker == "secrets" or any(
        word.startswith("TSecret") or word.endswith("Credentials") for word in names
    )
    optional = any(word == "None" or word.startswith(_AMBIENT) for word in names)
    choices = _choices(hints)
    return Parameter(
        name,
        origin._replace(end=origin.start + len(name)),
        kind="string"
        if choices
        else _kind(names or [type(literal).__name__.replace("NoneType", "Any")]),
        injected=default is not None,
        required=bool(marker) and not optional,
        secret=secret,
        default=Node(literal, origin)
        if isinstance(literal, str | int | float) and not secret
        else None,
        choices=choices,
    )


def _with_members(parameter: Parameter, spec: object, code: Codebase) -> Parameter:
    """Read the fields of a configuration class, unless it inherits some or fills them itself."""
    if (
        isinstance(spec, Import)
        and spec.dotted.startswith("dlt.")
        and spec.dotted.endswith(".OAuth2Credentials")
    ):
        return parameter._replace(
            members=[field._replace(origin=parameter.origin) for field in _OAUTH2_FIELDS]
        )
    if not (isinstance(spec, Expr) and isinstance(spec.node, ast.ClassDef)):
        return parameter
    bases = [_name(base) for base in spec.node.bases]
    has_hook = any(
        isinstance(item, Function) and item.name in _SPEC_HOOKS for item in spec.node.body
    )
    if has_hook or len(bases) != 1 or bases[0] not in _SPEC_BASES:
        return parameter
    return parameter._replace(
        members=list(_members(spec, code)), secret=bases[0] == "CredentialsConfiguration"
    )


def _members(spec: Expr, code: Codebase) -> Iterator[Parameter]:
    for item in spec.node.body:
        if isinstance(item, ast.AnnAssign) and _name(item.annotation) not in ("ClassVar", "Final"):
            hints = list(_alternatives(spec.part(item.annotation), code))
            member = _parameter(_name(item.target), spec.part(item.target), hints, item.value, code)
            is_blank = (
                item.value is None or _name(item.value) == "None" or bool(marker_of(item.value))
            )
            yield member._replace(
                injected=True, required=is_blank and all(_name(h.node) != "None" for h in hints)
            )


def _alternatives(annotation: Expr, code: Codebase) -> Iterator[Expr]:
    """The members of a union, however it is spelt. Each alias is opened once."""
    pending, seen = [annotation], set()
    while pending:
        hint = pending.pop()
        alias = code.follow(hint)
        hint = (
            alias if isinstance(alias, Expr) and not isinstance(alias.node, ast.ClassDef) else hint
        )
        if hint.node not in seen:
            seen.add(hint.node)
            parts = _parts(hint.node)
            pending += map(hint.part, reversed(parts))
            yield from () if parts else (hint,)


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp():
            return [node.left, node.right]
        case ast.Constant(str(text)):
            return _quoted(text)
        case ast.Subscript() if _name(node) in ("Optional", "Union", "Annotated"):
            inner = _subscripts(node)
            return {
                "Optional": [*inner, ast.Constant(None)],
                "Union": inner,
                "Annotated": inner[:1],
            }[_name(node)]
    return []


def _quoted(annotation: str) -> list[ast.expr]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.parse(annotation, mode="eval").body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _subscripts(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def _name(node: ast.expr) -> str:
    """A type's own name, without its module or its arguments."""
    match node.value if isinstance(node, ast.Subscript) else node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Constant(None):
            return "None"
    return ""


def _kind(names: list[str]) -> str:
    kinds = {_TYPES.get(name.lower(), "class") for name in names if name != "None"}
    if "ConnectionStringCredentials" in names:
        return "url"
    return "class" if "class" in kinds else kinds.pop() if len(kinds) == 1 else ""


def _choices(hints: list[Expr]) -> tuple[str, ...]:
    match [hint.node for hint in hints if _name(hint.node) != "None"]:
        case [ast.Subscript() as literal] if _name(literal) == "Literal":
            values = [getattr(item, "value", None) for item in _subscripts(literal)]
            return (
                tuple(map(str, values)) if all(isinstance(value, str) for value in values) else ()
            )
    return ()


def _literal(default: Expr, code: Codebase) -> object:
    """A default that is a plain scalar."""
    target = code.follow(default)
    match target.node if isinstance(target, Expr) else None:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(int() | float() as number)):
            return -number
    return None
