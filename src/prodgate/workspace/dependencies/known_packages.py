"""What is known of widely used packages: the modules that they provide, and what they bring.

The facts are in schemas/known-packages.json, which scripts/update_known_packages.py explains.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


def dependencies_of(package: str) -> Sequence[str] | None:
    """The packages that a `name` or a `name[extra]` brings. None if that is not known."""
    dependencies: dict[str, list[str]] = _facts()["dependencies"]
    return dependencies.get(package)


def providers_of(module: str) -> Sequence[str]:
    """The packages of which any one provides a module. Empty if they are not known."""
    providers: dict[str, list[str]] = _facts()["providers"]
    parts = module.split(".")
    for length in range(len(parts), 0, -1):
        name = ".".join(parts[:length])
        if name in providers:
            return providers[name]
    package = parts[0].replace("_", "-").lower()
    if package in _facts()["reported"]:
        return [package]
    return []


def is_everywhere(module: str) -> bool:
    """Whether so many packages bring a module that its absence cannot be known."""
    return module in _facts()["everywhere"]


@cache
def _facts() -> Any:
    folder = Path(import_module("prodgate.schemas").__path__[0])
    return json.loads((folder / "known-packages.json").read_bytes())
