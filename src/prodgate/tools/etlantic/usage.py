"""Which pipelines run under a profile, and so which assets it must bind."""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property

from prodgate.analysis.python import Evaluator, Expr
from prodgate.documents import Format
from prodgate.model import CannotCheck, Fact, Node, did_you_mean, some_of
from prodgate.tools.etlantic import detect
from prodgate.tools.etlantic.pipelines import (
    Asset,
    Pipelines,
    class_origin,
    has_unknown_base,
    unfollowed,
)
from prodgate.tools.etlantic.scripts import Scripts
from prodgate.workspace import ConfigFile, ProjectFiles, is_template, is_test

_BUILDERS = ("extract_node", "load_node")


class Usage:
    """A pipeline is a class, a JSON definition, or the nodes that a script builds one from."""

    def __init__(self, project_files: ProjectFiles, scripts: Scripts) -> None:
        self.project_files, self.scripts = project_files, scripts

    @cached_property
    def definitions(self) -> list[str]:
        return [
            path
            for path in self.project_files.files
            if path.endswith(".json") and self._is_definition(path)
        ]

    def _is_definition(self, path: str) -> bool:
        if path != self.project_files.named and (
            is_test(path, self.project_files.root) or is_template(path)
        ):
            return False
        if detect.DEFINITION_MARK not in (self.project_files.snapshot.peek(path) or ""):
            return False
        root = self.project_files.snapshot.document(path, Format.JSON).root
        return root is None or root.at("schema").text.startswith(detect.DEFINITION_MARK)

    def find(
        self, targets: Sequence[str], beside: Sequence[Expr], evaluate: Evaluator
    ) -> Iterator[Asset | Fact]:
        """The assets of the targets, else of the classes used `beside` the profile, else of every pipeline."""
        pipelines = Pipelines(self.scripts.classes, evaluate)
        if self.project_files.named in self.definitions:
            targets = [*targets, str(self.project_files.named)]
        if targets:
            for target in dict.fromkeys(targets):
                yield from (
                    self._of_class(target, pipelines)
                    if ":" in target
                    else self._of_definition(target)
                )
        elif beside:
            yield from pipelines.assets(beside)
        else:
            yield from pipelines.assets(self.scripts.pipelines)
            yield from (
                pipelines.asset(kind, call) for kind, call in self.scripts.calls_to(_BUILDERS)
            )
            for path in self.definitions:
                yield from self._of_definition(path)

    def _of_definition(self, path: str) -> Iterator[Asset | Fact]:
        document = self.project_files.read(ConfigFile(path, Format.JSON))
        yield from document.faults
        yield from _node_assets(document.root or Node(None))

    def _of_class(self, target: str, pipelines: Pipelines) -> Iterator[Asset | Fact]:
        path, _, name = target.rpartition(":")
        if (module := self.project_files.module(path)) is None:
            raise CannotCheck(f"{path} cannot be parsed by this version of Python")
        classes, found = self.scripts.classes, self.project_files.code.lookup(name, module.scope)
        if not (isinstance(found, Expr) and type(found.node) is ast.ClassDef):
            if name not in module.scope.bindings:
                raise self._no_pipeline(path, name)
            yield unfollowed(
                found.origin() if isinstance(found, Expr) else self.project_files.origin_of(path)
            )
            return
        if not classes.is_pipeline(found):
            if not has_unknown_base(found, classes):
                raise self._no_pipeline(path, name)
            yield unfollowed(class_origin(found))
        yield from pipelines.assets([found])

    def _no_pipeline(self, path: str, name: str) -> CannotCheck:
        known = [definition.node.name for definition in self.scripts.pipelines]
        hint = did_you_mean(name, known) or f"the project's pipelines: {some_of(known) or 'none'}"
        return CannotCheck(f"{path} has no pipeline class `{name}`\nhelp: {hint}")


def _node_assets(definition: Node) -> Iterator[Asset]:
    for node in definition.at("nodes").items:
        if node.at("asset").text:
            yield Asset(node.at("asset"), node.at("kind").value == "sink")
        yield from _node_assets(node.at("nested"))
