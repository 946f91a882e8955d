"""The assets that a pipeline class names."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.model import Computed, Node, Origin, Unseen
from prodgate.tools.etlantic.classes import Classes
from prodgate.tools.etlantic.scripts import returned_by

# Each way to declare an end of a pipeline: its positional parameters, and whether it writes.
_ENDS = {
    "Extract": (("asset",), False),
    "Load": (("input", "asset"), True),
    "Source": (("asset",), False),
    "Sink": (("input", "asset"), True),
    "extract_node": ((), False),
    "load_node": ((), True),
}
_PLAIN_BASES = ("etlantic.", "typing.", "abc.")


class Asset(NamedTuple):
    """A use of an asset. `spelling` is the class, or `binding=`, that declares it. Code may skip one not `certain`."""

    name: Node
    writes: bool
    spelling: str = ""
    declared_at: Origin = Origin()
    certain: bool = True


Member = (
    Asset | Expr | Computed
)  # an end, a subpipeline's class, or a subpipeline that cannot be followed


def class_origin(definition: Expr) -> Origin:
    origin = definition.origin()
    return origin._replace(end=origin.start + len(f"class {definition.node.name}"))


def unfollowed(origin: Origin) -> Computed:
    fix = "define it in this repository, as a subclass of `Pipeline`"
    return Computed(
        "all the assets of this pipeline, which is built or imported at run time", origin, fix
    )


def has_unknown_base(definition: Expr, classes: Classes) -> bool:
    return not all(base.startswith(_PLAIN_BASES) for base in classes.outside_bases(definition))


class Pipelines:
    def __init__(self, classes: Classes, evaluate: Evaluator) -> None:
        self.classes, self.code, self.evaluate = classes, classes.code, evaluate

    def assets(self, definitions: Iterable[Expr]) -> Iterator[Asset | Computed]:
        """The assets of these classes and of their subpipelines."""
        pending = list(definitions)
        seen = set(pending)
        for definition in pending:
            for member in self._members(definition):
                if not isinstance(member, Expr):
                    yield member
                elif member not in seen:
                    seen.add(member)
                    pending.append(member)

    def asset(self, kind: str, call: Expr, caller: Expr | None = None) -> Asset:
        """`caller` called the function in which `call` stands."""
        positional, writes = _ENDS[kind]
        arguments = Arguments(call, positional)
        spelling = "binding=" if "binding" in arguments and kind in ("Extract", "Load") else kind
        if self._has_own_constructor(call):
            name = Node(Unseen.COMPUTED, call.origin("asset"))
        elif written := arguments.get("asset") or arguments.get("binding"):
            name = self.evaluate(_passed_for(written, caller), "asset")
        else:
            name = Node(Unseen.COMPUTED if arguments.open else None, call.origin("asset"))
        return Asset(name, writes, spelling, call.function.origin(spelling))

    def _has_own_constructor(self, call: Expr) -> bool:
        own = self.classes.named_by(call.function)
        lineage = self.classes.lineage(own) if own else ()
        return any(
            "__init__" in ancestor.scope.module.scopes[ancestor.node].bindings
            for ancestor in lineage
        )

    def _members(self, definition: Expr) -> Iterator[Member]:
        """A subclass replaces a member only with another of the same name. A plain mixin has none."""
        by_name: dict[object, list[Member]] = {}
        for ancestor in reversed(self.classes.lineage(definition)):
            if self.classes.is_pipeline(ancestor) or has_unknown_base(ancestor, self.classes):
                by_name |= {
                    name: members for name, members in self._own_members(ancestor) if members
                }
        return (member for members in by_name.values() for member in members)

    def _own_members(self, definition: Expr) -> Iterator[tuple[object, list[Member]]]:
        body = definition.scope.module.scopes[definition.node]
        for statement in definition.node.body:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(name)], value=value)
                    | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
                ) if type(value) is not ast.IfExp:
                    yield (
                        name,
                        [] if name.startswith("_") else list(self._declared(Expr(value, body))),
                    )
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    pass
                case _:
                    calls = (
                        Expr(node, body) for node in ast.walk(statement) if type(node) is ast.Call
                    )
                    yield (
                        statement,
                        [_uncertain(member) for call in calls for member in self._declared(call)],
                    )

    def _declared(self, value: Expr, caller: Expr | None = None) -> Iterator[Member]:
        if (call := self.code.call_behind(value)) is None:
            return
        function = call.function
        if kinds := self.classes.library_classes(function) & _ENDS.keys():
            yield self.asset(min(kinds), call, caller)
        elif type(function.node) is ast.Attribute and function.node.attr == "subpipeline":
            yield self.classes.named_by(call.part(function.node.value)) or unfollowed(
                function.origin()
            )
        elif caller is None:
            results = returned_by(call, self.code)
            members = (member for result in results for member in self._declared(result, call))
            yield from members if len(results) == 1 else map(_uncertain, members)


def _uncertain(member: Member) -> Member:
    return member._replace(certain=False) if isinstance(member, Asset) else member


def _passed_for(written: Expr, caller: Expr | None) -> Expr:
    """The caller's argument, if `written` is a parameter that the function leaves alone."""
    function, name = written.scope.node, getattr(written.node, "id", "")
    if (
        caller is None
        or type(function) is not ast.FunctionDef
        or written.scope.bindings.get(name) != [None]
    ):
        return written
    positional = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
    return Arguments(caller, positional).get(name, written)
