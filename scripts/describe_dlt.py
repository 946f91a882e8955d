"""Prints what the installed dlt accepts, as JSON. `update_dlt_schema.py` runs it for each release.

It needs only dlt and SQLAlchemy, and works with every release from 1.0 on.
"""

import ast
import dataclasses
import inspect
import json
import os
import pkgutil
import typing
from collections.abc import Mapping, Sequence
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"

import dlt
from dlt.common import typing as dlt_typing
from dlt.common.configuration import specs
from dlt.common.configuration.inject import get_fun_spec
from dlt.common.configuration.specs import base_configuration as base
from dlt.common.exceptions import DictValidationException
from dlt.common.normalizers import naming
from dlt.common.validation import validate_dict
from dlt.destinations.path_utils import STANDARD_PLACEHOLDERS
from dlt.sources.rest_api.config_setup import PAGINATOR_MAP
from dlt.sources.rest_api.typing import RESTAPIConfig
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from typing_extensions import get_type_hints

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
# The classes that read each section. They have moved, so a release has only some of these names.
SECTIONS = {
    "runtime": [
        "dlt.pipeline.configuration:PipelineRuntimeConfiguration",
        "dlt._workspace.configuration:WorkspaceRuntimeConfiguration",
        "dlt.common.configuration.specs:RuntimeConfiguration",
        "dlt.common.configuration.specs:RunConfiguration",
    ],
    "extract": ["dlt.extract.pipe_iterator:PipeIterator.PipeIteratorConfiguration"],
    "normalize": ["dlt.normalize.configuration:NormalizeConfiguration"],
    "load": [
        "dlt.load.configuration:LoaderConfiguration",
        "dlt.common.storages.configuration:LoadStorageConfiguration",
    ],
    "data_writer": [
        "dlt.common.data_writers.buffered:BufferedDataWriter.BufferedDataWriterConfiguration",
        "dlt.common.data_writers.writers:ParquetFormatConfiguration",
        "dlt.common.data_writers.writers:CsvFormatConfiguration",
    ],
    "schema": [
        "dlt.common.schema.configuration:SchemaConfiguration",
        "dlt.common.storages.configuration:SchemaStorageConfiguration",
    ],
    "providers": [
        "dlt.common.configuration.specs.config_providers_context:ConfigProvidersConfiguration"
    ],
}
PIPELINE = "dlt.pipeline.configuration:PipelineConfiguration"
# The section and the kind of each source that comes with dlt.
SOURCES = {
    "sql_database": ("sql_database", "source"),
    "sql_table": ("sql_database", "resource"),
    "filesystem": ("filesystem", "resource"),
    "readers": ("filesystem", "source"),
    "rest_api": ("rest_api", "source"),
}
TYPES = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    Mapping: "object",
    Sequence: "array",
}
# dlt types the level as text, and hands it to `logging`.
LOG_LEVELS = ["CRITICAL", "FATAL", "ERROR", "WARNING", "WARN", "INFO", "DEBUG", "NOTSET"]
# dlt checks this after resolving it.
LAYOUT = {
    "pattern": "%s",
    "x-expected": "text with `%s` for the dataset's name",
    "x-fix": "write it as `prefix_%s`",
}
# Fields that dlt fills in itself.
INTERNAL = {
    "staging_config",
    "runtime",
    "pluggable_run_context",
    "config",
    "load_volume_path",
    "schema_volume_path",
    "destination_capabilities",
    "local_dir",
    "legacy_db_path",
}
MAX_DEPTH = 2


def existing(names: list[str]) -> list[Any]:
    found = []
    for name in names:
        try:
            found.append(pkgutil.resolve_name(name))
        except (ImportError, AttributeError):
            continue
    assert found, f"dlt has none of {names}"
    return found


def union_members(hint: Any) -> list[Any]:
    if dlt_typing.is_union_type(hint):
        return list(dlt_typing.extract_union_types(hint, no_none=True))
    return [hint]


def field_schema(hint: Any, default: Any, depth: int) -> Schema:
    options = [base.extract_inner_hint(one, preserve_literal=True) for one in union_members(hint)]
    classes = [option for option in options if base.is_base_configuration_inner_hint(option)]
    schema = table_schema(classes, depth + 1) if classes else value_schema(options)
    if isinstance(default, bool | int | float | str):
        schema["default"] = default
    if base.is_secret_hint(hint):
        schema["x-secret"] = True
    return schema


def value_schema(options: list[Any]) -> Schema:
    if len(options) != 1:
        return {}
    if dlt_typing.is_literal_type(options[0]):
        choices = list(typing.get_args(options[0]))
        return {"type": TYPES[type(choices[0])], "enum": choices}
    kind = typing.get_origin(options[0]) or options[0]
    for python_type, name in TYPES.items():
        if isinstance(kind, type) and issubclass(kind, python_type):
            return {"type": name}
    return {}


