"""Injects the arguments of a source, resource or custom destination, as their signature asks."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.documents.python import Expr
from prodgate.documents.python.literals import parameters
from prodgate.model import Connection, Need, Node, Origin, State, Unseen
from prodgate.shapes import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.credentials import Credentials, resolve_credentials
from prodgate.tools.dlt.lookup import Keys, Search, variable_name
from prodgate.tools.dlt.resolver import Resolver, Want
from prodgate.tools.shared import options_of

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_CONTAINERS = {"list": "array", "sequence": "array", "dict": "object", "mapping": "object"}
_MACHINE_IDENTITY = ("Gcp", "Aws", "Azure", "AnyAzure", "FileSystem")


class Parameter(NamedTuple):
    """`kind` is a JSON type, `url` for a connection string, `class` for a class with fields of its own, or empty."""

    name: str
    origin: Origin
    kind: str = ""
    injected: bool = True
    required: bool = False
    secret: bool = False
    default: Node | None = None


class Injection(NamedTuple):
    """A call that dlt completes. If it is `open`, code out of sight may pass any argument."""

    owner: str
    path: Keys
    search: Search
    parameters: Sequence[Parameter]
    given: Mapping[str, Node] = {}
    open: bool = False


def marker_of(default: ast.expr | None) -> str:
    """`secrets` for `dlt.secrets.value`, `config` for `dlt.config.value`."""
    match default:
        case ast.Attribute(attr="value", value=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name if name in ("secrets", "config") else ""
    return ""


def signature(function: Expr) -> list[Parameter]:
    return [_parameter(function.part(arg), default) for arg, default in parameters(function.node.args)]


def _parameter(arg: Expr, default: ast.expr | None) -> Parameter:
    name, annotation = arg.node.arg, arg.node.annotation
    start = arg.origin(name)
    origin = start._replace(end=start.start + len(name))
    hint = re.findall(r"\w+", arg.scope.module.text_of(annotation)) if annotation else []
    marker = marker_of(default)
    literal = default.value if isinstance(default, ast.Constant) else None
    kind = _kind(hint) if hint else _TYPES.get(type(literal).__name__, "")
    secret = marker == "secrets" or any(word.startswith("TSecret") or word.endswith("Credentials") for word in hint)
    optional = "Optional" in hint or "None" in hint or any(word.startswith(_MACHINE_IDENTITY) for word in hint)
    has_default = isinstance(literal, str | int | float)
    default_node = Node(literal, Origin(key=(name,))) if has_default else None
    return Parameter(name, origin, kind, default is not None, bool(marker) and not optional, secret, default_node)


def _kind(hint: list[str]) -> str:
    names = [word for word in hint if word not in ("Optional", "None", "typing", "t", "Union")]
    if "ConnectionStringCredentials" in names:
        return "url"
    if names and names[0].lower() in _CONTAINERS and "Union" not in hint:
        return _CONTAINERS[names[0].lower()]
    if any(word.endswith(("Credentials", "Config", "Configuration", "Auth")) for word in names):
        return "class"
    return _TYPES.get(names[0], "") if len(names) == 1 else ""


def inject(resolver: Resolver, injection: Injection) -> None:
    injected = [parameter for parameter in injection.parameters if parameter.injected]
    resolver.lookup.asked.append((injection.search, [parameter.name for parameter in injected]))
    values = ((p.name, _value(resolver, injection, p) or p.default) for p in injected)
    resolver.receive_more(injection.path, {name: node for name, node in values if node}, injection.search.affects)


def _value(resolver: Resolver, injection: Injection, parameter: Parameter) -> Node | None:
    name, path = parameter.name, (*injection.path, parameter.name)
    search, given = injection.search._replace(affects=parameter.origin), injection.given.get(parameter.name)
    needed = parameter.required and not injection.open
    what = f"`{name}` of {injection.owner}"
    if given and given.value is None:
        fix = "pass a value, or leave the argument out so that dlt looks it up"
        resolver.facts += [Need(f"{what}, passed as None,", given.origin, (), State.MISSING, fix)] if needed else []
        return None
    if parameter.kind == "url":
        return _connection(resolver, injection, search, parameter, needed)
    rules: Schema = fields.of_type("" if parameter.kind == "class" else parameter.kind, parameter.secret)
    node = resolver.find(name, rules, search, given) or _by_fields(resolver, search, parameter)
    if node:
        resolver.use(path, node, parameter.secret, parameter.secret and parameter.required)
    if needed:
        found = [node] if node else []
        origin = _own_table(resolver, search) or parameter.origin
        resolver.wants.append(Want(what, origin, _preferred(search), [] if node else [name], found, parameter.secret))
    return node


def _connection(resolver: Resolver, injection: Injection, search: Search, parameter: Parameter, needed: bool) -> Node:
    path, given = (*injection.path, parameter.name), injection.given.get(parameter.name)
    rules, requires = fields.connection_string(), fields.CONNECTION_STRING
    node = resolve_credentials(
        resolver, Credentials(injection.owner, path, rules, requires, _preferred(search), given, needed)
    )
    resolver.facts.append(Connection(injection.owner, node.at("drivername"), options_of(node), writes=False))
    return node


def _preferred(search: Search) -> Search:
    return (
        search._replace(preferred=1) if search.sections[0][0] == "sources" and len(search.sections[0]) > 2 else search
    )


def _own_table(resolver: Resolver, search: Search) -> Origin | None:
    tables = (resolver.lookup.table(section) for section in search.sections if len(section) > 1)
    return next((table.origin for table in tables if table), None)


def _by_fields(resolver: Resolver, search: Search, parameter: Parameter) -> Node | None:
    """A class with fields of its own may get them from one variable each."""
    if parameter.kind == "class":
        prefixes = tuple(f"{variable_name(path)}__" for path in search.paths(parameter.name))
        if any(name.startswith(prefixes) for name in resolver.lookup.environment.variables):
            return Node(Unseen.COMPUTED, parameter.origin)
    return None
