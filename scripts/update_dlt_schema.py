"""Rewrite schemas/dlt-config.schema.json from the installed dlt: python scripts/update_dlt_schema.py"""

import dataclasses
import inspect
import json
import os
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"

import dlt
from dlt._workspace.configuration import WorkspaceRuntimeConfiguration
from dlt.common.configuration import specs
from dlt.common.configuration.specs import base_configuration as base
from dlt.common.configuration.specs.config_providers_context import ConfigProvidersConfiguration
from dlt.common.data_writers.buffered import BufferedDataWriter
from dlt.common.destination.configuration import CsvFormatConfiguration, ParquetFormatConfiguration
from dlt.common.schema.configuration import SchemaConfiguration
from dlt.common.storages.configuration import LoadStorageConfiguration
from dlt.common.typing import extract_union_types, is_union_type
from dlt.destinations.path_utils import STANDARD_PLACEHOLDERS
from dlt.extract.pipe_iterator import PipeIterator
from dlt.load.configuration import LoaderConfiguration
from dlt.normalize.configuration import NormalizeConfiguration
from dlt.pipeline.configuration import PipelineConfiguration, PipelineRuntimeConfiguration

Schema = dict[str, Any]

TARGET = Path(__file__).parent.parent / "schemas" / "dlt-config.schema.json"
SECTIONS = {
    "runtime": [PipelineRuntimeConfiguration, WorkspaceRuntimeConfiguration],
    "extract": [PipeIterator.PipeIteratorConfiguration],
    "normalize": [NormalizeConfiguration],
    "load": [LoaderConfiguration, LoadStorageConfiguration],
    "data_writer": [
        BufferedDataWriter.BufferedDataWriterConfiguration,
        ParquetFormatConfiguration,
        CsvFormatConfiguration,
    ],
    "schema": [SchemaConfiguration],
    "providers": [ConfigProvidersConfiguration],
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
    "destination_capabilities",
    "local_dir",
    "legacy_db_path",
}
MOST_DEPTH = 2


def alternatives(hint: Any) -> list[Any]:
    hints = extract_union_types(hint, no_none=True) if is_union_type(hint) else [hint]
    return [base.extract_inner_hint(one, preserve_literal=True) for one in hints]


def field_schema(hint: Any, default: Any, depth: int) -> Schema:
    options = alternatives(hint)
    nested = [option for option in options if base.is_base_configuration_inner_hint(option)]
    rules = table_schema(nested, depth + 1) if nested else value_schema(options)
    if isinstance(default, bool | int | float | str):
        rules["default"] = default
    return rules | ({"x-secret": True} if base.is_secret_hint(hint) else {})


def value_schema(options: list[Any]) -> Schema:
    if len(options) != 1:
        return {}
    if typing.get_origin(options[0]) is typing.Literal:
        choices = list(typing.get_args(options[0]))
        return {"type": TYPES[type(choices[0])], "enum": choices}
    kind = typing.get_origin(options[0]) or options[0]
    names = (
        name for cls, name in TYPES.items() if isinstance(kind, type) and issubclass(kind, cls)
    )
    return {"type": name} if (name := next(names, None)) else {}


def table_schema(classes: list[Any], depth: int = 0) -> Schema:
    properties: Schema = {}
    for spec in classes if depth <= MOST_DEPTH else ():
        defaults = {field.name: field.default for field in dataclasses.fields(spec)}
        for key, hint in spec.get_resolvable_fields().items():
            if not (key.startswith("_") or key in INTERNAL or base.is_hint_not_resolvable(hint)):
                properties.setdefault(key, field_schema(hint, defaults.get(key), depth))
    return {"properties": properties}


def destination_schema(factory: Any) -> Schema:
    parameters = list(inspect.signature(factory.__init__).parameters.values())[1:]
    positional = [
        parameter.name
        for parameter in parameters
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD
    ]
    return table_schema([factory().spec]) | {"x-positional": positional}


def build() -> Schema:
    sections = {name: table_schema(classes) for name, classes in SECTIONS.items()}
    sections["runtime"]["properties"]["log_level"]["enum"] = LOG_LEVELS
    factories = {name: getattr(dlt.destinations, name) for name in sorted(dlt.destinations.__all__)}
    destinations = {
        name: destination_schema(factory)
        for name, factory in factories.items()
        if name != "destination"
    }
    destinations["filesystem"]["properties"]["layout"]["x-placeholders"] = sorted(
        STANDARD_PLACEHOLDERS
    )
    pipeline = table_schema([PipelineConfiguration])
    pipeline["properties"]["dataset_name_layout"] |= LAYOUT
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "dlt config.toml and secrets.toml",
        "description": f"Generated from dlt {dlt.__version__}. `x-secret` marks what dlt refuses in config.toml.",
        "properties": sections
        | {
            "pipelines": {"additionalProperties": pipeline},
            "destination": {"properties": destinations},
        },
        "$defs": {"connection-string": table_schema([specs.ConnectionStringCredentials])},
    }


if __name__ == "__main__":
    TARGET.write_text(json.dumps(build(), indent=1) + "\n")