def table_schema(classes: list[Any], depth: int = 0) -> Schema:
    properties: Schema = {}
    if depth > MAX_DEPTH:
        return {"properties": properties}
    for spec in classes:
        defaults = {field.name: field.default for field in dataclasses.fields(spec)}
        for key, hint in spec.get_resolvable_fields().items():
            if not (key.startswith("_") or key in INTERNAL or base.is_hint_not_resolvable(hint)):
                properties.setdefault(key, field_schema(hint, defaults.get(key), depth))
    return {"properties": properties}


def destination_schema(factory: Any) -> Schema:
    spec = factory().spec
    # A destination may have a subclass for one kind of address, as `filesystem` has for `hf://`.
    variants = [one for one in spec.__subclasses__() if one.__module__ == spec.__module__]
    schema = table_schema([spec, *variants])
    parameters = list(inspect.signature(factory.__init__).parameters.values())[1:]
    schema["x-positional"] = [
        one.name for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD
    ]
    capabilities = factory()._raw_capabilities()
    schema["x-file-formats"] = list(capabilities.supported_loader_file_formats or [])
    schema["x-staging-file-formats"] = list(capabilities.supported_staging_file_formats or [])
    for credentials in union_members(spec.get_resolvable_fields().get("credentials")):
        if getattr(credentials, "SUPPORTED_DRIVERS", None):
            driver = schema["properties"]["credentials"]["properties"]["driver"]
            driver["x-drivers"] = credentials.SUPPORTED_DRIVERS
    return schema


def iceberg_classes() -> list[Any]:
    """The class that reads `[iceberg_catalog]`. It is run alone, as its module needs pyiceberg."""
    path = Path(dlt.__file__).parent / "common/libs/pyiceberg.py"
    if not path.exists():
        return []
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ClassDef) and node.name == "IcebergConfig":
            names = {**vars(typing), **vars(base)}
            exec(ast.unparse(node), names)
            return [names[node.name]]
    return []


def config_schema() -> Schema:
    sections = {name: table_schema(existing(classes)) for name, classes in SECTIONS.items()}
    sections["runtime"]["properties"]["log_level"]["enum"] = LOG_LEVELS
    # Without this key, the destination chooses, and nearly all of them choose `snake_case`.
    sections["schema"]["properties"]["naming"]["default"] = "snake_case"
    sections["iceberg_catalog"] = table_schema(iceberg_classes())
    destinations = {}
    for name in sorted(set(dlt.destinations.__all__) - {"destination"}):
        destinations[name] = destination_schema(getattr(dlt.destinations, name))
    layout = destinations["filesystem"]["properties"]["layout"]
    layout["x-placeholders"] = sorted(STANDARD_PLACEHOLDERS)
    pipeline = table_schema(existing([PIPELINE]))
    if "dataset_name_layout" in pipeline["properties"]:
        pipeline["properties"]["dataset_name_layout"] |= LAYOUT
    sections["pipelines"] = {"additionalProperties": pipeline}
    sections["destination"] = {"properties": destinations}
    return {
        "$schema": DIALECT,
        "title": "dlt config.toml and secrets.toml",
        "description": "Generated from dlt. `x-secret` marks what dlt refuses in config.toml.",
        "properties": sections,
        "$defs": {"connection-string": table_schema([specs.ConnectionStringCredentials])},
    }


def source_spec(source: Any) -> Any:
    """The configuration class of a decorated function, which releases keep in several places."""
    for holder in (source, getattr(source, "ref", None), getattr(source, "_ref", None)):
        if getattr(holder, "SPEC", None):
            return holder.SPEC
    return get_fun_spec(source)


def source_argument(hint: Any, default: Any) -> Schema:
    schema = field_schema(hint, default, MAX_DEPTH)
    argument = {"kind": schema.get("type", "")}
    if specs.ConnectionStringCredentials in union_members(hint):
        argument["kind"] = "url"
    elif "properties" in schema:
        argument["kind"] = "class"
    # Credentials of a bucket may be absent: the machine's identity replaces them.
    if default is None and not dlt_typing.is_optional_type(hint) and argument["kind"] != "class":
        argument["required"] = True
    for key, name in (("x-secret", "secret"), ("default", "default"), ("enum", "choices")):
        if key in schema:
            argument[name] = schema[key]
    return argument


def built_in_sources() -> Schema:
    sources = {}
    for name, (section, kind) in SOURCES.items():
        source = getattr(import_module(f"dlt.sources.{section}"), name, None)
        if source is None:
            continue
        spec = source_spec(source)
        defaults = {field.name: field.default for field in dataclasses.fields(spec)}
        arguments = {}
        for key, hint in spec.get_resolvable_fields().items():
            if not (key.startswith("_") or key in INTERNAL or base.is_hint_not_resolvable(hint)):
                arguments[key] = source_argument(hint, defaults.get(key))
        # From 1.3 to 1.11 a source is an object that keeps its function.
        signature = list(inspect.signature(getattr(source, "_f", source)).parameters)
        sources[name] = {
            "kind": kind,
            "section": section,
            "signature": signature,
            "injected": arguments,
        }
    return sources


