"""Reads the assets that a pipeline class names."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.model import Computed, Fact, Node, Origin, Unseen
from prodgate.tools.etlantic.classes import ClassHierarchy
from prodgate.tools.etlantic.facts import AssetUse, UnknownPart
from prodgate.tools.etlantic.scripts import returned_by

# Each way to declare a source or a sink, with its positional parameters.
_POSITIONAL_PARAMETERS = {
    "Extract": ("asset",),
    "Source": ("asset",),
    "extract_node": (),
    "Load": ("input", "asset"),
    "Sink": ("input", "asset"),
    "load_node": (),
}
_SINKS = ("Load", "Sink", "load_node")

# A source or sink, the class of a subpipeline, or a subpipeline that cannot be followed.
Member = AssetUse | Expr | Computed


class AssetsInUse(NamedTuple):
    """The assets of some pipelines."""

    uses: list[AssetUse]
    faults: list[Fact]  # what kept other assets from being seen
    scripts: set[str]  # the files that define those pipelines

    @property
    def is_complete(self) -> bool:
        """Whether no other asset can be in use."""
        if not self.uses or self.faults:
            return False
        return not any(use.name_node.unseen for use in self.uses)


def class_origin(definition: Expr) -> Origin:
    """The words `class Name`."""
    origin = definition.origin()
    return origin._replace(end=origin.start + len(f"class {definition.node.name}"))


def target_of(definition: Expr) -> str:
    return f"{definition.scope.module.path}:{definition.node.name}"


def unknown_pipeline(name: str, origin: Origin) -> Computed:
    return Computed(name, origin, essential=True, detail=UnknownPart.PIPELINE)


class PipelineReader:
    """Collects the members of pipeline classes as ETLantic does."""

    def __init__(self, classes: ClassHierarchy, evaluate: Evaluator) -> None:
        self._classes = classes
        self._evaluate = evaluate

    def contents(self, definitions: Iterable[Expr]) -> AssetsInUse:
        members: dict[Expr, list[Member]] = {}
        subpipelines = set()
        pending = list(definitions)
        for definition in pending:
            if definition in members:
                continue
            members[definition] = self._members(definition)
            children = [member for member in members[definition] if isinstance(member, Expr)]
            subpipelines.update(children)
            pending += children

        contents = AssetsInUse([], [], set())
        for definition, own_members in members.items():
            for ancestor in self._classes.lineage(definition):
                contents.scripts.add(ancestor.scope.module.path)
            for member in own_members:
                if isinstance(member, AssetUse):
                    contents.uses.append(member._replace(in_subpipeline=definition in subpipelines))
                elif isinstance(member, Computed):
                    contents.faults.append(member)
        return contents

    def asset_use(self, kind: str, call: Expr, caller: Expr | None = None) -> AssetUse:
        """The asset of a call such as `Extract(...)`. `caller` called the function around it."""
        arguments = Arguments(call, _POSITIONAL_PARAMETERS[kind])
        argument = arguments.get("asset") or arguments.get("binding")
        if self._has_own_constructor(call) or (argument is None and arguments.open):
            name = Node(Unseen.COMPUTED, call.origin("asset"))
        elif argument is None:
            name = Node(None, call.origin("asset"))
        else:
            name = self._evaluate(_passed_by_caller(argument, caller), "asset")
        declared_with = kind
        if "binding" in arguments and kind in ("Extract", "Load"):
            declared_with = "binding="
        return AssetUse(name, kind in _SINKS, declared_with, call.function.origin(declared_with))

    def _has_own_constructor(self, call: Expr) -> bool:
        own_class = self._classes.class_behind(call.function)
        if own_class is None:
            return False
        for ancestor in self._classes.lineage(own_class):
            if "__init__" in ancestor.scope.module.scopes[ancestor.node].bindings:
                return True
        return False

    def _members(self, definition: Expr) -> list[Member]:
        """A class's members. A subclass replaces one only with another of the same name."""
        by_name: dict[object, list[Member]] = {}
        for ancestor in reversed(self._classes.lineage(definition)):
            # ETLantic takes no members from a plain mixin.
            if self._classes.is_pipeline(ancestor) or self._classes.has_unknown_base(ancestor):
                for name, declared in self._own_members(ancestor):
                    if declared:
                        by_name[name] = declared
        members = []
        for declared in by_name.values():
            members += declared
        return members

    def _own_members(self, definition: Expr) -> Iterator[tuple[object, list[Member]]]:
        """What each statement of a class declares, under its attribute's name if it has one."""
        body = definition.scope.module.scopes[definition.node]
        for statement in definition.node.body:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(name)], value=value)
                    | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
                ) if not isinstance(value, ast.IfExp):
                    if not name.startswith("_"):
                        yield name, self._declared_by(Expr(value, body))
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    pass
                case _:
                    members = []
                    for node in ast.walk(statement):
                        if isinstance(node, ast.Call):
                            members += self._declared_by(Expr(node, body))
                    yield statement, list(map(_as_conditional, members))

    def _declared_by(self, value: Expr, caller: Expr | None = None) -> list[Member]:
        call = self._classes.code.call_behind(value)
        if call is None:
            return []
        function = call.function
        kinds = self._classes.library_classes(function) & _POSITIONAL_PARAMETERS.keys()
        if kinds:
            return [self.asset_use(min(kinds), call, caller)]
        if isinstance(function.node, ast.Attribute) and function.node.attr == "subpipeline":
            child = self._classes.class_behind(call.part(function.node.value))
            return [child or unknown_pipeline("subpipeline", function.origin())]
        if caller is not None:
            return []
        results = returned_by(call, self._classes.code)
        members = []
        for result in results:
            members += self._declared_by(result, call)
        if len(results) > 1:
            return list(map(_as_conditional, members))
        return members


def _as_conditional(member: Member) -> Member:
    if isinstance(member, AssetUse):
        return member._replace(conditional=True)
    return member


def _passed_by_caller(argument: Expr, caller: Expr | None) -> Expr:
    """The caller's argument, if `argument` is a parameter that the function leaves alone."""
    function = argument.scope.node
    if caller is None or not isinstance(function, ast.FunctionDef):
        return argument
    if not isinstance(argument.node, ast.Name):
        return argument
    name = argument.node.id
    if argument.scope.bindings.get(name) != [None]:
        return argument
    positional = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
    return Arguments(caller, positional).get(name, argument)
