"""Dagster's library: assets, resources and the loaders of definitions."""

import ast
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from prodgate.analysis.python import Expr, Import, last_name
from prodgate.analysis.python.interpreter.classes import Instance
from prodgate.analysis.python.interpreter.functions import ProjectFunction
from prodgate.analysis.python.interpreter.imports import ProjectModule
from prodgate.analysis.python.interpreter.runtime import LibraryResult
from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    PythonCall,
    PythonObject,
    Value,
    entries_of,
    function,
    items_of,
    new_list,
    one_of,
)
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.dagster import components, dbt
from prodgate.deployments.orchestrators.objects import Made, constructor, decorator, first_given
from prodgate.deployments.orchestrators.tasks import Task, TaskCode
from prodgate.model import Origin

_TASK_DECORATORS = ("asset", "multi_asset", "op", "asset_check", "dbt_assets", "dlt_assets")
_RESOURCE_ARGUMENTS = ("resources", "resource_defs")
_WITH_RESOURCES = ("Definitions", "with_resources", "materialize", "job", "define_asset_job")
_FOLDER_LOADERS = ("load_from_defs_folder", "load_defs", "build_component_defs", "for_project")
_DEEPEST_RESOURCE = 3
_DBT_RESOURCE = "DbtCliResource"
_PACKAGE_LOADERS = ("_from_package_module", "_from_package_name")


