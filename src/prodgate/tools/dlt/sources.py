"""The sources and resources that a project's Python uses, with their sections and the arguments that it passes."""

import ast
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.documents.python import Arguments, Evaluator, Expr, Function
from prodgate.model import Node, Origin
from prodgate.tools.dlt.arguments import Injection, Parameter, marker_of, signature
from prodgate.tools.dlt.flow import INJECTORS, Flow, decorator_of
from prodgate.tools.dlt.lookup import Keys, Search
from prodgate.tools.dlt.pipelines import Pipeline

_MOST_RENAMES = 10
_DATABASE = (Parameter("credentials", Origin(), "url", required=True, secret=True),)
_FILES = (Parameter("bucket_url", Origin(), "string", required=True), Parameter("credentials", Origin(), "class"))
# The section and the needs of each source that comes with dlt.
BUILT_IN: dict[str, tuple[str, Sequence[Parameter]]] = {
    "sql_database": ("sql_database", _DATABASE),
    "sql_table": ("sql_database", _DATABASE),
    "filesystem": ("filesystem", _FILES),
    "readers": ("filesystem", _FILES),
    "rest_api": ("rest_api", (Parameter("client", Origin()), Parameter("resources", Origin()))),
}


class _Callable(NamedTuple):
    """A decorated function, under the section and name that it has at some point in the code."""

    kind: str
    section: Node
    name: Node
    parameters: Sequence[Parameter]


def built_in_parameters(name: str, origin: Origin) -> list[Parameter]:
    return [parameter._replace(origin=origin) for parameter in BUILT_IN[name][1]]


def source_search(section: str, name: str, origin: Origin, pipelines: Keys, by_name: bool = True) -> Search:
    """`by_name` adds the short form `sources.NAME`, which dlt has had since 1.23."""
    full, own, *rest = Search.narrowing(("sources", section, name), origin).sections
    return Search((full, own, *([("sources", name)] if by_name and name != section else []), *rest), origin, pipelines)


class Sources:
    def __init__(
        self, flow: Flow, evaluate: Evaluator, pipelines: Sequence[Pipeline], any_name: Keys, by_name: bool
    ) -> None:
        self.flow, self.evaluate, self.pipelines = flow, evaluate, pipelines
        self.any_name, self.by_name = any_name, by_name

    def injections(self) -> Iterator[Injection]:
        code = self.flow.code
        for module in self.flow.modules:
            for definition in module.definitions:
                if isinstance(definition.node, Function) and (found := decorator_of(definition, code, list(INJECTORS))):
                    yield from self._of_definition(definition, *found)
        for name, (section, _) in BUILT_IN.items():
            for use in self.flow.library_uses(f"dlt.sources.{section}.{name}"):
                source = _Callable("source", Node(section), Node(name), built_in_parameters(name, use.origin(name)))
                yield from self._follow(use, source, _MOST_RENAMES)

    def _of_definition(self, definition: Expr, decorator_name: str, decorator: Expr) -> Iterator[Injection]:
        parameters = signature(definition)
        if any(parameter.injected for parameter in parameters):
            name = Node(definition.node.name, definition.origin())
            function = _Callable(INJECTORS[decorator_name], self._section(definition), name, parameters)
            function = self._renamed(function, decorator) if isinstance(decorator.node, ast.Call) else function
            if decorator_name == "dlt.transformer":
                function = function._replace(parameters=parameters[1:])
            for use in self.flow.uses_of(definition.node.name, definition.node):
                yield from self._follow(use, function, _MOST_RENAMES)

    def _section(self, definition: Expr) -> Node:
        module = definition.scope.module
        if isinstance(named := self.flow.code.lookup("__source_name__", module.scope), Expr):
            return self.evaluate(named)
        folder, name = posixpath.split(module.source.path.removesuffix(".py"))
        return Node(posixpath.basename(folder) if name == "__init__" else name)

    def _renamed(self, function: _Callable, call: Expr) -> _Callable:
        arguments = Arguments(call)
        changed = {key: self.evaluate(arguments[key]) for key in ("section", "name") if key in arguments}
        return function._replace(
            section=changed.get("section", function.section), name=changed.get("name", function.name)
        )

    def _follow(self, use: Expr, function: _Callable, renames_left: int) -> Iterator[Injection]:
        """Follow a use outward, through renamings and variables, to where it is called or handed over."""
        parent = use.part(use.parent)
        if not self.flow.runs(use.scope) or not renames_left:
            return
        if isinstance(parent.node, ast.Call) and parent.node.func is use.node:
            yield self._injection(function, use, parent)
        elif isinstance(parent.node, ast.Attribute) and isinstance(parent.parent, ast.Call):
            call = use.part(parent.parent)
            if parent.node.attr in ("clone", "with_args"):
                yield from self._follow(call, self._renamed(function, call), renames_left - 1)
            else:
                yield self._injection(function, use, call, is_open=parent.node.attr != "bind")
        elif (uses := self.flow.variable_uses(use)) is not None:
            for later in uses:
                yield from self._follow(later, function, renames_left - 1)
        else:
            yield self._injection(function, use, None, is_open=not _is_evaluated(use))

    def _injection(self, function: _Callable, use: Expr, call: Expr | None, is_open: bool = False) -> Injection:
        section, name = function.section.text, function.name.text
        given = {}
        if call and not is_open:
            arguments = Arguments(call, [parameter.name for parameter in function.parameters])
            given = {key: self.evaluate(value, key) for key, value in arguments.items() if not marker_of(value.node)}
            is_open = arguments.open
        search = source_search(section or "*", name or "*", use.origin(), self._prefixes(use), self.by_name)
        owner = f"{function.kind} `{name or section}`"
        is_open = is_open or not (section and name)
        return Injection(owner, ("sources", section or "*"), search, function.parameters, given, is_open)

    def _prefixes(self, use: Expr) -> Keys:
        """A source takes the prefix of the pipeline that was created last before it is called."""
        beside = [p for p in self.pipelines if p.call and p.call.scope is use.scope]
        earlier = [p for p in beside if p.origin.start < use.origin().start]
        candidates = earlier[-1:] or [p for p in self.pipelines if p not in beside]
        names = [p.name for p in candidates if p.name]
        return (*dict.fromkeys(names), *(self.any_name if len(names) < len(candidates) else ()))


def _is_evaluated(use: Expr) -> bool:
    """Whether a resource that is not called goes straight into a run, and so gets no arguments from code."""
    while isinstance(use.parent, ast.List | ast.Tuple | ast.BinOp):
        use = use.part(use.parent)
    if isinstance(use.parent, ast.Call):
        return getattr(use.parent.func, "attr", "") in ("run", "extract")
    return isinstance(use.parent, ast.Return | ast.Yield) and bool(getattr(use.scope.node, "decorator_list", None))
