"""The sources and resources that a project's Python uses, with their sections and the arguments that it passes."""

import ast
import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prodgate.analysis.python import Arguments, Evaluator, Expr
from prodgate.tools.dlt.code.flow import INJECTORS, Flow, decorator_of
from prodgate.tools.dlt.code.pipelines import Pipeline
from prodgate.tools.dlt.code.signatures import Parameter, marker_of, signature
from prodgate.tools.dlt.code.usage import FunctionKind, SourceCall

_MOST_STEPS = 10
_COMPUTED = "*"
_CHAINED = ("add_", "apply_hints", "parallelize")


class Callee(NamedTuple):
    """A decorated function, under the section and name that it has at some point in the code.

    If it is `open`, the signature does not tell what is needed. One that is `bound` gets arguments apart from its use.
    """

    kind: str
    section: str
    name: str
    parameters: Sequence[Parameter]
    open: bool = False
    bound: bool = False


_LOGIN = Parameter("credentials", kind="url", required=True, secret=True)
_SCHEMA = Parameter("schema", kind="string")
_FILES = (
    Parameter("bucket_url", kind="string", required=True),
    Parameter("credentials", kind="class", secret=True),
    Parameter("file_glob", kind="string"),
)
_TABLES = (_LOGIN, _SCHEMA, Parameter("metadata"), Parameter("table_names", kind="array"))
_ENDPOINTS = (
    Parameter("client", kind="object", required=True),
    Parameter("resources", kind="array", required=True),
    Parameter("resource_defaults", kind="object"),
)
# The sources that come with dlt, each with its first few parameters.
BUILT_IN = {
    "sql_database": Callee("source", "sql_database", "sql_database", _TABLES),
    "sql_table": Callee(
        "resource",
        "sql_database",
        "sql_table",
        (_LOGIN, Parameter("table", kind="string"), _SCHEMA),
    ),
    "filesystem": Callee("resource", "filesystem", "filesystem", _FILES),
    "readers": Callee("source", "filesystem", "readers", _FILES),
    "rest_api": Callee("source", "rest_api", "rest_api", _ENDPOINTS),
}


class _Use(NamedTuple):
    """Where a function is called or handed over. `call` passes its arguments."""

    callee: Callee
    place: Expr
    call: Expr | None = None
    doubt: str = ""


