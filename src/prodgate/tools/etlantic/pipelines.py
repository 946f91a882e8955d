"""The assets that pipelines name, in Python classes and in JSON definitions."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.documents.python import Arguments, Codebase, Evaluator, Expr, Module
from prodgate.model import Node, Origin

# Each way to declare an end of a pipeline: its positional parameters, and whether it writes.
_ENDS = {
    "Extract": (("asset",), False),
    "Load": (("input", "asset"), True),
    "Source": (("asset",), False),
    "Sink": (("input", "asset"), True),
}
_FUNCTIONS = {"extract_node": False, "load_node": True}
_MOST_ANCESTORS = 50


class Asset(NamedTuple):
    """A use of an asset. `spelling` is the class, or `binding=`, that declares it."""

    name: Node
    writes: bool
    spelling: str = ""
    declared_at: Origin = Origin()


def library_name(dotted: str) -> str:
    """`Extract` for `etlantic.pipeline.Extract`; nothing for a name from elsewhere."""
    return dotted.rpartition(".")[2] if dotted.startswith("etlantic.") else ""


def pipeline_classes(module: Module, code: Codebase) -> Iterator[Expr]:
    for definition in module.definitions:
        if isinstance(definition.node, ast.ClassDef) and any(
            library_name(code.name_of(ancestor.part(base))) == "Pipeline"
            for ancestor in _lineage(definition, code)
            for base in ancestor.node.bases
        ):
            yield definition


def _lineage(definition: Expr, code: Codebase) -> list[Expr]:
    """A class, then its ancestors inside the project, nearest first."""
    lineage = [definition]
    for current in lineage:
        for base in current.node.bases:
            parent = code.follow(current.part(base))
            is_class = isinstance(parent, Expr) and isinstance(parent.node, ast.ClassDef)
            if isinstance(parent, Expr) and is_class and parent not in lineage and len(lineage) < _MOST_ANCESTORS:
                lineage.append(parent)
    return lineage


def _members(definition: Expr, code: Codebase) -> dict[str, Expr | None]:
    """The calls that a class's public attributes hold; a subclass replaces one by reusing its name."""
    members: dict[str, Expr | None] = {}
    for ancestor in reversed(_lineage(definition, code)):
        for name, (*_, last) in ancestor.scope.module.scopes[ancestor.node].bindings.items():
            if not name.startswith("_"):
                members[name] = code.call_behind(last) if isinstance(last, Expr) else None
    return members


def class_assets(classes: list[Expr], evaluate: Evaluator) -> Iterator[Asset]:
    code, pending, seen = evaluate.code, list(classes), set(classes)
    for definition in pending:
        for call in filter(None, _members(definition, code).values()):
            if (kind := library_name(code.callee(call))) in _ENDS:
                yield _asset(call, kind, *_ENDS[kind], evaluate)
            elif (child := _subpipeline(call, code)) and child not in seen:
                seen.add(child)
                pending.append(child)


def _subpipeline(call: Expr, code: Codebase) -> Expr | None:
    function = call.node.func
    if isinstance(function, ast.Attribute) and function.attr == "subpipeline":
        child = code.follow(call.part(function.value))
        if isinstance(child, Expr) and isinstance(child.node, ast.ClassDef):
            return child
    return None


def function_assets(module: Module, evaluate: Evaluator) -> Iterator[Asset]:
    for call in module.calls:
        if (kind := library_name(evaluate.code.callee(call))) in _FUNCTIONS:
            yield _asset(call, kind, (), _FUNCTIONS[kind], evaluate)


def _asset(call: Expr, kind: str, positional: tuple[str, ...], writes: bool, evaluate: Evaluator) -> Asset:
    arguments = Arguments(call, positional)
    name = evaluate(arguments.get("asset") or arguments.get("binding") or call, "asset")
    spelling = "binding=" if "binding" in arguments and kind in ("Extract", "Load") else kind
    return Asset(name, writes, spelling, call.part(call.node.func).origin(spelling))


def definition_assets(definition: Node) -> Iterator[Asset]:
    for node in definition.at("nodes").items:
        if node.at("asset").text:
            yield Asset(node.at("asset"), node.at("kind").value == "sink")
        yield from definition_assets(node.at("nested"))
