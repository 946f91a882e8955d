"""pydantic's `BaseSettings`, whose fields are read from variables."""

import ast
import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from prodgate.analysis.python.interpreter.classes import Instance, LibraryBase, ProjectClass
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.tables import passed_entries
from prodgate.analysis.python.interpreter.values import (
    ABSENT,
    NONE,
    UNKNOWN,
    PythonCall,
    Sentinel,
    Value,
    derived,
    entries_of,
    function,
    items_of,
    new_dict,
    new_list,
    one_of,
)
from prodgate.analysis.python.libraries.dotenv import EnvFiles, path_named_by
from prodgate.analysis.python.libraries.environ import Environ, NeededVariable
from prodgate.analysis.python.module import Expr, last_name, words_in
from prodgate.model import Mismatch, Unseen, quoted

_TRUE_WORDS = ("1", "on", "t", "true", "y", "yes")
_FALSE_WORDS = ("0", "off", "f", "false", "n", "no")
# With any of these, a field may get its value from somewhere that prodgate does not see.
_OTHER_SOURCES = ("secrets_dir", "cli_parse_args", "alias_generator", Sentinel.OTHER_KEYS)
_OWN_SOURCES = ("settings_customise_sources", "customise_sources")


class _FieldOptions(NamedTuple):
    """The arguments of one call of `Field`."""

    default: Value
    aliases: list[Value]


