"""What Python tasks say without being run: their names, tags and credentials."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from prodgate.analysis.python import Module, find_module, last_name
from prodgate.model import Computed, Fact, Node, Origin, Reference
from prodgate.tools.sayn.facts import Referent, Unknowable
from prodgate.workspace import ProjectFiles


class TaskFunction(NamedTuple):
    """A decorated function, which is a task of a Python group."""

    name: str
    tags: list[str]
    credentials: set[str]  # its arguments, and the connections that it asks for by name
    is_certain: bool  # whether its decorator is called `task`


class TaskModule(NamedTuple):
    """A module under python/, or why it cannot be read."""

    module: Module | None
    faults: list[Fact]


def load_module(
    project_files: ProjectFiles, dotted: str, used_at: Origin, unparsed: Computed
) -> TaskModule:
    """The module that a task or group names. `unparsed` is the fact to state if it is broken."""
    package = project_files.path("python/__init__.py")
    path: str | None = package
    if dotted:
        path = find_module(dotted, [project_files.path("python")], project_files.snapshot.has)
    if path is None:
        return _missing_file(f"python/{dotted.replace('.', '/')}.py", used_at)
    if not project_files.snapshot.has(package):
        return _missing_file("python/__init__.py", used_at)
    module = project_files.module(path)
    if module is None:
        return TaskModule(None, [unparsed])
    return TaskModule(module, [])


def _missing_file(name: str, used_at: Origin) -> TaskModule:
    return TaskModule(None, [Reference("file", name, used_at, (), detail=Referent.FILE)])


def task_functions(module: Module) -> Iterator[TaskFunction]:
    """Every decorated function, since any decorator may be `task` under another name."""
    for definition in module.definitions:
        node = definition.node
        if definition.scope is not module.scope or not isinstance(node, ast.FunctionDef):
            continue
        if node.decorator_list:
            tags = [str(part.value) for part in _tag_parts(node) if isinstance(part, ast.Constant)]
            arguments = {argument.arg for argument in node.args.args}
            credentials = arguments | _connections_in(module, node)
            names = [last_name(getattr(one, "func", one)) for one in node.decorator_list]
            yield TaskFunction(node.name, tags, credentials, is_certain="task" in names)


def shows_every_task(module: Module) -> bool:
    """Whether no task or tag of a module is imported from a sibling, made by a call or computed."""
    for statement in module.scope.node.body:
        if isinstance(statement, ast.ImportFrom) and statement.level:
            return False
        if not isinstance(statement, ast.FunctionDef):
            continue
        if any(isinstance(part, ast.Name) for part in _tag_parts(statement)):
            return False
    decorator_lines: set[int] = set()
    for definition in module.definitions:
        decorator_lines.update(decorator.lineno for decorator in definition.node.decorator_list)
    return all(use.node.lineno in decorator_lines for use in module.uses.get("task", ()))


def class_task(project_files: ProjectFiles, class_path: Node) -> tuple[str, set[str], list[Fact]]:
    """A task's file, the credentials that its class names, and what keeps SAYN from loading it."""
    module_name, _, name = class_path.text.rpartition(".")
    origin = class_path.origin
    unparsed = Computed(class_path.text, origin, essential=True, detail=Unknowable.TASK_MODULE)
    module, faults = load_module(project_files, module_name, origin, unparsed)
    if module is None:
        return "", set(), faults
    credentials = set()
    for definition in module.definitions:
        if definition.node.name == name:
            credentials |= _connections_in(module, definition.node)
    if module.star_imports:
        return module.path, credentials, []
    defined = module.scope.bindings.keys()
    return (
        module.path,
        credentials,
        [Reference("class", name, origin, defined, detail=Referent.PYTHON_CLASS)],
    )


def _connections_in(module: Module, definition: ast.stmt) -> set[str]:
    """The literal keys that some lines read from `connections`."""
    names = set()
    for expr in module.subscripts:
        match expr.node:
            case ast.Subscript(ast.Attribute(attr="connections"), ast.Constant(str(name))):
                if definition.lineno <= expr.node.lineno <= (definition.end_lineno or 0):
                    names.add(name)
    return names


def _tag_parts(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Every piece of the `tags=` arguments of a function's decorators."""
    for decorator in function.decorator_list:
        if not isinstance(decorator, ast.Call):
            continue
        for keyword in decorator.keywords:
            if keyword.arg == "tags":
                yield from ast.walk(keyword.value)