class Sources:
    """`any_name` holds the prefixes that a pipeline whose name is computed may have."""

    def __init__(
        self,
        flow: Flow,
        evaluate: Evaluator,
        pipelines: Sequence[Pipeline],
    ) -> None:
        self.flow, self.evaluate, self.pipelines = flow, evaluate, pipelines
        self._uses: dict[ast.AST, list[_Use]] = {}

    def injections(self) -> Iterator[SourceCall]:
        for definition in self.flow.functions():
            if found := decorator_of(definition, self.flow.code, INJECTORS):
                self._uses[definition.node] = list(self._of_definition(definition, *found))
        for use in [
            *(use for uses in self._uses.values() for use in uses),
            *self._of_wrapped(),
            *self._of_built_ins(),
        ]:
            if any(parameter.injected for parameter in use.callee.parameters):
                yield from (self._injection(use, section) for section in self._sections(use))

    def _of_wrapped(self) -> Iterator[_Use]:
        """`dlt.resource(function)` does what the decorator does."""
        for name in INJECTORS:
            for call in self.flow.calls_to(name):
                function = (
                    self.flow.code.function_behind(call.part(call.node.args[0]))
                    if call.node.args
                    else None
                )
                if function and not function.node.decorator_list:
                    callee = self._renamed(self._callee(function, name), Arguments(call))
                    yield from self._follow(call, callee, _MOST_STEPS)

    def _callee(self, definition: Expr, injector: str) -> Callee:
        parameters = signature(definition, self.flow.code)[injector == "dlt.transformer" :]
        return Callee(
            INJECTORS[injector], self._module_section(definition), definition.node.name, parameters
        )

    def _of_built_ins(self) -> Iterator[_Use]:
        for name, callee in BUILT_IN.items():
            for place in self.flow.library_uses(f"dlt.sources.{callee.section}.{name}"):
                own = [
                    parameter._replace(origin=place.origin(name)) for parameter in callee.parameters
                ]
                yield from self._follow(place, callee._replace(parameters=own), _MOST_STEPS)

    def _of_definition(
        self, definition: Expr, decorator_name: str, decorator: Expr
    ) -> Iterator[_Use]:
        places = self.flow.uses_of(definition.node.name, definition.node)
        is_bound = any(getattr(place.parent, "attr", "") == "bind" for place in places)
        callee = self._callee(definition, decorator_name)._replace(bound=is_bound)
        if isinstance(decorator.node, ast.Call):
            callee = self._renamed(callee, Arguments(decorator))
        for place in places:
            yield from self._follow(place, callee, _MOST_STEPS)

    def _module_section(self, definition: Expr) -> str:
        module = definition.scope.module
        if isinstance(named := self.flow.code.lookup("__source_name__", module.scope), Expr):
            return self.evaluate(named).text or _COMPUTED
        folder, name = posixpath.split(module.path.removesuffix(".py"))
        return posixpath.basename(folder) if name == "__init__" else name

    def _renamed(self, callee: Callee, arguments: Arguments) -> Callee:
        section, name = (
            self.evaluate(arguments[key]).text or _COMPUTED if key in arguments else old
            for key, old in (("section", callee.section), ("name", callee.name))
        )
        return callee._replace(
            section=section, name=name, open=callee.open or arguments.open or "spec" in arguments
        )

    def _follow(self, place: Expr, callee: Callee, steps_left: int) -> Iterator[_Use]:
        """Follow a use outward, through renamings and variables, to where it is called or handed over."""
        if not (self.flow.runs(place.scope) and steps_left):
            return
        parent = place.part(place.parent)
        if isinstance(parent.node, ast.Call) and parent.node.func is place.node:
            yield _Use(callee, place, parent)
        elif isinstance(parent.node, ast.Attribute) and isinstance(parent.parent, ast.Call):
            yield from self._method(
                parent.node.attr, place.part(parent.parent), callee, steps_left - 1
            )
        elif (later := self.flow.variable_uses(place)) is not None:
            for other in later:
                yield from self._follow(other, callee, steps_left - 1)
        else:
            doubt = "" if _is_evaluated(place) else "code might pass when it calls it"
            yield _Use(callee._replace(open=callee.open or callee.bound), place, doubt=doubt)

    def _method(self, name: str, call: Expr, callee: Callee, steps_left: int) -> Iterator[_Use]:
        if name in ("clone", "with_args", "with_name"):
            return self._follow(
                call, self._renamed(callee, Arguments(call, ("name", "section"))), steps_left
            )
        if name.startswith(_CHAINED):
            return self._follow(call, callee, steps_left)
        return iter(
            [_Use(callee, call, call) if name == "bind" else _Use(callee._replace(open=True), call)]
        )

    def _sections(self, use: _Use) -> list[str]:
        """A resource takes the section of the source that it becomes part of; `sql_table` that of any caller."""
        callee = use.callee
        if callee.kind == "source":
            return [callee.section]
        sections: list[str] = []
        for caller in self.flow.callers(use.place.scope, self._uses):
            outer = [other.callee for other in self._uses[caller]] if caller else [callee]
            sections += (
                o.section if o.kind == "source" or callee.name == "sql_table" else callee.section
                for o in outer
            )
        return list(dict.fromkeys(sections))

    def _injection(self, use: _Use, section: str) -> SourceCall:
        callee, given, name = use.callee, {}, use.callee.name
        is_open = callee.open or _COMPUTED in (section, name)
        if use.call:
            arguments = Arguments(use.call, [parameter.name for parameter in callee.parameters])
            given = {
                key: self.evaluate(value, key)
                for key, value in arguments.items()
                if not marker_of(value.node)
            }
            is_open |= arguments.open
        if name == "sql_table" and "table" in given:
            name = given["table"].text or name
        return SourceCall(
            FunctionKind(callee.kind),
            callee.name,
            section,
            name,
            use.place.origin(),
            callee.parameters,
            given,
            self._prefixes(use),
            is_open,
            bool(use.doubt),
            built_in=callee.name if callee.name in BUILT_IN else "",
        )

    def _prefixes(self, use: _Use) -> tuple[str | None, ...]:
        """A source takes the prefix of the pipeline created last before it is called; a resource waits for its run."""
        scope, start = use.place.scope, use.place.origin().start
        nearby = [p for p in self.pipelines if p.call and p.call.scope.module is scope.module]
        beside = [p for p in nearby if p.call and p.call.scope is scope]
        candidates = [p for p in beside if p.origin.start < start][-1:]
        if not candidates and use.callee.kind == "resource":
            candidates = beside
        if not candidates:
            candidates = [p for p in nearby if p not in beside] if beside else list(self.pipelines)
        return tuple(dict.fromkeys(p.name for p in candidates))


def _is_evaluated(place: Expr) -> bool:
    """Whether a resource that is not called goes straight into a run, and so gets no arguments from code."""
    while isinstance(place.parent, ast.List | ast.Tuple | ast.BinOp):
        place = place.part(place.parent)
    if isinstance(place.parent, ast.Call):
        return getattr(place.parent.func, "attr", "") in ("run", "extract")
    return isinstance(place.parent, ast.Return | ast.Yield) and bool(
        getattr(place.scope.node, "decorator_list", None)
    )
