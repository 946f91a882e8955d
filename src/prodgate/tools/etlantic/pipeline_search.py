"""Chooses the pipelines that run under a profile, and gathers their assets.

A pipeline is a class, a JSON definition, or the nodes that a script builds one from.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from prodgate.analysis.python import Evaluator, Expr
from prodgate.documents import Format
from prodgate.model import Fact, Node
from prodgate.tools.etlantic import detect
from prodgate.tools.etlantic.facts import AssetUse
from prodgate.tools.etlantic.pipelines import (
    AssetsInUse,
    PipelineReader,
    class_origin,
    target_of,
    unknown_pipeline,
)
from prodgate.tools.etlantic.scripts import ScriptIndex
from prodgate.workspace import ConfigFile, is_template, is_test

NODE_BUILDERS = ("extract_node", "load_node")


class PipelineSearch:
    """The pipelines of one project."""

    def __init__(self, scripts: ScriptIndex) -> None:
        self._scripts = scripts
        self._files = scripts.files

    @cached_property
    def definitions(self) -> list[str]:
        """The JSON files that define a pipeline."""
        return [path for path in self._files.files if self._is_definition(path)]

    def targets(self) -> list[str]:
        """Each pipeline class as `file.py:Class`."""
        return list(map(target_of, self._scripts.pipelines))

    def names_no_pipeline(self, target: str) -> bool:
        """Whether the file of a `file.py:Class` target certainly has no such pipeline."""
        path, _, name = target.rpartition(":")
        module = self._files.module(path)
        if module is None:
            return False
        found = self._files.code.lookup(name, module.scope)
        if isinstance(found, Expr) and isinstance(found.node, ast.ClassDef):
            classes = self._scripts.classes
            return not classes.is_pipeline(found) and not classes.has_unknown_base(found)
        return name not in module.scope.bindings

    def of_targets(self, targets: Sequence[str], evaluate: Evaluator) -> AssetsInUse:
        """The assets of some `file.py:Class` targets and JSON definitions."""
        classes = []
        definitions = []
        faults: list[Fact] = []
        for target in dict.fromkeys(targets):
            if ":" not in target:
                definitions.append(target)
                continue
            definition, unknowns = self._target_class(target)
            faults += unknowns
            if definition:
                classes.append(definition)
        assets = self.of_pipelines(classes, evaluate, definitions)
        return assets._replace(faults=[*faults, *assets.faults])

    def of_project(self, evaluate: Evaluator, scripts: Collection[str] | None) -> AssetsInUse:
        """The assets of every pipeline, or only of the classes in some scripts."""
        classes = self._scripts.pipelines
        if scripts is not None:
            classes = [found for found in classes if found.scope.module.path in scripts]
        assets = self.of_pipelines(classes, evaluate, self.definitions)
        reader = PipelineReader(self._scripts.classes, evaluate)
        built = [reader.asset_use(*found) for found in self._scripts.calls_to(NODE_BUILDERS)]
        return assets._replace(uses=[*assets.uses, *built])

    def of_pipelines(
        self, classes: Sequence[Expr], evaluate: Evaluator, definitions: Sequence[str] = ()
    ) -> AssetsInUse:
        """The assets of some pipeline classes and JSON definitions."""
        assets = PipelineReader(self._scripts.classes, evaluate).contents(classes)
        for path in definitions:
            document = self._files.read(ConfigFile(path, Format.JSON))
            assets.faults.extend(document.faults)
            if document.root:
                assets.uses.extend(_assets_of_definition(document.root, in_subpipeline=False))
        return assets

    def _target_class(self, target: str) -> tuple[Expr | None, list[Fact]]:
        """The class that a target names, and what cannot be known of it."""
        path, _, name = target.rpartition(":")
        module = self._files.module(path)
        if module is None:
            return None, list(self._scripts.faults_of(path))
        found = self._files.code.lookup(name, module.scope)
        if not isinstance(found, Expr):
            return None, [unknown_pipeline(name, self._files.origin_of(path))]
        if not isinstance(found.node, ast.ClassDef):
            return None, [unknown_pipeline(name, found.origin())]
        if not self._scripts.classes.is_pipeline(found):
            return found, [unknown_pipeline(name, class_origin(found))]
        return found, []

    def _is_definition(self, path: str) -> bool:
        files = self._files
        if not path.endswith(".json"):
            return False
        if path != files.named and (is_test(path, files.root) or is_template(path)):
            return False
        if detect.DEFINITION_MARK not in (files.snapshot.peek(path) or ""):
            return False
        root = files.snapshot.document(path, Format.JSON).root
        return root is None or root.at("schema").text.startswith(detect.DEFINITION_MARK)


def _assets_of_definition(definition: Node, *, in_subpipeline: bool) -> Iterator[AssetUse]:
    for node in definition.at("nodes").items:
        if node.at("asset").text:
            writes = node.at("kind").value == "sink"
            yield AssetUse(node.at("asset"), writes, in_subpipeline=in_subpipeline)
        yield from _assets_of_definition(node.at("nested"), in_subpipeline=True)
