"""What dbt and its adapters bring along, from the generated schemas/dbt-library.json."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from prodgate.arguments import MANY, Option, OptionTable
from prodgate.schema_validation import bundled

_COUNTS = {"flag": (0, 0), "value": (1, 1), "list": (1, MANY)}


def _library() -> Mapping[str, Any]:
    return bundled("dbt-library.json")


@cache
def built_in(kind: str) -> frozenset[str]:
    """The `macros`, `materializations`, Jinja `filters` or other `names` that need no package."""
    return frozenset(_library()[kind].split())


def commands() -> Mapping[str, Mapping[str, Sequence[int]]]:
    """By command: its options, each with the first and last minor version that take it.

    The options that may precede a command are under the empty name.
    """
    table: Mapping[str, Mapping[str, Sequence[int]]] = _library()["commands"]
    return table


def choices_of(option: str) -> Sequence[str]:
    return list(_library()["options"].get(option, {}).get("choices", ()))


@cache
def option_table() -> OptionTable:
    options = {}
    for spelling, option in _library()["options"].items():
        name = "--" + option["name"].replace("_", "-")
        if spelling.startswith("--no-"):
            name = spelling
        options[spelling] = Option(name, *_COUNTS[option["kind"]])
    return OptionTable(options)
