"""Prefect's library: flows, their deployments, and the tasks that start commands."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from prodgate.analysis.python.interpreter.imports import MAIN
from prodgate.analysis.python.interpreter.nodes import to_node
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    Value,
    function,
)
from prodgate.analysis.python.program import Program
from prodgate.deployments.orchestrators.objects import (
    Effect,
    Record,
    constructor,
    decorator,
    function_with,
    name_of,
    spread,
)
from prodgate.deployments.orchestrators.prefect import commands
from prodgate.deployments.orchestrators.tasks import Task, TaskCode
from prodgate.deployments.orchestrators.workers import Worker
from prodgate.model import Node, Origin, Unseen

_SCHEDULES = ("schedule", "schedules", "cron", "interval", "rrule")


class Deployment(NamedTuple):
    """An item of prefect.yaml, or a call of `serve` or `deploy`."""

    origin: Origin
    settings: Node  # with the keys of prefect.yaml
    parameters: Value
    is_served: bool = False
    script: str = ""  # the file of a flow that is given as an object


class PrefectCode(TaskCode):
    """The flow of a deployment or, without one, a script that deploys or calls flows."""

    def __init__(
        self, worker: Worker, program: Program, path: str, deployment: Deployment | None = None
    ) -> None:
        super().__init__(worker, program)
        self.deployments: list[Deployment] = []
        self.has_flow = True
        self.run_origin = (deployment or worker).origin
        packages = ("prefect", "prefect_dbt", "prefect_shell")
        self.runtime.libraries |= dict.fromkeys(packages, self._find)
        if deployment is None:
            program.import_file(path, MAIN)
        else:
            self._load_flow(deployment, path)

    def _load_flow(self, deployment: Deployment, path: str) -> None:
        """The file is imported, so its `__main__` block does not run."""
        settings = deployment.settings
        name = split_entrypoint(settings.at("entrypoint").text)[1]
        module = self.program.import_file(path)
        self.has_flow = module is None or not module.lacks(name.partition(".")[0])
        flow = self.program.member(path, name)
        if flow.expr:
            body = partial(self.runtime.call, flow, spread(deployment.parameters, flow.expr))
            title = settings.at("name").text or name
            scheduled = any(settings.at(key).value for key in _SCHEDULES)
            self.add_task(Task(deployment.origin, title, body, path, title, scheduled))

    def _find(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if dotted in ("prefect.flow", "prefect.flows.flow", "prefect.Flow"):
            return function_with(decorator(self._decorated), from_source=self._from_source)
        if dotted in ("prefect.serve", "prefect.aserve", "prefect.deploy"):
            return function(partial(self._add_all, is_served=name != "deploy"))
        if name in commands.CLASSES:
            new = partial(self._new_operation, name)
            return function_with(new, load=lambda call: new(spread(UNKNOWN, call.expr)))
        if name in commands.FUNCTIONS:
            start = commands.FUNCTIONS[name]
            return _runnable(lambda call: self.start(call.expr, partial(start, call)))
        if name in ("PrefectDbtSettings", "DockerImage", "GitRepository", "DbtCliProfile"):
            return constructor(name, "name")
        return None

    def _new_operation(self, kind: str, call: PythonCall) -> Value:
        def run(operation: Record, call: PythonCall) -> Value:
            return self.start(call.expr, partial(commands.CLASSES[kind], operation, call))

        return Value(Record(call, invoke=run, run=run, arun=run, trigger=run))

    def _decorated(self, body: Value, options: Record) -> Value:
        script = Value(options.expr.scope.module.path)
        return self._flow(body, {"entrypoint": Value(f":{name_of(body)}"), "script": script})

    def _from_source(self, call: PythonCall) -> Value:
        return self._flow(UNKNOWN, call.named(["source", "entrypoint"]))

    def _flow(self, body: Value, entry: Mapping[str, Value]) -> Value:
        """`entry` holds the arguments that say where its code is."""

        def to_deployment(call: PythonCall) -> Value:
            call = call._replace(keywords={**call.keywords, **entry})
            return Value(Record(call, "name work_pool_name"))

        return _runnable(
            partial(self.runtime.call, body),
            from_source=self._from_source,
            to_deployment=to_deployment,
            serve=lambda call: self._add(to_deployment(call).data, is_served=True),
            deploy=lambda call: self._add(to_deployment(call).data, is_served=False),
        )

    def _add_all(self, call: PythonCall, *, is_served: bool) -> Value:
        for value in call.positional:
            for option in value.options:
                if isinstance(option.data, Record):
                    option.data.arguments = call.keywords | option.data.arguments
                    self._add(option.data, is_served=is_served)
        if call.open:
            self.gaps.append(call.expr.origin())
        return NONE

    def _add(self, options: Record, *, is_served: bool) -> Value:
        """Adds a deployment, in the form that prefect.yaml gives one."""
        self.runtime.events += 1
        origin = options.expr.function.origin()
        image = options.get("image").data
        if isinstance(image, Record):
            options.arguments |= {"image": image.get("name"), "dockerfile": image.get("dockerfile")}
        table = {name: to_node(one, options.expr, name) for name, one in options.arguments.items()}
        variables = table.get("job_variables", Node({}, origin))
        if "image" in table and variables.value is not Unseen.COMPUTED:
            variables = Node({"image": table["image"], **variables.table}, variables.origin)
        pool = {"name": table.get("work_pool_name", Node("")), "job_variables": variables}
        settings = Node({**table, "work_pool": Node(pool, origin)}, origin)
        parameters, script = options.get("parameters"), options.get("script").text
        self.deployments.append(Deployment(origin, settings, parameters, is_served, script))
        return UNKNOWN


def split_entrypoint(entrypoint: str) -> tuple[str, str]:
    """The file or the module of a flow, and its name there."""
    code, _, name = entrypoint.rpartition(":" if ":" in entrypoint else ".")
    return code, name


def _runnable(run: Effect, **methods: Effect) -> Value:
    """A flow or a task."""
    calls = dict.fromkeys(("fn", "submit"), run)
    return function_with(run, with_options=lambda _: _runnable(run, **methods), **calls, **methods)
