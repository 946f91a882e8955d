"""The resources of a code location, as its assets get and use them."""

import ast
from collections.abc import Iterator
from functools import partial

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.classes import Instance
from prodgate.analysis.python.interpreter.functions import ProjectFunction
from prodgate.analysis.python.interpreter.runtime import LibraryResult
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    Value,
    function,
    one_of,
)
from prodgate.deployments.orchestrators.dagster import dbt
from prodgate.deployments.orchestrators.objects import (
    Record,
    constructor,
    first_given,
    function_with,
    spread,
)
from prodgate.deployments.orchestrators.task_process import TaskProcess
from prodgate.deployments.orchestrators.tasks import TaskCode
from prodgate.model import Origin, Reference

_DBT, _DLT, _VARIABLE = "DbtCliResource", "DagsterDltResource", "EnvVar"
_CONTEXT_NAMES = ("context", "_context", "context_", "_")
_DEEPEST = 3


class Resources:
    """Runs each asset with the resources that its parameters name."""

    def __init__(self, code: TaskCode) -> None:
        self._code = code
        self._by_key: dict[str, Value] = {}
        self._has_all_keys = True
        self._dbt_resources: list[Value] = []
        self._asset: dict[str, Value] = {}  # the options of the asset that is running
        self._has_loaded = False  # whether that asset has run its pipeline
        self.cli_calls: set[ast.AST] = set()
        self.classes = {
            _VARIABLE: function_with(self._new_variable, int=self._new_variable),
            _DBT: function(self._new_dbt_resource),
            _DLT: constructor(_DLT, run=self._run_dlt),
            "DbtProject": function(dbt.new_project),
            "PipesSubprocessClient": constructor("", "env cwd", run=self._run_subprocess),
        }

    def add(self, options: Record) -> None:
        """Notes the resources that a call is given."""
        for argument in ("resources", "resource_defs"):
            given = spread(options.get(argument), options.expr)
            self._has_all_keys = self._has_all_keys and not given.open
            for key, value in given.keywords.items():
                self._by_key[key] = one_of([self._by_key.get(key, value), value])

    def run_asset(self, body: Value, options: Record) -> None:
        runtime = self._code.runtime
        self._asset, self._has_loaded = options.arguments, False
        arguments = {}
        if isinstance(body.data, ProjectFunction):
            definition = body.data.definition
            for parameter in (*definition.node.args.args, *definition.node.args.kwonlyargs):
                arguments[parameter.arg] = self._argument(definition.part(parameter))
        runtime.escape(runtime.call(body, PythonCall(options.expr, (), arguments)))
        if not self._has_loaded:
            runtime.escape(options.get("dlt_pipeline"), options.get("dlt_source"))

    def _argument(self, parameter: Expr) -> Value:
        """An asset gets a resource by its name. Failing that, it gets the only one of its class."""
        name = parameter.node.arg
        if name in _CONTEXT_NAMES:
            resources = Record(PythonCall(parameter, (), self._by_key))
            return Value(Record(PythonCall(parameter, (), {"resources": Value(resources)})))
        found = self._by_key.get(name, UNKNOWN).present()
        annotation = ast.unparse(parameter.node.annotation or ast.Constant(""))
        unknown = spread(UNKNOWN, parameter)
        keys = [key for key, one in self._by_key.items() if _kinds(one) & {annotation}]
        has_all_keys = self._has_all_keys and not self._code.mentions("merge", "to_job")
        if keys and name not in self._by_key and has_all_keys:
            self._code.facts.append(Reference("resource", name, parameter.origin(), keys))
        if _DBT in annotation and found.is_unknown:
            found = one_of(self._dbt_resources or [Value(Record(unknown, "", _DBT))])
        self._code.needs.update(_variables_in(found))
        if _DBT in _kinds(found):
            return Value(Record(unknown, cli=lambda _, call: self._run_dbt(found, call)))
        if _DLT in annotation:
            return Value(Record(unknown, run=self._run_dlt))
        return found

    def _new_variable(self, call: PythonCall) -> Value:
        return Value(Record(call, "name", _VARIABLE, get_value=self._get_value))

    def _get_value(self, variable: Record, call: PythonCall) -> Value:
        arguments = [variable.get("name"), *call.values]
        return self._code.program.environ.getenv(PythonCall(call.expr, arguments, {}))

    def _resolved(self, value: Value) -> Value:
        """A resource's argument, with the text of an `EnvVar` filled in."""
        options = []
        for option in value.options:
            data = option.data
            if isinstance(data, Record) and data.kind == _VARIABLE:
                found = self._code.program.environ.read(data.get("name").text, data.expr)
                option = found.present().used_at(data.expr)
            options.append(option)
        return one_of(options, value.inputs)

    def _new_dbt_resource(self, call: PythonCall) -> Value:
        def cli(resource: Record, call: PythonCall) -> Value:
            return self._run_dbt(Value(resource), call)

        self._dbt_resources.append(Value(Record(call, dbt.RESOURCE_PARAMETERS, _DBT, cli=cli)))
        return self._dbt_resources[-1]

    def _run_dbt(self, resources: Value, call: PythonCall) -> Value:
        self.cli_calls.add(call.expr.node)
        asset = {"manifest": self._asset.get("manifest", NONE)}
        if "context" in call.keywords:
            asset = self._asset

        def start(task: TaskProcess) -> None:
            given = task.record(resources) or Record(spread(UNKNOWN, call.expr))
            arguments = {name: self._resolved(one) for name, one in given.arguments.items()}
            resource = Record(PythonCall(given.expr, (), arguments, given.is_open))
            dbt.run_cli(self._code, task, resource, call.argument(0, "args"), asset)

        return self._code.start(call.expr, start)

    def _run_dlt(self, resource: Record, call: PythonCall) -> Value:
        given = Record(call, "context dlt_source dlt_pipeline")
        self._has_loaded = True
        pipeline = first_given(given.get("dlt_pipeline"), self._asset.get("dlt_pipeline", NONE))
        source = first_given(given.get("dlt_source"), self._asset.get("dlt_source", NONE))
        self._code.run_pipeline(pipeline, source, call)
        return UNKNOWN

    def _run_subprocess(self, client: Record, call: PythonCall) -> Value:
        return self._code.start(call.expr, partial(_run_piped, client, Record(call)))


def _run_piped(client: Record, call: Record, task: TaskProcess) -> None:
    task.add_variables(client.get("env"))
    task.add_variables(call.get("env"))
    task.change_folder(first_given(call.get("cwd"), client.get("cwd")))
    task.run_words(task.command_words(call.get("command")))


def _kinds(value: Value) -> set[str]:
    return {option.data.kind for option in value.options if isinstance(option.data, Record)}


def _variables_in(resource: Value, depth: int = 0) -> Iterator[tuple[str, Origin]]:
    """The variables that a resource reads through `EnvVar`."""
    data = resource.data
    parts: list[Value] = []
    if isinstance(data, Record) and data.kind == _VARIABLE and data.get("name").text:
        yield data.get("name").text, data.expr.origin(data.get("name").text)
    elif isinstance(data, Record):
        parts = list(data.arguments.values())
    elif isinstance(data, LibraryResult):
        parts = data.made_by.values
    elif isinstance(data, Instance):
        parts = list(data.attributes.values())
    if depth < _DEEPEST:
        for part in parts:
            yield from _variables_in(part, depth + 1)
