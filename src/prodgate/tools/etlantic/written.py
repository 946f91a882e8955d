"""A profile as it was written, wherever that was."""

import json
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from prodgate.model import Fact, Node, Origin

if TYPE_CHECKING:
    from prodgate.analysis.python import Expr

_DEVELOPMENT = {"name": "development", "security_domain": "dev", "security_mode": "development"}
_PRODUCTION = {
    "name": "production",
    "security_domain": "production",
    "security_mode": "production",
    "validation_policy": "strict",
}
TEMPLATES = {
    "development": _DEVELOPMENT,
    "dev": _DEVELOPMENT,
    "local": _DEVELOPMENT | {"name": "local"},
    "test": {
        "name": "test",
        "security_domain": "test",
        "security_mode": "test",
        "validation_policy": "strict",
    },
    "production": _PRODUCTION,
    "prod": _PRODUCTION,
}


class Syntax(Enum):
    """How a field is written, and what stands between a key and its value inside it."""

    JSON = ('"{}": {}', ": ")
    TOML = ("{} = {}", " = ")
    PYTHON = ("{}={}", ": ")

    def field(self, key: str, table: Mapping[str, str | None]) -> str:
        form, separator = self.value
        # TOML has no null, and ETLantic takes empty text for one.
        entries = (
            table if self is Syntax.JSON else {name: value or "" for name, value in table.items()}
        )
        return form.format(
            key, json.dumps(entries, ensure_ascii=False, separators=(", ", separator))
        )


class RawProfile(NamedTuple):
    """`root` is None if it cannot be read."""

    root: Node | None
    origin: Origin
    facts: Sequence[Fact] = ()
    syntax: Syntax = Syntax.JSON
    template: str = ""  # the built-in template that it is
    linked: bool = False  # whether ETLantic would open it through a symbolic link
    closed: bool = False  # whether unknown keys are refused
    beside: Sequence["Expr"] = ()  # the pipeline classes that the function which builds it uses


def in_production_mode(profile: Node) -> bool:
    return bool(profile.at("security_mode").value == "production")


def template(name: str, anchor: Origin) -> RawProfile:
    """A built-in template has no file, so it is located at `anchor`."""
    origin = anchor._replace(key=())
    fields = {key: Node(value, Origin(key=(key,))) for key, value in TEMPLATES[name].items()}
    return RawProfile(Node(fields, origin), origin, template=name)
