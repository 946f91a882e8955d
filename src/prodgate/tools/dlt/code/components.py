"""The pipelines and sources that Dagster's `defs.yaml` components name."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import Import
from prodgate.documents import Format
from prodgate.model import Fact, Node, Reference
from prodgate.workspace import ConfigFile, ProjectFiles

_FILE_NAMES = ("defs.yaml", "defs.yml", "component.yaml")


class Components(NamedTuple):
    """The loads of all components."""

    loads: list[list[tuple[str, str]]]  # each load's objects, as a file and a name in it
    facts: list[Fact]


def read_components(files: ProjectFiles) -> Components:
    components = Components([], [])
    for path in files.files:
        if posixpath.basename(path) in _FILE_NAMES and "pipeline" in files.text(path):
            document = files.read(ConfigFile(path, Format.YAML_STREAM))
            if "dlt" in files.text(path).lower():
                components.facts.extend(document.faults)
            for root in document.roots:
                for load in root.at("attributes", "loads").items:
                    components.loads.append(list(_objects(load, path, files, components.facts)))
    return components


def _objects(
    load: Node, path: str, files: ProjectFiles, facts: list[Fact]
) -> Iterator[tuple[str, str]]:
    """A name such as `.loads.orders` starts from the component's folder."""
    for key in ("pipeline", "source"):
        node = load.at(key)
        dotted = node.text.lstrip(".")
        module_name, _, name = dotted.rpartition(".")
        script = files.code.path_of(Import(module_name, len(node.text) - len(dotted), path))
        if script is None:
            continue
        yield script, name
        module = files.module(script)
        if module and not module.star_imports:
            facts.append(Reference(key, name, node.origin, module.scope.bindings))
