"""Airflow's library: DAGs, operators and task decorators."""

import ast
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python import Expr, last_name
from prodgate.analysis.python.interpreter.classes import ProjectClass
from prodgate.analysis.python.interpreter.runtime import Library
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    entries_of,
    function,
    items_of,
    new_dict,
    new_list,
    returning,
    truth,
)
from prodgate.deployments.facts import EMPTY_FOLDER, Cause
from prodgate.deployments.orchestrators.airflow import containers, cosmos
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.objects import Made, constructor, decorator, first_given
from prodgate.deployments.orchestrators.tasks import TaskCode
from prodgate.deployments.orchestrators.workers import path_on
from prodgate.deployments.process import Variable
from prodgate.deployments.text import Text
from prodgate.model import Fault, Unknown

_MAKES_FILES = r"\b(?:git|cp|ln|tar|unzip|curl|wget|rsync|aws|gsutil|gcloud|az)\b"
_SCHEDULES = ("schedule", "schedule_interval", "timetable")
# The operators and decorators that call a function in the worker's own Python.
_PYTHON_OPERATORS = ("PythonOperator", "BranchPythonOperator", "ShortCircuitOperator")
_PYTHON_DECORATORS = ("task", "python", "branch", "short_circuit", "sensor", "setup", "teardown")
# The arguments in which an operator that is not followed may be given a command.
_COMMANDS = ("command", "commands", "cmds", "bash_command", "arguments", "overrides")


class Dag(NamedTuple):
    """What the tasks of a DAG share."""

    name: str = ""
    scheduled: bool = False
    defaults: Value = NONE  # its `default_args`
    template_folders: Value = NONE