class DagsterCode(TaskCode):
    """One code location."""

    def add_libraries(self) -> None:
        self.selection: Sequence[str] = ()  # the names that a launch asks for
        self._resources: dict[str, Value] = {}
        self._dbt_resources: list[Value] = []
        self._listed: set[Origin] = set()  # the tasks that some definitions hold
        self._has_definitions = False
        self._asset: Made | None = None  # the options of the asset that is running
        self._has_loaded = False
        self._cli_calls: set[ast.AST] = set()
        for package in ("dagster", "dagster_dbt", "dagster_dlt", "dagster_embedded_elt"):
            self.runtime.libraries[package] = self._find

    def load(self, path: str, folders: Sequence[str], selection: Sequence[str]) -> None:
        """Loads a module of definitions, or a folder of them."""
        self.selection = selection
        self.runtime.importer.folders += folders
        if path.endswith(".py"):
            self.program.import_file(path)
        else:
            self._load_folder(path)
        self.runtime.run_deferred()

    def chosen_tasks(self) -> Sequence[Task]:
        tasks = self.tasks
        if self._has_definitions:
            tasks = [task for task in tasks if task.origin in self._listed]
        tasks = [task for task in tasks if task.name in self.selection] or tasks
        scheduled = any("schedule" in name.lower() for name in self.runtime.library_uses)
        return [task._replace(scheduled=scheduled) for task in tasks]

    def unfollowed(self) -> Iterator[Expr]:
        """The calls of `cli` on a resource that is not known, such as one of a subclass."""
        if "cli" in self.runtime.unknown_methods:
            for module in self.program.modules:
                for call in module.calls:
                    if last_name(call.node.func) == "cli" and call.node not in self._cli_calls:
                        yield call.function

    def list_task(self, origin: Origin) -> None:
        self._listed.add(origin)

    def _find(self, dotted: str) -> Value | None:
        name = dotted.rpartition(".")[2]
        if name in _WITH_RESOURCES:
            return function(partial(self._define, name))
        if name.endswith(_PACKAGE_LOADERS):
            return function(self._load_package)
        if name.endswith("_from_modules"):
            return function(self._load_modules)
        if name.endswith("_from_current_module"):
            return function(lambda call: self._escape_module(call.expr.scope.module.path))
        return self._names.get(name)

    @cached_property
    def _names(self) -> dict[str, Value]:
        return {
            **dict.fromkeys(_TASK_DECORATORS, decorator(self._add_asset)),
            **dict.fromkeys(("definitions", "repository"), decorator(self._call_now)),
            **dict.fromkeys(_FOLDER_LOADERS, function(self._load_defs)),
            "EnvVar": constructor("EnvVar", "name", {"get_value": self._get_value}),
            "DbtProject": function(dbt.new_project),
            _DBT_RESOURCE: function(self._dbt_resource),
            "DagsterDltResource": constructor("", "", {"run": self._run_dlt}),
        }

    # Loading

    def _define(self, name: str, call: PythonCall) -> None:
        """Notes the resources. The call then hands on its arguments, as any unknown one does."""
        self._has_definitions = self._has_definitions or name == "Definitions"
        self._add_resources(call.keywords)
        if name == "with_resources":
            self._add_resources({"resources": call.argument(1, "resource_defs")})

    def _add_resources(self, arguments: dict[str, Value]) -> None:
        for argument in _RESOURCE_ARGUMENTS:
            for name, value in entries_of(arguments.get(argument, NONE)).items():
                if isinstance(name, str):
                    self._resources[name] = one_of([self._resources.get(name, value), value])

    def _call_now(self, body: Value, options: Made) -> Value:
        self.runtime.escape(self.runtime.call(body, PythonCall(options.expr, (), {})))
        return UNKNOWN

    def _load_defs(self, call: PythonCall) -> Value:
        """Loads the `defs` folder: the one that is given, or else the nearest one."""
        given = next(iter(call.values), NONE).data
        if isinstance(given, ProjectModule):
            self._load_folder(posixpath.dirname(given.module.path))
            return UNKNOWN
        folder = components.defs_folder(self.repository, call.expr.scope.module.path)
        if folder is None:
            self.cannot_follow(call.expr.origin())
        else:
            self._load_folder(folder)
        return UNKNOWN

    def _load_folder(self, folder: str) -> None:
        for path in components.files_in(self.repository.snapshot, folder):
            if path.endswith(".py"):
                self._escape_module(path)
            else:
                for origin, name, body, script in components.read_tasks(self, path):
                    self.add_task(origin, name, body, script)
                    self.list_task(origin)

    def _load_package(self, call: PythonCall) -> Value:
        package = next(iter(call.values), NONE)
        if package.text:
            name = Import(package.text, 0, call.expr.scope.module.path)
            package = self.runtime.importer.project_module(name) or NONE
        if isinstance(package.data, ProjectModule):
            path = package.data.module.path
            self._escape_module(path)
            if path.endswith("/__init__.py"):
                for inner in self.repository.snapshot.files_below(posixpath.dirname(path)):
                    self._escape_module(inner)
        return UNKNOWN

    def _load_modules(self, call: PythonCall) -> Value:
        for item in items_of(call.argument(0, "modules"))[0]:
            for option in item.options:
                if isinstance(option.data, ProjectModule):
                    self.runtime.escape(*_assets_in(option.data))
        return UNKNOWN

    def _escape_module(self, path: str) -> Value:
        loaded = path.endswith(".py") and self.runtime.importer.load(path)
        if loaded:
            self.runtime.escape(*_assets_in(loaded))
        return UNKNOWN

    # Assets and their resources

    def _add_asset(self, body: Value, options: Made) -> Value:
        self._add_resources(options.arguments)
        origin = options.expr.function.origin()
        name = options.get("name").text or getattr(body.data, "name", "")
        self.add_task(origin, name, partial(self._run_asset, body, options))
        return Value(_Asset(self, origin))

    def _run_asset(self, body: Value, options: Made) -> None:
        self._asset, self._has_loaded = options, False
        arguments = {}
        if isinstance(body.data, ProjectFunction):
            signature = body.data.definition.node.args
            for parameter in (*signature.args, *signature.kwonlyargs):
                arguments[parameter.arg] = self._argument(parameter, options.expr)
        dbt.check_manifest(self, options)
        self.runtime.escape(self.runtime.call(body, PythonCall(options.expr, (), arguments)))
        if not self._has_loaded:
            self.runtime.escape(options.get("dlt_pipeline"), options.get("dlt_source"))

    def _argument(self, parameter: ast.arg, expr: Expr) -> Value:
        """An asset gets a resource by its name. Failing that, it gets the only one of its class."""
        if parameter.arg == "context":
            resources = Made("", PythonCall(expr, (), self._resources))
            return Value(Made("", PythonCall(expr, (), {"resources": Value(resources)})))
        found = self._resources.get(parameter.arg, UNKNOWN).present()
        annotation = ast.unparse(parameter.annotation or ast.Constant(""))
        if "DbtCliResource" in annotation and found.is_unknown:
            unknown = Made(_DBT_RESOURCE, PythonCall(expr, (), {}, open=True))
            found = one_of(self._dbt_resources or [Value(unknown)])
        self.needs.update(_variables_in(found))
        if any(getattr(option.data, "kind", "") == _DBT_RESOURCE for option in found.options):
            methods = {"cli": lambda _, call: self._run_dbt(found, call)}
            return Value(Made("", PythonCall(expr, (), {}), "", methods))
        if "DagsterDltResource" in annotation:
            found = Value(Made("", PythonCall(expr, (), {}), "", {"run": self._run_dlt}))
        return found

    def _get_value(self, variable: Made, call: PythonCall) -> Value:
        arguments = [variable.get("name"), *call.values]
        return self.program.environ.getenv(PythonCall(call.expr, arguments, {}))

    def resolved(self, value: Value) -> Value:
        """A resource's argument, with the text of an `EnvVar` filled in."""
        options = []
        for option in value.options:
            if isinstance(option.data, Made) and option.data.kind == "EnvVar":
                name = option.data.get("name").text
                found = self.program.environ.read(name, option.data.expr).present()
                options.append(found.used_at(option.data.expr))
            else:
                options.append(option)
        return one_of(options)

    def _dbt_resource(self, call: PythonCall) -> Value:
        methods = {"cli": lambda made, call: self._run_dbt(Value(made), call)}
        resource = Value(Made(_DBT_RESOURCE, call, dbt.RESOURCE_PARAMETERS, methods))
        self._dbt_resources.append(resource)
        return resource

    def _run_dbt(self, resources: Value, call: PythonCall) -> Value:
        self._cli_calls.add(call.expr.node)
        project = NONE
        if self._asset and "context" in call.keywords:
            project = self._asset.arguments.get("project", NONE)
        words = call.argument(0, "args")

        def start(task: Arguments) -> None:
            resource = task.made(resources) or Made("", call._replace(positional=(), open=True))
            dbt.run_cli(task, resource, self.resolved, task.words(words), project)

        self.start(call.expr, start)
        return UNKNOWN

    def _run_dlt(self, resource: Made, call: PythonCall) -> Value:
        given = Made("", call, "context dlt_source dlt_pipeline")
        asset = self._asset or given
        self._has_loaded = True
        pipeline = first_given(given.get("dlt_pipeline"), asset.get("dlt_pipeline"))
        source = first_given(given.get("dlt_source"), asset.get("dlt_source"))
        self.run_pipeline(pipeline, call._replace(positional=[source]))
        return UNKNOWN


