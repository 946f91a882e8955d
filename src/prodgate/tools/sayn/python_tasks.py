"""What Python tasks say without being run: their names, their tags and the credentials that they use."""

import ast
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from prodgate.model import Reference
from prodgate.workspace import ProjectFiles

if TYPE_CHECKING:
    from prodgate.analysis.python import Expr, Module

# Parsing is slow, and a script without this text has no subscript worth reading.
_SUBSCRIPT = "connections["


class Function(NamedTuple):
    """A function that is a task. `uses` holds its arguments, and the credentials that it asks for by name."""

    name: str
    tags: list[str]
    uses: set[str]


def module_path(project_files: ProjectFiles, dotted: str) -> str:
    """The file of a module under `python/`, or the one that it would have."""
    stem = project_files.path(f"python/{dotted.replace('.', '/')}")
    package = f"{stem}/__init__.py"
    return package if project_files.snapshot.has(package) else f"{stem}.py"


def functions(module: "Module") -> Iterator[Function]:
    """Any decorator may be `task` under another name, so each decorated function counts."""
    for definition in module.definitions:
        node = definition.node
        if (
            definition.scope is module.scope
            and node.decorator_list
            and isinstance(node, ast.FunctionDef)
        ):
            tags = [
                str(part.value)
                for tag in _tags(node)
                for part in ast.walk(tag)
                if isinstance(part, ast.Constant)
            ]
            yield Function(
                node.name,
                tags,
                {argument.arg for argument in node.args.args} | _asked_in(module, node),
            )


def is_plain(module: "Module") -> bool:
    """Whether `functions` gives every task and tag: none is imported from a sibling, made by a call or computed."""
    for statement in module.scope.node.body:
        match statement:
            case ast.ImportFrom(level=level) if level:
                return False
            case ast.FunctionDef() if any(
                isinstance(part, ast.Name) for t in _tags(statement) for part in ast.walk(t)
            ):
                return False
    decorators = {
        decorator.lineno for d in module.definitions for decorator in d.node.decorator_list
    }
    return all(use.node.lineno in decorators for use in module.uses.get("task", ()))


def asked_by_class(project_files: ProjectFiles, dotted: str) -> set[str]:
    module_name, _, name = dotted.rpartition(".")
    path = module_path(project_files, module_name)
    module = (
        project_files.module(path)
        if project_files.snapshot.has(path) and _SUBSCRIPT in project_files.text(path)
        else None
    )
    if module is None:
        return set()
    return {
        used
        for d in module.definitions
        if d.node.name == name
        for used in _asked_in(module, d.node)
    }


def references(project_files: ProjectFiles, required: Collection[str]) -> Iterator[Reference]:
    fix = "add it to `required_credentials` in project.yaml"
    for path in project_files.scripts:
        if path.startswith(f"{project_files.path('python')}/") and _SUBSCRIPT in project_files.text(
            path
        ):
            module = project_files.module(path)
            for name, key in _connections(module) if module else ():
                yield Reference("credential", name, key.origin(name), required, fix)


def _connections(module: "Module") -> Iterator[tuple[str, "Expr"]]:
    for expr in module.subscripts:
        match expr.node:
            case ast.Subscript(
                ast.Attribute(attr="connections"), ast.Constant(str(name)), ast.Load()
            ):
                yield name, expr.part(expr.node.slice)


def _asked_in(module: "Module", definition: ast.stmt) -> set[str]:
    lines = range(definition.lineno, (definition.end_lineno or 0) + 1)
    return {name for name, key in _connections(module) if key.node.lineno in lines}


def _tags(function: ast.FunctionDef) -> Iterator[ast.expr]:
    calls = (decorator for decorator in function.decorator_list if isinstance(decorator, ast.Call))
    return (keyword.value for call in calls for keyword in call.keywords if keyword.arg == "tags")
