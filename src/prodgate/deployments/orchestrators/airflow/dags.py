"""Airflow's library: DAGs, task groups, operators and task decorators."""

import ast
import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from prodgate.analysis.python import Expr, last_name
from prodgate.analysis.python.interpreter.classes import ProjectClass
from prodgate.analysis.python.interpreter.runtime import Library
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    Value,
    function,
    items_of,
    new_list,
)
from prodgate.analysis.python.program import Program
from prodgate.deployments.orchestrators.airflow import containers, cosmos
from prodgate.deployments.orchestrators.airflow.bash import run_bash
from prodgate.deployments.orchestrators.airflow.workers import dags_folder
from prodgate.deployments.orchestrators.cron import cron_faults
from prodgate.deployments.orchestrators.following import names_tool
from prodgate.deployments.orchestrators.objects import (
    Effect,
    Record,
    constructor,
    decorator,
    first_given,
    function_with,
    name_of,
    spread,
)
from prodgate.deployments.orchestrators.tasks import Task, TaskCode
from prodgate.deployments.orchestrators.workers import Worker
from prodgate.deployments.process import Variable
from prodgate.deployments.text import Text

_DAG, _GROUP = "DAG", "TaskGroup"
_SCHEDULES = ("schedule", "schedule_interval", "timetable")
# The operators and decorators that call a function in the worker's own Python, and in another.
_PYTHON_OPERATORS = ("PythonOperator", "BranchPythonOperator", "ShortCircuitOperator")
_OWN_DECORATORS = ("python", "bash", "branch", "short_circuit", "sensor")
_OTHER_DECORATORS = ("virtualenv", "external_python", "docker", "kubernetes", "kubernetes_cmd")
# The arguments in which an operator that is not followed may be given a command.
_COMMANDS = ("command", "commands", "cmds", "bash_command", "arguments", "overrides")
# What `default_args` that are out of sight may well hold.
_UNSEEN_DEFAULTS = dict.fromkeys(("cwd", "env", "append_env", "env_vars"), UNKNOWN)


