"""Reads a dlt project's Python."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from prodgate.analysis.python import Arguments, Evaluator, Expr, Function, Import, Module
from prodgate.model import Run
from prodgate.tools.dlt.code import pipelines
from prodgate.tools.dlt.code.branches import is_certain
from prodgate.tools.dlt.code.flow import Flow
from prodgate.tools.dlt.code.overrides import RuntimeOverrides
from prodgate.tools.dlt.code.signatures import signature
from prodgate.tools.dlt.code.source_calls import BUILT_IN, Sources
from prodgate.tools.dlt.code.usage import (
    CodeUsage,
    ConfigUsage,
    DeclaredSource,
    DestinationChoice,
    KeyRead,
    Pipeline,
)
from prodgate.tools.protocol import ProfileRequest
from prodgate.workspace import Environment, ProjectFiles

_COMMAND = re.compile(r"""["'][\w.]+:(\w+)["']""")


class ProjectCode:
    """The Python of one project."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        commands = []
        if files.has("pyproject.toml"):
            commands = _COMMAND.findall(files.text(files.path("pyproject.toml")))
        self._flow = Flow(files.modules_using("dlt", _exported), files.code, commands)

    def pipeline_scripts(self) -> list[str]:
        """The scripts that create a pipeline."""
        return sorted({call.scope.module.path for call in self._flow.calls_to("dlt.pipeline")})

    def reached_scripts(self, run: Run, environment: Environment) -> list[str]:
        """The scripts whose pipelines a run creates."""
        return [path for path in self.pipeline_scripts() if path == run.script]

    def has_orchestrator(self) -> bool:
        return any(map(self._flow.imports, ("airflow", "dagster", "prefect")))

    def built_in_sources(self) -> Sequence[str]:
        return list(BUILT_IN)

    def declared_source(self, kind: str) -> DeclaredSource:
        """The function that the `type` of a source in dlt.yml names."""
        module, _, name = kind.rpartition(".")
        if name in BUILT_IN and (name == kind or kind.startswith("dlt.")):
            return DeclaredSource(BUILT_IN[name].parameters)
        files = self._files
        packages = [
            path.rpartition("/sources/")[0] for path in files.scripts if "/sources/" in path
        ]
        importers = [
            posixpath.join(f, "__init__.py") for f in dict.fromkeys([files.root, *packages])
        ]
        for importer in importers:
            for dotted in (
                kind,
                f"sources.{kind}",
                f"sources.{kind}.{kind}",
                f"sources.{kind}.source",
            ):
                function = files.code.imported(Import(dotted, 0, importer))
                if isinstance(function, Expr) and isinstance(function.node, Function):
                    return DeclaredSource(signature(function, files.code))
        places = [module, f"sources.{module}"] if module else [f"sources.{name}"]
        found = [files.code.module(Import(place, 0, i)) for i in importers for place in places]
        if module and not any(found):
            return DeclaredSource(
                None, not (module.startswith("sources.") and files.files_in("sources"))
            )
        return DeclaredSource(
            None, any(one and (not module or name in one.scope.bindings) for one in found)
        )

    def usage(self, request: ProfileRequest) -> CodeUsage:
        """What the code of a run, of some scripts or of the whole project asks of dlt."""
        flow = self._flow
        overrides = RuntimeOverrides(self._files, flow, request.environment)
        found = pipelines.python_pipelines(flow, overrides.evaluate)
        group = ConfigUsage(
            overrides.environment,
            overrides.tables["dlt.secrets"],
            overrides.tables["dlt.config"],
            [_pipeline(one) for one in found],
            list(Sources(flow, overrides.evaluate, found).injections()),
            list(_reads(flow, overrides.evaluate)),
            overrides.has_dotenv,
            overrides.open,
        )
        return CodeUsage(
            [group],
            list(self._files.unread_scripts()),
            (),
            flow.texts,
            bool(flow.modules),
            flow.imports("airflow"),
            overrides.registers_provider,
        )


def _pipeline(old: pipelines.Pipeline) -> Pipeline:
    destination = DestinationChoice(*old.destination) if old.destination else None
    staging = DestinationChoice(*old.staging) if old.staging else None
    return Pipeline(
        old.name,
        old.origin,
        old.given,
        destination,
        staging,
        old.runs,
        old.open,
        old.unnamed,
        old.alternative,
        old.unset,
    )


def _reads(flow: Flow, evaluate: Evaluator) -> Iterator[KeyRead]:
    for accessor, secret in (("dlt.secrets", True), ("dlt.config", False)):
        found = [
            (e, e.part(e.node.slice), True)
            for e in flow.subscripts_of(accessor)
            if isinstance(e.node.ctx, ast.Load)
        ]
        for call in flow.calls_to(f"{accessor}.get", running=False):
            if field := Arguments(call, ("field",)).get("field"):
                found.append((call, field, False))
        for expr, key, subscript in found:
            text, runs = evaluate(key).text, flow.runs(expr.scope)
            path = tuple(text.split(".")) if text else None
            yield KeyRead(
                path,
                expr.origin(*path or ()),
                secret,
                runs,
                subscript and runs and is_certain(expr),
                subscript,
            )


def _exported(module: Module) -> Iterable[str]:
    yield from module.defined_names & module.scope.bindings.keys() - {"main"}
    for call in module.calls:
        match call.parent:
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Attribute(attr="pipeline") | ast.Name("pipeline"))
            ):
                yield from [name] if call.scope is module.scope else []
