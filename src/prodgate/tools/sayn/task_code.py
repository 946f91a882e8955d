"""Follows a project's Python tasks, with SAYN as a library of the interpreter."""

from collections.abc import Collection, Sequence

from prodgate.analysis.python import Expr
from prodgate.analysis.python.interpreter.classes import LibraryBase, ProjectClass
from prodgate.analysis.python.interpreter.runtime import Runtime
from prodgate.analysis.python.interpreter.values import ABSENT, UNKNOWN, PythonObject, Value
from prodgate.analysis.python.program import ToolCall
from prodgate.model import Fact, Node, Reference
from prodgate.tools.protocol import ProfileRequest
from prodgate.tools.python_code import program_facts
from prodgate.tools.sayn.definition import TaskDefinition
from prodgate.tools.sayn.detect import NAME
from prodgate.tools.sayn.facts import Referent
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.workspace.programs import new_program

_PARAMETER_TABLES = ("parameters", "project_parameters", "task_parameters")
_STAGES = ("config", "setup", "run")


def task_code_facts(
    layout: SaynLayout,
    request: ProfileRequest,
    values: Node,
    tasks: Sequence[TaskDefinition],
    running: Sequence[TaskDefinition],
) -> list[Fact]:
    """What Python tasks need. SAYN imports all of them, even those that it leaves out."""
    files = layout.files
    program = new_program(files, request.files, request.environment)
    parameters = set(values.at("parameters").table)
    for task in tasks:
        parameters.update(task.properties.at("parameters").table)
    context = _Task(program.interpreter, layout.required, parameters)
    program.interpreter.libraries[NAME] = context.find

    calls = []
    for task in running:
        if task.callee and "class" in task.properties.table:
            calls.append(ToolCall(task.script, task.callee, _STAGES))
        elif task.callee:
            calls.append(ToolCall(task.script, task.callee, keywords={"context": Value(context)}))
    scripts = [task.script for task in tasks if task.script]
    program.start_calls([files.path("python/__init__.py"), *scripts], calls)
    references = [*context.connections.uses, *context.parameters.uses]
    return [*program_facts(program, files, request), *references]


class _Names(PythonObject):
    """A task's connections or parameters. It notes each name that code takes from it."""

    def __init__(self, runtime: Runtime, names: Collection[str], referent: Referent) -> None:
        self._runtime = runtime
        self._names = names
        self._referent = referent
        self.uses: list[Reference] = []

    def contains(self, key: Value, expr: Expr) -> Value:
        if key.text and key.text not in self._names:
            return Value(False)
        return UNKNOWN

    def set_item(self, key: Value, value: Value) -> bool:
        self._names = {*self._names, key.text}
        return False

    def item(self, key: Value, expr: Expr) -> Value:
        context = self._runtime.context
        if key.text and not key.variable and not context.catches("KeyError"):
            origin = (key.expr or expr).origin(key.text)
            use = Reference("name", key.text, origin, self._names, context.is_certain)
            self.uses.append(use._replace(detail=self._referent))
        return UNKNOWN


class _Task(LibraryBase):
    """`PythonTask`, and the `context` that a decorated function gets."""

    def __init__(
        self, runtime: Runtime, credentials: Collection[str], parameters: Collection[str]
    ) -> None:
        self.connections = _Names(runtime, credentials, Referent.PYTHON_CONNECTION)
        self.parameters = _Names(runtime, parameters, Referent.PYTHON_PARAMETER)

    def find(self, dotted: str) -> Value | None:
        if dotted.endswith(".PythonTask"):
            return Value(self)
        return None

    def attribute(self, name: str, expr: Expr) -> Value:
        return self._member(name).present()

    def inherited(self, subclass: ProjectClass, name: str) -> Value:
        return self._member(name)

    def _member(self, name: str) -> Value:
        if name == "connections":
            return Value(self.connections)
        if name in _PARAMETER_TABLES:
            return Value(self.parameters)
        return ABSENT