class AirflowCode(TaskCode):
    """One file of the DAG folder."""

    def __init__(self, worker: Worker, program: Program, path: str) -> None:
        super().__init__(worker, program)
        self._latest_dag = NONE  # that of a task which is added to its DAG only later
        self._starters = {"BashOperator": partial(run_bash, path)}
        for name, start in containers.OPERATORS.items():
            self._starters[name] = partial(start, worker.platforms)
        libraries = self.runtime.libraries
        libraries |= dict.fromkeys(("airflow", "airflow_dbt", "airflow_dbt_python"), self._find)
        libraries["cosmos"] = self._find_in_cosmos
        libraries["kubernetes"] = containers.find_model
        libraries["dlt"] = partial(self._find_in_dlt, libraries.get("dlt", lambda _: None))
        for name in ("", "../plugins", "../config"):
            folder = posixpath.normpath(posixpath.join(dags_folder(worker), name))
            found = worker.process.files.find_folder(folder)
            if found is not None:
                self.runtime.importer.folders.append(found)
        program.import_file(path)

    def unfollowed(self) -> Iterator[Expr]:
        """The project's own operators that are used, and that name a tool or wrap a shell."""
        for own in self.runtime.definitions:
            if not isinstance(own, ProjectClass) or not own.instances:
                continue
            for base in own.definition.node.bases:
                text = ast.unparse(own.definition.node)
                if last_name(base) == "BashOperator":
                    text += "".join(module.source.text for module in self.program.modules)
                if last_name(base).endswith("Operator") and names_tool(self.worker.platforms, text):
                    yield own.definition.part(base)

    def _find(self, dotted: str) -> Value | None:
        """Classes go by their names, since their modules move between releases."""
        owner, name = f".{dotted}".split(".")[-2:]
        if name in (_DAG, _GROUP):
            return function(lambda call: self._open(Record(call, "dag_id", name)))
        if name == "dag" and owner != "models":
            return function(decorator(partial(self._scope_function, _DAG), "dag_id"))
        if name == "Secret":
            return constructor(name, "deploy_type deploy_target secret key")
        if name.endswith("Operator") and name != "BaseOperator":
            return _operator(partial(self._add_operator, name))
        if owner not in ("sdk", "decorators"):
            return None
        if name == "task_group":
            return function(decorator(partial(self._scope_function, _GROUP)))
        if name == "asset":
            return function(decorator(self._add_asset))
        if name in ("task", "setup", "teardown"):
            kinds = {kind: self._decorator(kind) for kind in _OWN_DECORATORS + _OTHER_DECORATORS}
            return function_with(kinds["python"], **kinds)
        return None

    def _find_in_cosmos(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if name in ("DbtDag", "DbtTaskGroup") or name.endswith("Operator"):
            return _operator(partial(self._add_cosmos, name))
        return cosmos.find_configuration(name)

    def _find_in_dlt(self, library: Library, dotted: str) -> Value | None:
        if dotted.endswith(".PipelineTasksGroup"):
            add = self._add_pipeline
            return constructor("", "pipeline_name", add_run=add, run=add)
        return library(dotted)

    # DAGs and task groups

    def _open(self, scope: Record) -> Value:
        if scope.kind == _DAG:
            self._latest_dag = Value(scope)
            for key in _SCHEDULES:
                self.load_facts += cron_faults(scope.get(key), self.runtime.context)
        return Value(scope)

    def _scope_function(self, kind: str, body: Value, options: Record) -> Value:
        """A function under `@dag` or `@task_group` runs as if inside a `with` statement."""

        def build(given: Record, call: PythonCall) -> Value:
            given.kind = kind
            given.arguments.setdefault("dag_id", Value(name_of(body)))
            self.runtime.entered.append(self._open(given))
            self.runtime.call(body, call)
            return self.runtime.entered.pop()

        return _decorated(build, options)

    def _scopes(self, operator: Record, kind: str, argument: str) -> list[Record]:
        """The DAGs or the groups around a task, from the inside out."""
        values = [operator.get(argument), *reversed(self.runtime.entered), self._latest_dag]
        return [
            one.data for one in values if isinstance(one.data, Record) and one.data.kind == kind
        ]

    # Tasks

    def _add(self, operator: Record, body: Callable[[], object], name: str, **more: Any) -> None:
        no_dag = Record(PythonCall(operator.expr, (), {}))
        dag = next(iter(self._scopes(operator, _DAG, "dag")), no_dag)
        for scope in (operator, *self._scopes(operator, _GROUP, "task_group"), dag):
            defaults = spread(scope.arguments.get("default_args", NONE), operator.expr)
            operator.arguments = defaults.keywords | operator.arguments
            if defaults.open:
                operator.arguments = _UNSEEN_DEFAULTS | operator.arguments
        operator.arguments["template_searchpath"] = dag.arguments.get("template_searchpath", NONE)
        queue = first_given(operator.get("queue"), Value("default")).text
        if queue and self.worker.queues and queue not in self.worker.queues.split(","):
            body = tuple  # Another worker runs it.
        group = dag.get("dag_id").text
        scheduled = any(dag.arguments.get(key, NONE).data is not None for key in _SCHEDULES)
        name = operator.get("task_id").text or name or group
        origin = operator.expr.function.origin()
        self.add_task(Task(origin, name, body, group=group, scheduled=scheduled, **more))

    def _add_operator(self, kind: str, call: PythonCall) -> None:
        operator = Record(call, "", kind)
        if kind in self._starters:
            start = partial(self._starters[kind], operator)
            self._add(operator, partial(self.start, call.expr, start), "")
        elif kind in _PYTHON_OPERATORS or "python_callable" in operator.arguments:
            is_elsewhere = kind not in _PYTHON_OPERATORS
            self._add(operator, partial(self._run_python, operator), "", is_elsewhere=is_elsewhere)
        else:
            self._add(operator, partial(self._run_other, operator), "")

    def _decorator(self, kind: str) -> Effect:
        """`@task.KIND`."""
        add = partial(self._add_function, kind)
        return decorator(lambda body, options: _decorated(partial(add, body), options))

    def _add_function(self, kind: str, body: Value, operator: Record, call: PythonCall) -> Value:
        def run() -> None:
            result = self.runtime.call(body, _with_templates_unknown(call))
            if kind == "bash":
                operator.arguments["bash_command"] = result
                self.start(operator.expr, partial(self._starters["BashOperator"], operator))

        self._add(operator, run, name_of(body), is_elsewhere=kind in _OTHER_DECORATORS)
        return UNKNOWN

    def _add_asset(self, body: Value, options: Record) -> Value:
        """An asset is a DAG with one task."""
        options.kind = _DAG
        self._open(options)
        return self._add_function("python", body, options, spread(UNKNOWN, options.expr))

    def _add_cosmos(self, kind: str, call: PythonCall) -> None:
        operator = Record(call, "", kind)
        if kind == "DbtDag":
            self._open(Record(call, "dag_id", _DAG))
        start = partial(self.start, call.expr, partial(cosmos.run_dbt, operator))
        self._add(operator, start, operator.get("group_id").text)

    def _add_pipeline(self, group: Record, call: PythonCall) -> Value:
        """dlt's task group makes dlt read the settings in the DAG folder."""
        pipeline, data = call.argument(0, "pipeline"), call.argument(1, "data")

        def run() -> None:
            drop = self.runtime.attribute(pipeline, "drop", call.expr)
            self.run_pipeline(self.runtime.call_plain(drop, call.expr), data, call)

        folder = Variable(Text.plain(dags_folder(self.worker)), group.expr.function.origin())
        operator, name = Record(call._replace(keywords={})), group.get("pipeline_name").text
        self._add(operator, run, name, variables={"DLT_PROJECT_DIR": folder})
        return UNKNOWN

    def _run_python(self, operator: Record) -> None:
        items, is_open = items_of(first_given(operator.get("op_args"), new_list([])))
        call = spread(operator.get("op_kwargs"), operator.expr)
        call = call._replace(positional=items, open=call.open or is_open)
        self.runtime.call(operator.get("python_callable"), _with_templates_unknown(call))

    def _run_other(self, operator: Record) -> None:
        """An operator that may start a command somewhere else."""
        given = new_list(operator.get(name) for name in _COMMANDS if name in operator.arguments)
        if operator.kind.startswith("Dbt") and not operator.kind.startswith("DbtCloud"):
            self.gaps.append(operator.expr.function.origin())
        else:
            self.start(operator.expr, lambda task: task.run_elsewhere(given))


def _with_templates_unknown(call: PythonCall) -> PythonCall:
    def rendered(value: Value) -> Value:
        if "{{" in value.text:
            return UNKNOWN
        return value

    keywords = {name: rendered(value) for name, value in call.keywords.items()}
    return call._replace(positional=list(map(rendered, call.positional)), keywords=keywords)


def _operator(add: Effect, given: PythonCall | None = None, **methods: Effect) -> Value:
    """What adds a task when it is called or expanded. `given` are the arguments of `partial`."""

    def called(call: PythonCall) -> Value:
        if given:
            call = PythonCall(given.expr, (), given.keywords | call.keywords, call.open)
        return add(call) or UNKNOWN

    def expand(call: PythonCall) -> Value:
        return called(call._replace(keywords=dict.fromkeys(call.keywords, UNKNOWN)))

    return function_with(
        called,
        partial=lambda call: _operator(add, call),
        expand=expand,
        expand_kwargs=lambda call: called(spread(UNKNOWN, call.expr)),
        **methods,
    )


def _decorated(add: Callable[[Record, PythonCall], Value], options: Record) -> Value:
    """A function under one of Airflow's decorators. Each call gets a copy of the options."""

    def with_more(keywords: dict[str, Value]) -> Record:
        return Record(PythonCall(options.expr, (), options.arguments | keywords, options.is_open))

    return _operator(
        lambda call: add(with_more({}), call),
        override=lambda call: _decorated(add, with_more(call.keywords)),
    )