def _assets_in(module: ProjectModule) -> Iterator[Value]:
    """What Dagster takes from a module: its assets and jobs, also those in a list."""
    for value in module.frame.variables.values():
        for item in (value, *items_of(value)[0]):
            for option in item.options:
                is_job = isinstance(option.data, ProjectFunction) and option.data.is_decorated
                if is_job or isinstance(option.data, _Asset):
                    yield option


def _variables_in(resource: Value, depth: int = 0) -> Iterator[tuple[str, Origin]]:
    """The variables that a resource reads through `EnvVar`."""
    data = resource.data
    parts: list[Value] = []
    if isinstance(data, Made) and data.kind == "EnvVar" and data.get("name").text:
        yield data.get("name").text, data.expr.origin(data.get("name").text)
    elif isinstance(data, Made):
        parts = list(data.arguments.values())
    elif isinstance(data, LibraryResult):
        parts = data.made_by.values
    elif isinstance(data, Instance):
        parts = list(data.attributes.values())
    if depth < _DEEPEST_RESOURCE:
        for part in parts:
            yield from _variables_in(part, depth + 1)


class _Asset(PythonObject):
    """An asset or an op. It counts once it is handed to anything, such as `Definitions`."""

    def __init__(self, code: DagsterCode, origin: Origin) -> None:
        self._code = code
        self._origin = origin

    def attribute(self, name: str, expr: Expr) -> Value:
        self.escape(expr)
        return UNKNOWN

    def call(self, call: PythonCall) -> Value:
        self.escape(call.expr)
        return new_list([], is_open=True)

    def escape(self, expr: Expr | None) -> None:
        self._code.list_task(self._origin)