class AirflowCode(TaskCode):
    """One file of the DAG folder."""

    def add_libraries(self) -> None:
        self._dag = Dag()  # A task belongs to the latest DAG, unless it names another.
        self.dags_folder = ""
        libraries = self.runtime.libraries
        libraries["airflow"] = self._find
        libraries["airflow_dbt"] = libraries["airflow_dbt_python"] = self._find
        libraries["cosmos"] = self._find_in_cosmos
        libraries["kubernetes"] = containers.find_model
        libraries["dlt"] = partial(self._find_in_dlt, libraries.get("dlt"))

    def load(self, path: str, folder: str) -> None:
        """`folder` is the DAG folder, as the worker sees it."""
        self.dags_folder = folder
        files = self.worker.process.machine.files
        for name in ("", "../plugins", "../config"):
            found = files.find_folder(posixpath.normpath(posixpath.join(folder, name)))
            if found is not None:
                self.runtime.importer.folders.append(found)
        self._file = path
        self.program.import_file(path)

    def unfollowed(self) -> Iterator[Expr]:
        """The project's own operators that are used, and that name a tool or wrap a shell."""
        for own in self.runtime.definitions:
            if not isinstance(own, ProjectClass) or not own.instances:
                continue
            for base in own.definition.node.bases:
                text = ast.unparse(own.definition.node).lower()
                if last_name(base) == "BashOperator":
                    text += "".join(module.source.text for module in self.program.modules)
                names_tool = any(name in text for name in self.platforms.tool_names)
                if last_name(base).endswith("Operator") and names_tool:
                    yield own.definition.part(base)

    def _find(self, dotted: str) -> Value | None:
        """Classes go by their names, since their modules move between releases."""
        owner, name = f".{dotted}".split(".")[-2:]
        if name == "DAG":
            return function(lambda call: Value(self._open_dag(Made(name, call, "dag_id"))))
        if name == "dag" and owner != "models":
            return decorator(self._dag_function, "dag_id")
        if name == "asset" and owner in ("sdk", "decorators"):
            return decorator(self._asset)
        if name in ("task", "setup", "teardown") and owner in ("sdk", "decorators"):
            return Value(_TaskDecorator(self))
        if name == "TaskGroup":
            return function(self._task_group)
        if name == "Secret":
            return constructor(name, "deploy_type deploy_target secret key")
        if name.endswith("Operator") and name != "BaseOperator":
            return Value(_Operator(partial(self.add_operator, name)))
        return None

    def _find_in_cosmos(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if name in ("DbtDag", "DbtTaskGroup") or name.endswith("Operator"):
            return Value(_Operator(partial(self._add_cosmos, name)))
        return cosmos.find_configuration(name)

    def _find_in_dlt(self, library: Library | None, dotted: str) -> Value | None:
        if dotted.endswith(".PipelineTasksGroup"):
            return constructor(
                "", "pipeline_name", dict.fromkeys(("add_run", "run"), self._add_pipeline)
            )
        if library is None:
            return None
        return library(dotted)

    # DAGs

    def _open_dag(self, made: Made) -> Made:
        self._dag = _dag_of(made)
        return made

    def _dag_function(self, body: Value, options: Made) -> Value:
        def build(call: PythonCall) -> Value:
            options.arguments.setdefault("dag_id", Value(_name_of(body)))
            self._open_dag(options)
            self.runtime.call(body, call)
            return Value(options)

        return function(build)

    def _asset(self, body: Value, options: Made) -> Value:
        self._open_dag(options)
        self.add_function("task", body, options, PythonCall(options.expr, (), {}, open=True))
        return UNKNOWN

    def _task_group(self, call: PythonCall) -> Value:
        """Which tasks lie inside the group is not followed, so what it hands them is unknown."""
        if "default_args" in call.keywords:
            given = entries_of(call.keywords["default_args"])
            defaults = entries_of(first_given(self._dag.defaults, new_dict({})))
            self._dag = self._dag._replace(
                defaults=new_dict(defaults | dict.fromkeys(given, UNKNOWN))
            )
        return UNKNOWN

    # Tasks

    def _add(self, operator: Made, body: Callable[[], object], name: str = "") -> None:
        dag = self._dag
        named = operator.get("dag").data
        if isinstance(named, Made):
            dag = _dag_of(named)
        for defaults in (operator.arguments.get("default_args", NONE), dag.defaults):
            for key, value in entries_of(first_given(defaults, new_dict({}))).items():
                if isinstance(key, str):
                    operator.arguments.setdefault(key, value)
        operator.arguments["template_searchpath"] = dag.template_folders
        name = operator.get("task_id").text or name or dag.name
        self.add_task(operator.expr.function.origin(), name, body)
        self.tasks[-1] = self.tasks[-1]._replace(group=dag.name, scheduled=dag.scheduled)

    def add_operator(self, name: str, call: PythonCall) -> None:
        operator = Made(name, call)
        if name in _PYTHON_OPERATORS:
            self._add(operator, partial(self._call_callable, operator))
        elif name == "BashOperator":
            self._add(operator, partial(self.start, call.expr, partial(self._run_bash, operator)))
        elif name in containers.OPERATORS:
            start = partial(containers.OPERATORS[name], self.platforms, operator)
            self._add(operator, partial(self.start, call.expr, start))
        else:
            self._add(operator, partial(self._note_other, operator))

    def add_function(self, kind: str, body: Value, options: Made, call: PythonCall) -> None:
        """A call of a function under `@task`, or under `@task.KIND`."""
        operator = Made(kind, PythonCall(options.expr, (), dict(options.arguments)))

        def run() -> None:
            result = self.runtime.call(body, _with_templates_unknown(call))
            if kind == "bash":
                operator.arguments["bash_command"] = result
                self.start(operator.expr, partial(self._run_bash, operator))

        if kind == "bash" or kind in _PYTHON_DECORATORS:
            self._add(operator, run, _name_of(body))
        else:
            self._add(operator, partial(self.follow_elsewhere, operator.expr, run))

    def _add_cosmos(self, name: str, call: PythonCall) -> None:
        operator = Made(name, call)
        if name == "DbtDag":
            self._open_dag(operator)
        start = partial(self.start, call.expr, partial(cosmos.run_dbt, operator))
        self._add(operator, start, operator.get("group_id").text)

    def _add_pipeline(self, group: Made, call: PythonCall) -> Value:
        """dlt's task group makes dlt read the settings in the DAG folder."""
        pipeline, data = call.argument(0, "pipeline"), call.argument(1, "data")
        run = partial(self.run_pipeline, pipeline, call._replace(positional=[data]))
        self._add(Made("", call._replace(keywords={})), run, group.get("pipeline_name").text)
        folder = Variable(Text.plain(self.dags_folder), group.expr.function.origin())
        self.tasks[-1] = self.tasks[-1]._replace(variables={"DLT_PROJECT_DIR": folder})
        return UNKNOWN

    def _call_callable(self, operator: Made) -> None:
        items, is_open = items_of(first_given(operator.get("op_args"), new_list([])))
        entries = entries_of(first_given(operator.get("op_kwargs"), new_dict({})))
        named = {key: value for key, value in entries.items() if isinstance(key, str)}
        call = PythonCall(operator.expr, items, named, is_open or len(named) < len(entries))
        self.runtime.call(operator.get("python_callable"), _with_templates_unknown(call))

    def _note_other(self, operator: Made) -> None:
        """An operator that starts its command or its function somewhere else."""
        if "python_callable" in operator.arguments:
            self.follow_elsewhere(operator.expr, partial(self._call_callable, operator))
        elif operator.kind.startswith("Dbt") and not operator.kind.startswith("DbtCloud"):
            self.cannot_follow(operator.expr.function.origin())
        else:
            given = new_list(operator.get(name) for name in _COMMANDS if name in operator.arguments)
            self.start(operator.expr, lambda task: task.mention(given))

    def _run_bash(self, operator: Made, task: Arguments) -> None:
        task.has_templates = True
        env = operator.get("env")
        if env.data is None or truth(operator.get("append_env")) is not False:
            task.add_variables(env)
        else:
            task.replace_variables(env)
        for name, value in entries_of(env).items():
            if value.data is None and value.expr:
                task.add_fact(Fault(Cause.EMPTY_VARIABLE, value.expr.origin(), [str(name)]))
        script = task.text(operator.get("bash_command"))
        if script.value.endswith((".sh", ".bash")) and script.is_known:
            script = self._template(operator, task, script)
        if operator.has("cwd"):
            task.change_folder(operator.get("cwd"))
        else:
            task.process.directory = EMPTY_FOLDER
            if re.search(_MAKES_FILES, script.value):
                task.process.directory = None
        task.run_script(script)

    def _template(self, operator: Made, task: Arguments, name: Text) -> Text:
        """Airflow takes a command that ends in `.sh` for the name of a template."""
        process = task.process
        folders = [posixpath.dirname(path_on(process, self._file) or "")]
        listed = operator.get("template_searchpath")
        if listed.text:
            listed = new_list([listed])
        folders += [word.value for word in task.words(listed)]
        for folder in folders:
            template = process.read(Text.plain(f"{folder}/{name.value}"))
            if template is not None:
                return task.rendered(template)
        if len(folders) == 1 or " " in name.value:
            task.add_fact(Fault(Cause.NO_TEMPLATE, name.origin, [name.value.split()[-1]]))
        else:
            task.doubt("its template was not found", Unknown.COMMAND)
        return name


def _dag_of(made: Made) -> Dag:
    scheduled = any(made.arguments.get(name, NONE).data is not None for name in _SCHEDULES)
    defaults = made.arguments.get("default_args", NONE)
    folders = made.arguments.get("template_searchpath", NONE)
    return Dag(made.get("dag_id").text, scheduled, defaults, folders)


def _name_of(body: Value) -> str:
    return getattr(body.data, "name", "")


def _with_templates_unknown(call: PythonCall) -> PythonCall:
    def rendered(value: Value) -> Value:
        if "{{" in value.text:
            return UNKNOWN
        return value

    keywords = {name: rendered(value) for name, value in call.keywords.items()}
    return call._replace(positional=list(map(rendered, call.positional)), keywords=keywords)


class _Operator(PythonObject):
    """Something that adds a task when it is called, or one for each item under `expand`."""

    def __init__(self, add: Callable[[PythonCall], None], given: PythonCall | None = None) -> None:
        self._add = add
        self._given = given  # the arguments of `partial`

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "partial":
            return function(lambda call: Value(_Operator(self._add, call)))
        if name == "override":
            return returning(Value(self))
        if name == "expand":
            return function(self._expand)
        if name == "expand_kwargs":
            return function(lambda call: self.call(PythonCall(call.expr, (), {}, open=True)))
        return UNKNOWN

    def call(self, call: PythonCall) -> Value:
        given = self._given
        if given:
            call = PythonCall(given.expr, (), given.keywords | call.keywords, call.open)
        self._add(call)
        return UNKNOWN

    def _expand(self, call: PythonCall) -> Value:
        for keywords in _expanded(call.keywords):
            self.call(call._replace(keywords=keywords))
        return UNKNOWN


def _expanded(keywords: dict[str, Value]) -> Iterator[dict[str, Value]]:
    """The arguments of each mapped task. Only a single known list is followed item by item."""
    items, is_open = items_of(next(iter(keywords.values()), UNKNOWN))
    if is_open or len(keywords) > 1:
        items = [UNKNOWN]
    for item in items:
        yield dict.fromkeys(keywords, item.present())


class _TaskDecorator(PythonObject):
    """`@task`, whose attributes are the decorators of other kinds."""

    def __init__(self, code: AirflowCode, kind: str = "task") -> None:
        self._code = code
        self._kind = kind

    def attribute(self, name: str, expr: Expr) -> Value:
        return Value(_TaskDecorator(self._code, name))

    def call(self, call: PythonCall) -> Value | None:
        def decorated(body: Value, options: Made) -> Value:
            return Value(_Operator(partial(self._code.add_function, self._kind, body, options)))

        return self._code.runtime.call(decorator(decorated), call)
