"""Imports run one way, and the wheel holds every package."""

import ast
import tomllib

import pytest

from prodgate.tools import TITLES
from tests.scratch import REPOSITORY

SOURCE = REPOSITORY / "src/prodgate"
# Each may import only those before it.
LAYERS = "version model pins shapes secrets documents files tools engine reports api terminal scaffold cli __main__"


def imported(folder_or_file):
    files = folder_or_file.rglob("*.py") if folder_or_file.is_dir() else [folder_or_file.with_suffix(".py")]
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("prodgate"):
                yield from (f"{node.module}.{alias.name}".split(".")[1:] for alias in node.names)


def test_every_part_is_a_layer():
    assert {path.stem for path in SOURCE.iterdir()} - {"__init__", "__pycache__", "py"} == set(LAYERS.split())


@pytest.mark.parametrize("layer", LAYERS.split())
def test_a_layer_imports_only_those_below_it(layer):
    allowed = {*LAYERS.partition(f" {layer}")[0].split(), layer}
    assert {parts[0] for parts in imported(SOURCE / layer)} <= allowed


@pytest.mark.parametrize("tool", TITLES)
def test_no_tool_imports_another(tool):
    used = {parts[1] for parts in imported(SOURCE / "tools" / tool) if parts[0] == "tools"}
    assert used & TITLES.keys() == {tool}


def test_rules_know_no_tool_format_or_output():
    assert {parts[0] for parts in imported(REPOSITORY / "rules")} <= {"model", "pins", "secrets"}


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(SOURCE.parent).parts) for file in SOURCE.rglob("__init__.py")}
    assert set(listed) == found | {"prodgate.rules", "prodgate.schemas"}
