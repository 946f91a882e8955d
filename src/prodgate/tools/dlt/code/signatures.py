"""What a function's signature, or a configuration class, asks dlt to fill in."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import Codebase, Expr, Function, Import, Module, last_name, parameters
from prodgate.analysis.python.parsing import parse_python
from prodgate.model import Node
from prodgate.tools.dlt.code.usage import Parameter
from prodgate.tools.dlt.versions import NEWEST, DltRelease, Feature

_JSON_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "date": "date",
    "datetime": "date",
    "tsecretstrvalue": "string",
    "list": "array",
    "sequence": "array",
    "dict": "object",
    "mapping": "object",
    "any": "",
    "nonetype": "",
    "tsecretvalue": "",
}
# Credentials that fall back on the machine's identity.
_CLOUD_PREFIXES = ("Gcp", "Aws", "Azure", "AnyAzure", "FileSystem")
_FILLING_HOOKS = ("on_partial", "parse_native_representation")
_MOST_ANCESTORS = 20

_OAUTH2_FIELDS = (
    Parameter("client_id", kind="string", required=True),
    Parameter("client_secret", kind="string", required=True, secret=True),
    Parameter("refresh_token", kind="string", secret=True),
    Parameter("token", kind="string", secret=True),
    Parameter("scopes", kind="array"),
)
_FIELDS_OF_BASES = {
    "BaseConfiguration": (),
    "CredentialsConfiguration": (),
    "CustomDestinationClientConfiguration": (),
    "OAuth2Credentials": _OAUTH2_FIELDS,
}


class ConfigurationClass(NamedTuple):
    """A class whose fields dlt looks up one by one."""

    fields: list[Parameter]
    is_credentials: bool


class Signatures:
    """Reads signatures and configuration classes, each once."""

    def __init__(self, code: Codebase, release: DltRelease = NEWEST) -> None:
        self._code = code
        self._release = release
        # The configuration classes that fill in their own fields, or inherit unknown ones.
        self.unknown_classes: dict[Expr, None] = {}

    def of_function(self, function: Expr) -> list[Parameter]:
        def read() -> tuple[list[Parameter], dict[Expr, None]]:
            reader = Signatures(self._code, self._release)
            return list(reader._parameters(function)), reader.unknown_classes

        found, unknown_classes = self._code.cached((function, self._release), read)
        self.unknown_classes |= unknown_classes
        return found

    def of_class(self, definition: Expr) -> ConfigurationClass | None:
        """None if it is no configuration class, or if its fields are not known."""
        ancestors, outside_bases = self._ancestry(definition)
        is_configuration = any(base.startswith("dlt.") for base in outside_bases)
        if not is_configuration:
            return None
        names = [base.rpartition(".")[2] for base in outside_bases]
        if any(map(_fills_itself, ancestors)) or not _FIELDS_OF_BASES.keys() >= set(names):
            self.unknown_classes[definition] = None
            return None
        fields = {}
        for name in names:
            for field in _FIELDS_OF_BASES[name]:
                fields[field.name] = field._replace(origin=definition.origin(field.name))
        for ancestor in reversed(ancestors):
            fields |= {field.name: field for field in self._own_fields(ancestor)}
        return ConfigurationClass(list(fields.values()), any("Credentials" in one for one in names))

    def _parameters(self, function: Expr) -> Iterator[Parameter]:
        for argument, default in parameters(function.node.args):
            hints = []
            if argument.annotation:
                hints = self._union_members(function.part(argument.annotation))
            parameter = self._parameter(argument.arg, function.part(argument), hints, default)
            reads_text = self._release.has(Feature.QUOTED_ANNOTATIONS)
            if not reads_text and _has_text_annotation(argument, function.scope.module):
                parameter = parameter._replace(injected=False)
            yield self._with_members(parameter, hints)

    def _parameter(
        self, name: str, place: Expr, hints: list[Expr], default: ast.expr | None
    ) -> Parameter:
        origin, marker = place.origin(name), _marker_of(default)
        types = [last_name(hint.node) for hint in hints]
        literal = None
        if default:
            literal = self._scalar(place.part(default))
        is_secret = marker == "secrets" or any(map(_is_secret_type, types))
        choices = _choices(hints)
        kind = _kind(types or [type(literal).__name__])
        if choices:
            kind = "string"
        shown_default = None
        if isinstance(literal, str | int | float) and not is_secret:
            shown_default = Node(literal, origin)
        return Parameter(
            name,
            origin._replace(end=origin.start + len(name)),
            kind,
            injected=default is not None,
            required=bool(marker) and not _is_optional(hints),
            secret=is_secret,
            default=shown_default,
            choices=choices,
            marked=bool(marker),
        )

    def _with_members(self, parameter: Parameter, hints: list[Expr]) -> Parameter:
        types = [hint for hint in hints if last_name(hint.node) != "None"]
        if len(types) != 1 or not parameter.injected:
            return parameter
        meaning = self._code.follow(types[0])
        if isinstance(meaning, Import) and meaning.dotted.endswith(".OAuth2Credentials"):
            members = [field._replace(origin=parameter.origin) for field in _OAUTH2_FIELDS]
            return parameter._replace(members=members)
        if isinstance(meaning, Import) and meaning.dotted.startswith("dlt.destinations."):
            kind = last_name(types[0].node).lower().removesuffix("credentials")
            is_known = kind in self._release.destinations()
            if is_known and self._release.required_fields(kind).string == "url":
                return parameter._replace(kind="url", login_of=kind)
        if isinstance(meaning, Expr) and isinstance(meaning.node, ast.ClassDef):
            known = self.of_class(meaning)
            if known:
                return parameter._replace(members=known.fields, secret=known.is_credentials)
        return parameter

    def _ancestry(self, definition: Expr) -> tuple[list[Expr], list[str]]:
        """A class with its ancestors in the project, and the dotted names of its other bases."""
        ancestors, outside_bases = [definition], []
        for ancestor in ancestors:
            for node in ancestor.node.bases:
                base = self._code.follow(ancestor.part(node))
                if not (isinstance(base, Expr) and isinstance(base.node, ast.ClassDef)):
                    outside_bases.append(self._code.name_of(ancestor.part(node)))
                elif base not in ancestors and len(ancestors) < _MOST_ANCESTORS:
                    ancestors.append(base)
        return ancestors, outside_bases

    def _own_fields(self, definition: Expr) -> Iterator[Parameter]:
        for item in definition.node.body:
            if not isinstance(item, ast.AnnAssign):
                continue
            name = last_name(item.target)
            if name.startswith("__") or last_name(item.annotation) in ("ClassVar", "Final"):
                continue
            hints = self._union_members(definition.part(item.annotation))
            field = self._parameter(name, definition.part(item.target), hints, item.value)
            is_blank = not item.value or last_name(item.value) == "None" or _marker_of(item.value)
            yield field._replace(injected=True, required=bool(is_blank) and not _is_optional(hints))

    def _union_members(self, annotation: Expr) -> list[Expr]:
        """The members of a union, however it is spelt. Each alias is opened once."""
        members = []
        pending, seen = [annotation], set()
        while pending:
            hint = pending.pop()
            alias = self._code.follow(hint)
            if isinstance(alias, Expr) and not isinstance(alias.node, ast.ClassDef):
                hint = alias
            if hint.node in seen:
                continue
            seen.add(hint.node)
            parts = _union_parts(hint.node)
            pending += map(hint.part, reversed(parts))
            if not parts:
                members.append(hint)
        return members

    def _scalar(self, default: Expr) -> object:
        meaning = self._code.follow(default)
        if not isinstance(meaning, Expr):
            return None
        match meaning.node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(int() | float() as number)):
                return -number
        return None


def _marker_of(default: ast.expr | None) -> str:
    """`secrets` for `dlt.secrets.value`, and `config` for `dlt.config.value`."""
    match default:
        case ast.Attribute(value=owner, attr="value") if last_name(owner) in ("secrets", "config"):
            return last_name(owner)
    return ""


def _has_text_annotation(argument: ast.arg, module: Module) -> bool:
    if argument.annotation is None:
        return False
    is_quoted = isinstance(getattr(argument.annotation, "value", None), str)
    return is_quoted or any(name.dotted == "__future__.annotations" for name in module.imports)


def _is_optional(hints: list[Expr]) -> bool:
    types = [last_name(hint.node) for hint in hints]
    return any(one == "None" or one.startswith(_CLOUD_PREFIXES) for one in types)


def _is_secret_type(name: str) -> bool:
    return name.startswith("TSecret") or name.endswith("Credentials")


def _fills_itself(definition: Expr) -> bool:
    methods = [item.name for item in definition.node.body if isinstance(item, Function)]
    return any(hook in methods for hook in _FILLING_HOOKS)


def _union_parts(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return _quoted_annotation(node.value)
    if not isinstance(node, ast.Subscript):
        return []
    inner = _type_arguments(node)
    parts = {"Optional": [*inner, ast.Constant(None)], "Union": inner, "Annotated": inner[:1]}
    return parts.get(last_name(node), [])


def _quoted_annotation(text: str) -> list[ast.expr]:
    try:
        statements = parse_python(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [statement.value for statement in statements if isinstance(statement, ast.Expr)]


def _type_arguments(node: ast.Subscript) -> list[ast.expr]:
    if isinstance(node.slice, ast.Tuple):
        return node.slice.elts
    return [node.slice]


def _kind(types: list[str]) -> str:
    if "ConnectionStringCredentials" in types:
        return "url"
    kinds = {_JSON_TYPES.get(name.lower(), "class") for name in types if name != "None"}
    if "class" in kinds:
        return "class"
    if len(kinds) == 1:
        return kinds.pop()
    return ""


def _choices(hints: list[Expr]) -> tuple[str, ...]:
    """The texts of a `Literal` type."""
    match [hint.node for hint in hints if last_name(hint.node) != "None"]:
        case [ast.Subscript() as literal] if last_name(literal) == "Literal":
            values = [getattr(item, "value", None) for item in _type_arguments(literal)]
            if all(isinstance(value, str) for value in values):
                return tuple(map(str, values))
    return ()