class Pydantic:
    """The names of the `pydantic` and `pydantic_settings` packages."""

    def __init__(
        self, runtime: Runtime, environ: Environ, files: EnvFiles, names: Collection[str]
    ) -> None:
        self.runtime = runtime
        self.environ = environ
        self.files = files
        self.fields: dict[ast.AST, _FieldOptions] = {}
        self._names = names

    @cached_property
    def set_names(self) -> dict[str, str]:
        """The names of the variables that are set, by their upper-case form."""
        return {name.upper(): name for name in self._names}

    def find(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if name == "BaseSettings":
            return Value(_BaseSettings(self, is_first_version=dotted.startswith("pydantic.")))
        if name == "Field":
            return function(self._field)
        if name == "AliasChoices":
            return function(lambda call: new_list(call.positional))
        if name in ("SettingsConfigDict", "ConfigDict"):
            return function(lambda call: new_dict(passed_entries(call)))
        return None

    def _field(self, call: PythonCall) -> Value:
        default = call.argument(0, "default", ABSENT)
        if default.expr and getattr(default.expr.node, "value", None) is Ellipsis:
            default = ABSENT
        if "default_factory" in call.keywords:
            default = self.runtime.call_plain(call.keywords["default_factory"], call.expr)
        if call.open:
            default = UNKNOWN
        aliases: list[Value] = []
        for keyword in ("env", "validation_alias", "alias"):
            if keyword in call.keywords and not aliases:
                aliases = items_of(call.keywords[keyword])[0] or [call.keywords[keyword]]
        self.fields[call.expr.node] = _FieldOptions(default, aliases)
        return default.present()


class _BaseSettings(LibraryBase):
    def __init__(self, library: Pydantic, *, is_first_version: bool) -> None:
        self._library = library
        self._is_first_version = is_first_version

    def initialize(self, instance: Instance, call: PythonCall) -> None:
        settings = _Settings(self._library, instance.of_class, call)
        for name, statement in instance.of_class.fields().items():
            annotation = statement.node.annotation
            is_field = not name.startswith("_") and last_name(annotation) != "ClassVar"
            if name in instance.attributes or name == "model_config" or not is_field:
                continue
            options = self._options(instance.of_class, name, statement)
            instance.set_attribute(name, settings.value(name, statement, options, instance))

    def _options(self, settings: ProjectClass, name: str, statement: Expr) -> _FieldOptions:
        node = statement.node
        if node.value in self._library.fields:
            return self._library.fields[node.value]
        default = ABSENT
        if node.value:
            default = settings.member(name)
        words = words_in(node.annotation)
        if "Field" in words:
            return _FieldOptions(UNKNOWN, [UNKNOWN])
        if self._is_first_version and not words.isdisjoint(("Optional", "None")):
            default = default.otherwise(NONE)
        return _FieldOptions(default, [])


class _Settings:
    """The sources from which one settings object is filled in."""

    def __init__(self, library: Pydantic, of_class: ProjectClass, call: PythonCall) -> None:
        self._library = library
        self._class = of_class
        self._call = call
        self._config = _configuration(of_class, call)
        self._is_exact_case = self._config.get("case_sensitive", NONE).data is True
        self._has_other_source = call.open or _has_own_sources(of_class)
        for key in _OTHER_SOURCES:
            if self._config.get(key, NONE).data is not None:
                self._has_other_source = True
        self._from_files = self._read_env_files()

    def value(
        self, name: str, statement: Expr, options: _FieldOptions, instance: Instance
    ) -> Value:
        variables = [alias.text for alias in options.aliases]
        if any(alias in instance.attributes for alias in variables):
            return UNKNOWN
        prefix = self._config.get("env_prefix", Value(""))
        by_name = ("populate_by_name", "validate_by_name")
        if not variables or any(self._config.get(key, NONE).data for key in by_name):
            variables.append(prefix.text + name)
        if not isinstance(prefix.data, str) or "" in variables:
            return UNKNOWN
        variables = [self._spelling(variable) for variable in variables]
        place = statement.part(statement.node.target)
        found = ABSENT
        needed = variables[0]
        for variable in reversed(variables):
            in_process = self._library.environ.read(variable, place)
            if not in_process.may_be_absent:
                needed = variable
            found = in_process.otherwise(self._from_files.get(variable, found))
        kind = last_name(statement.node.annotation)
        is_nested = "env_nested_delimiter" in self._config and kind not in ("str", "int", "bool")
        if self._has_other_source or is_nested:
            return one_of([options.default.present(), Value(Sentinel.INPUT)])
        if options.default is ABSENT and self._from_files.keys().isdisjoint(variables):
            self._require(needed, place)
        self._check_type(found, statement)
        return _converted(found, statement).otherwise(options.default).present()

    def _spelling(self, variable: str) -> str:
        """The name as production spells it, where its case does not matter."""
        if self._is_exact_case:
            return variable
        return self._library.set_names.get(variable.upper(), variable.upper())

    def _require(self, variable: str, place: Expr) -> None:
        if self._must_validate():
            name = self._class.definition.node.name
            self._library.environ.require(NeededVariable(variable, place.origin(variable), name))

    def _check_type(self, found: Value, statement: Expr) -> None:
        """Note the text of a variable that pydantic certainly refuses."""
        if not (found.text and found.variable and self._must_validate()):
            return
        if _may_have_validators(self._class) or "env_parse_none_str" in self._config:
            return
        if expected := _unmet_type(found.text, statement.node.annotation):
            self._library.runtime.facts.append(Mismatch(found.variable, expected))

    def _must_validate(self) -> bool:
        context = self._library.runtime.context
        return context.is_certain and not context.catches("ValidationError", "ValueError")

    def _read_env_files(self) -> dict[str, Value]:
        files = self._library.files
        named = self._config.get("env_file", NONE)
        values: dict[str, Value] = {}
        if named.data is None:
            return values
        for item in items_of(named)[0] or [named]:
            path = path_named_by(item, files)
            if path is not None and not files.exists(path):
                continue
            variables = None
            if path is not None:
                variables = files.variables(path, override=True)
            if variables is None:
                self._has_other_source = True
                continue
            for name, node in variables.items():
                values[self._spelling(name)] = Value(node.value, variable=node.origin)
        return values


def _configuration(of_class: ProjectClass, call: PythonCall) -> Mapping[object, Value]:
    """The class's options, however they are written, under those of the call."""
    config: dict[object, Value] = {}
    for ancestor in reversed(of_class.lineage):
        inner = ancestor.body.get("Config", NONE).data
        if isinstance(inner, ProjectClass):
            config.update(inner.body.items())
        if "model_config" in ancestor.body:
            config.update(entries_of(ancestor.body["model_config"]).items())
        config.update(ancestor.options.items())
    for keyword, value in call.keywords.items():
        if keyword.startswith("_"):
            config[keyword[1:]] = value
    return config


def _has_own_sources(of_class: ProjectClass) -> bool:
    """Whether the class has a hook that may supply a field before it is checked."""
    for ancestor in of_class.lineage:
        for node in ast.walk(ancestor.definition.node):
            if isinstance(node, ast.FunctionDef) and node.name in _OWN_SOURCES:
                return True
            if isinstance(node, ast.Call) and _is_early_validator(node):
                return True
    return False


def _is_early_validator(call: ast.Call) -> bool:
    if last_name(call.func) not in ("model_validator", "root_validator"):
        return False
    return any(
        getattr(one.value, "value", None) in ("before", "wrap", True) for one in call.keywords
    )


def _may_have_validators(of_class: ProjectClass) -> bool:
    """Whether code of the class may change a field before its type is checked."""
    methods = [method for ancestor in of_class.lineage for method in ancestor.methods()]
    return len(of_class.outside_bases) > 1 or any(method.is_decorated for method in methods)


def _unmet_type(text: str, annotation: ast.expr) -> str:
    """What a field of a plain type must be, in words, if a text is not that."""
    match annotation:
        case ast.Name("bool") if text.lower() not in (*_TRUE_WORDS, *_FALSE_WORDS):
            return "`true` or `false`"
        case ast.Name("int") if not re.fullmatch(r"\s*[-+]?[\d_]+(?:\.0*)?\s*", text):
            return "a whole number"
        case ast.Subscript(slice=given) if last_name(annotation) == "Literal":
            choices = [getattr(one, "value", None) for one in getattr(given, "elts", [given])]
            if text not in choices and all(isinstance(choice, str) for choice in choices):
                return quoted(map(str, choices), "or")
    return ""


def _converted(found: Value, statement: Expr) -> Value:
    """A variable's text as the type of its field."""
    words = words_in(statement.node.annotation)
    if not found.text or not words.isdisjoint(("str", "Literal")):
        return found
    if "bool" in words:
        return derived(found.text.lower() in _TRUE_WORDS, found)
    return derived(Unseen.COMPUTED, found)
