"""What Python tasks say without being run: their names, tags and credentials."""

import ast
from collections.abc import Iterator

from prodgate.analysis.python import Module, find_module, last_name
from prodgate.model import Computed, Fact, Origin, Reference
from prodgate.tools.sayn.definition import TaskDefinition
from prodgate.tools.sayn.facts import Referent, Unknowable
from prodgate.workspace import ProjectFiles


def load_module(
    files: ProjectFiles, dotted: str, used_at: Origin, unparsed: Computed
) -> Module | Reference | Computed:
    """The module that a task or group names, or why it is not there. A broken one is `unparsed`."""
    package = files.path("python/__init__.py")
    path: str | None = package
    if dotted:
        path = find_module(dotted, [files.path("python")], files.snapshot.has)
    absent = f"python/{dotted.replace('.', '/')}.py"
    if path is not None:
        if files.snapshot.has(package):
            return files.module(path) or unparsed
        absent = "python/__init__.py"
    return Reference("file", absent, used_at, (), detail=Referent.FILE)


def task_functions(module: Module, of_group: TaskDefinition) -> Iterator[TaskDefinition]:
    """Every decorated function, since any decorator may be `task` under another name."""
    for definition in module.definitions:
        node = definition.node
        if definition.scope is not module.scope or not isinstance(node, ast.FunctionDef):
            continue
        if not node.decorator_list:
            continue
        tags = [str(part.value) for part in _tag_parts(node) if isinstance(part, ast.Constant)]
        credentials = {argument.arg for argument in node.args.args} | _connections_in(module, node)
        task = of_group._replace(name=node.name, python_tags=tags, python_credentials=credentials)
        if "task" in [last_name(getattr(one, "func", one)) for one in node.decorator_list]:
            task = task._replace(callee=node.name)
        yield task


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


def with_class(files: ProjectFiles, task: TaskDefinition) -> tuple[TaskDefinition, list[Fact]]:
    """A task with what its `class` says, and what keeps SAYN from loading that class."""
    class_path = task.properties.at("class")
    module_name, _, name = class_path.text.rpartition(".")
    origin = class_path.origin
    unparsed = Computed(class_path.text, origin, essential=True, detail=Unknowable.TASK_MODULE)
    module = load_module(files, module_name, origin, unparsed)
    if not isinstance(module, Module):
        return task, [module]
    credentials = set()
    for definition in module.definitions:
        if definition.node.name == name:
            credentials |= _connections_in(module, definition.node)
    task = task._replace(python_credentials=credentials, script=module.path, callee=name)
    if module.star_imports:
        return task, []
    defined = module.scope.bindings
    return task, [Reference("class", name, origin, defined, detail=Referent.PYTHON_CLASS)]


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