def dependencies() -> dict[str, list[str]]:
    """The packages that `dlt` and each `dlt[extra]` depend on, on any platform."""
    found: dict[str, set[str]] = {}
    for line in metadata.requires("dlt"):
        requirement = Requirement(line)
        name = canonicalize_name(requirement.name)
        names = {name, *(f"{name}[{extra}]" for extra in requirement.extras)}
        extras = [part.split('"')[0] for part in str(requirement.marker).split('extra == "')[1:]]
        for key in [f"dlt[{canonicalize_name(extra)}]" for extra in extras] or ["dlt"]:
            found.setdefault(key, set()).update(names)
    return {key: sorted(found[key]) for key in sorted(found)}


def library() -> Schema:
    modules = {module.name for module in pkgutil.iter_modules(naming.__path__)}
    return {
        "naming_conventions": sorted(modules - {"exceptions", "naming"}),
        "sources": built_in_sources(),
        "dependencies": dependencies(),
    }


def is_required(typed_dict: Any, key: str) -> bool:
    """Releases differ in which keys they demand, so this asks dlt's validator."""
    try:
        validate_dict(typed_dict, {}, ".")
    except DictValidationException as error:
        return repr(key) in str(error)
    return False


def typed_dict_schema(typed_dicts: list[Any]) -> Schema:
    """One table that allows whatever any of the alternatives allows."""
    hints: dict[str, list[Any]] = {}
    for typed_dict in typed_dicts:
        for key, hint in get_type_hints(typed_dict).items():
            hints.setdefault(key, []).append(hint)
    schema: Schema = {}
    if any(typed_dict.__name__ == "OffsetPaginatorConfig" for typed_dict in typed_dicts):
        schema["allOf"] = paginator_schemas(list(hints))
    schema["properties"] = {key: literal_schema(options) for key, options in hints.items()}
    schema["additionalProperties"] = False
    required = [key for key in hints if all(is_required(one, key) for one in typed_dicts)]
    if required:
        schema["required"] = required
    return schema


def paginator_schemas(keys: list[str]) -> list[Schema]:
    """dlt passes a paginator's keys to the class that its `type` names."""
    schemas = []
    for name, paginator in PAGINATOR_MAP.items():
        if paginator is None:
            continue
        parameters = inspect.signature(paginator).parameters
        if any(one.kind is one.VAR_KEYWORD for one in parameters.values()):
            continue
        own = {
            "properties": {key: {} for key in keys if key == "type" or key in parameters},
            "additionalProperties": False,
            "required": [key for key, one in parameters.items() if one.default is one.empty],
        }
        is_named = {"properties": {"type": {"const": name}}, "required": ["type"]}
        schemas.append({"if": is_named, "then": own})
    return schemas


def literal_schema(hints: list[Any]) -> Schema:
    """The literals that `validate_dict` accepts for any of these types.

    Objects and functions are left out, since prodgate never judges a value that code computes.
    """
    members = []
    for hint in hints:
        members += union_members(hint)
    if Any in members:
        return {}
    schema: Schema = {"type": []}
    add_scalars(schema, members)
    lists = [member for member in members if dlt_typing.is_list_generic_type(member)]
    if lists:
        schema["type"].append("array")
        schema["items"] = literal_schema([typing.get_args(member)[0] for member in lists])
    typed_dicts = [member for member in members if dlt_typing.is_typeddict(member)]
    dicts = [member for member in members if dlt_typing.is_dict_generic_type(member)]
    if typed_dicts or dicts:
        schema["type"].append("object")
    if typed_dicts and not dicts:
        schema |= typed_dict_schema(typed_dicts)
    elif dicts and not typed_dicts:
        schema["additionalProperties"] = literal_schema([typing.get_args(one)[1] for one in dicts])
    if not schema["type"]:
        return {}
    if any(dlt_typing.is_optional_type(hint) for hint in hints):
        schema["type"].append("null")
    return schema


def add_scalars(schema: Schema, members: list[Any]) -> None:
    choices = []
    for member in members:
        if dlt_typing.is_literal_type(member):
            choices += [one for one in dlt_typing.get_literal_args(member) if one not in choices]
    for python_type in (bool, int, float, str):
        if python_type in members or any(type(choice) is python_type for choice in choices):
            schema["type"].append(TYPES[python_type])
    if choices and str not in members:
        schema["if"] = {"type": "string"}
        schema["then"] = {"enum": choices}


def rest_api_schema() -> Schema:
    header = {
        "$schema": DIALECT,
        "title": "The configuration of dlt's rest_api source",
        "description": "Generated from dlt's own types.",
    }
    return header | literal_schema([RESTAPIConfig])


def describe() -> Schema:
    return {
        "version": dlt.__version__,
        "documents": {
            "dlt-config.schema": config_schema(),
            "dlt-rest-api.schema": rest_api_schema(),
            "dlt-library": library(),
        },
    }


if __name__ == "__main__":
    print(json.dumps(describe()))
