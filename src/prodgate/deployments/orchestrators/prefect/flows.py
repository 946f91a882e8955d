"""Prefect's library: flows, their deployments, and the tasks that start commands."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.imports import MAIN
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    entries_of,
    function,
    new_dict,
    returning,
)
from prodgate.deployments.orchestrators.objects import Made, constructor, decorator, first_given
from prodgate.deployments.orchestrators.prefect import commands
from prodgate.deployments.orchestrators.tasks import TaskCode
from prodgate.model import Node, Origin, Unseen

SCHEDULES = ("schedule", "schedules", "cron", "interval", "rrule")


class Deployment(NamedTuple):
    """An item of prefect.yaml, or a call of `serve` or `deploy`."""

    origin: Origin
    settings: Node  # with the keys of prefect.yaml
    parameters: Value
    is_served: bool = False
    script: str = ""  # the file of a flow that is given as an object


class PrefectCode(TaskCode):
    """A script that deploys or calls flows, or the flow of one deployment."""

    def add_libraries(self) -> None:
        self.deployments: list[Deployment] = []
        self._deployment: Deployment | None = None
        self.has_flow = True
        for package in ("prefect", "prefect_dbt", "prefect_shell"):
            self.runtime.libraries[package] = self._find

    def load_script(self, path: str) -> None:
        self.program.import_file(path, MAIN)

    def load_flow(self, deployment: Deployment, path: str, name: str) -> None:
        """The file is imported, so its `__main__` block does not run."""
        self._deployment = deployment
        module = self.program.import_file(path)
        if module is None:
            return
        self.has_flow = not module.lacks(name.partition(".")[0])
        flow = self.program.member(path, name)
        entries = entries_of(first_given(deployment.parameters, new_dict({})))
        named = {key: value for key, value in entries.items() if isinstance(key, str)}
        assert flow.expr or not self.has_flow
        if flow.expr:
            call = PythonCall(flow.expr, (), named, open=len(named) < len(entries))
            settings = deployment.settings
            title = settings.at("name").text or name
            self.add_task(deployment.origin, title, partial(self.runtime.call, flow, call), path)
            scheduled = any(settings.at(key).value for key in SCHEDULES)
            self.tasks[-1] = self.tasks[-1]._replace(group=title, scheduled=scheduled)

    def run_origin(self, origin: Origin) -> Origin:
        if self._deployment:
            return self._deployment.origin
        return self.worker.origin

    def _find(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if dotted in ("prefect.flow", "prefect.flows.flow", "prefect.Flow"):
            return Value(_FlowDecorator(self))
        if dotted in ("prefect.serve", "prefect.aserve", "prefect.deploy"):
            return function(partial(self._add_all, is_served=name != "deploy"))
        if name in commands.CLASSES:
            methods = dict.fromkeys(("invoke", "run", "arun", "trigger"), self._run_object)
            return constructor(name, "", methods)
        if name in commands.FUNCTIONS:
            return Value(_CommandTask(self, name))
        if name in ("PrefectDbtSettings", "DockerImage", "GitRepository", "DbtCliProfile"):
            return constructor(name, "name")
        return None

    def _run_object(self, made: Made, call: PythonCall) -> Value:
        self.start(call.expr, partial(commands.CLASSES[made.kind], made, call))
        return UNKNOWN

    def add_deployment(self, options: Made, *, is_served: bool) -> None:
        self.runtime.events += 1
        origin = options.expr.function.origin()
        image = options.get("image").data
        if isinstance(image, Made):
            options.arguments |= {"image": image.get("name"), "dockerfile": image.get("dockerfile")}
        table = {}
        for name, value in options.arguments.items():
            table[name] = to_node(value, options.expr, name)
        variables = table.get("job_variables", Node({}, origin))
        if "image" in table and variables.value is not Unseen.COMPUTED:
            variables = Node({"image": table["image"], **variables.table}, variables.origin)
        pool = {"name": table.get("work_pool_name", Node("")), "job_variables": variables}
        settings = Node({**table, "work_pool": Node(pool, origin)}, origin)
        parameters, script = options.get("parameters"), options.get("script").text
        self.deployments.append(Deployment(origin, settings, parameters, is_served, script))

    def _add_all(self, call: PythonCall, *, is_served: bool) -> Value:
        for value in call.positional:
            for option in value.options:
                if isinstance(option.data, Made):
                    option.data.arguments = call.keywords | option.data.arguments
                    self.add_deployment(option.data, is_served=is_served)
        if call.open:
            self.cannot_follow(call.expr.origin())
        return NONE


class _FlowDecorator(PythonObject):
    """`flow`, which is also the owner of `from_source`."""

    def __init__(self, code: PrefectCode) -> None:
        self._code = code

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "from_source":
            return function(self._from_source)
        return UNKNOWN

    def call(self, call: PythonCall) -> Value:
        return self._code.runtime.call(decorator(self._decorated), call)

    def _decorated(self, body: Value, options: Made) -> Value:
        entry = {
            "entrypoint": Value(f":{getattr(body.data, 'name', '')}"),
            "script": Value(options.expr.scope.module.path),
        }
        return Value(_Flow(self._code, body, entry))

    def _from_source(self, call: PythonCall) -> Value:
        return Value(_Flow(self._code, UNKNOWN, call.named(["source", "entrypoint"])))


class _Flow(PythonObject):
    """A flow. `entry` holds the arguments that say where its code is."""

    def __init__(self, code: PrefectCode, body: Value, entry: Mapping[str, Value]) -> None:
        self._code = code
        self._body = body
        self._entry = entry

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "fn":
            return self._body
        if name == "with_options":
            return returning(Value(self))
        if name == "from_source":
            return _FlowDecorator(self._code).attribute(name, expr)
        if name in ("serve", "deploy", "to_deployment"):
            return function(partial(self._deployment, name))
        return UNKNOWN

    def call(self, call: PythonCall) -> Value:
        return self._code.runtime.call(self._body, call)

    def _deployment(self, method: str, call: PythonCall) -> Value:
        options = Made("", call, "name work_pool_name")
        options.arguments |= self._entry
        if method != "to_deployment":
            self._code.add_deployment(options, is_served=method == "serve")
        return Value(options)


class _CommandTask(PythonObject):
    """A task of Prefect's own that starts a command."""

    def __init__(self, code: PrefectCode, name: str) -> None:
        self._code = code
        self._name = name

    def attribute(self, name: str, expr: Expr) -> Value:
        if name == "with_options":
            return returning(Value(self))
        return Value(self)

    def call(self, call: PythonCall) -> Value:
        self._code.start(call.expr, partial(commands.FUNCTIONS[self._name], call))
        return UNKNOWN
