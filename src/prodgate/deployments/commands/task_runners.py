"""Follows the plain recipes of `just` and `task`. Their runs are never complete."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.options import Options
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, Text, first_or
from prodgate.model import Node

_JUSTFILES = ("justfile", "Justfile", ".justfile")
_TASKFILES = ("Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml")
_TEMPLATE = r"\{\{([^{}]*+)\}\}"
_JUST_VARIABLE = r"""(?m)^(export +)?([\w-]+) *:= *(?:["']([^"'\n]*)["'] *$)?"""
_JUST_RECIPE = r"(?m)^@?([\w-]+)([^:\n]*):(?!=)(.*)((?:\n+[ \t].*)*)"
_JUST_PARAMETER = r"""([*+$]*)([\w-]+)(?:=(?:["']([^"']*)["']|\S+))?"""


class _JustRecipe(NamedTuple):
    """A recipe of a justfile, before its templates are filled."""

    parameters: Text
    dependencies: list[str]
    body: Text


def just(process: Process, command: CommandLine) -> Result:
    inner = _start(process, command)
    options = Options(command.arguments)
    justfile = _find(inner, _JUSTFILES)
    # An option or a setting may choose another file or folder.
    if justfile is None or options.given:
        return Result()
    text = inner.read(justfile) or EMPTY
    if "working-directory" in text.value:
        return Result()
    values = _just_variables(inner, text)
    recipes = {}
    for match in re.finditer(_JUST_RECIPE, text.value):
        parameters, body = text.slice(*match.span(2)), text.slice(*match.span(4))
        recipes[match[1]] = _JustRecipe(parameters, match[3].split(), body)
    # Without a name, the first recipe runs.
    name = options.subcommand or next(iter(recipes), "")
    _run_recipe(inner, recipes, name, options.rest[1:], values)
    return Result()


def _just_variables(process: Process, text: Text) -> dict[str, Text]:
    process.exports_all = re.search(r"(?m)^set +export\b", text.value) is not None
    values = {}
    for match in re.finditer(_JUST_VARIABLE, text.value):
        values[match[2]] = COMPUTED
        if match[3] is not None:
            values[match[2]] = text.slice(*match.span(3))
        if match[1] or process.exports_all:
            process.assign(text.slice(*match.span(2)), values[match[2]], export=True)
    return values


def _run_recipe(
    process: Process,
    recipes: dict[str, _JustRecipe],
    name: str,
    arguments: Sequence[Text],
    values: dict[str, Text],
) -> None:
    # Each recipe runs once, even if several depend on it.
    recipe = recipes.pop(name, None)
    if recipe is None or not process.take_step():
        return
    inner = process.subshell()
    for dependency in recipe.dependencies:
        _run_recipe(inner, recipes, dependency, (), values)
    values = dict(values)
    for index, match in enumerate(re.finditer(_JUST_PARAMETER, recipe.parameters.value)):
        default = COMPUTED
        if match[3] is not None:
            default = recipe.parameters.slice(*match.span(3))
        values[match[2]] = first_or(arguments[index:], default)
        if "*" in match[1] or "+" in match[1]:
            values[match[2]] = Text.join(arguments[index:], " ")
        if "$" in match[1] or inner.exports_all:
            inner.assign(recipe.parameters.slice(*match.span(2)), values[match[2]], export=True)
    _run_body(inner, _filled(recipe.body, values).strip())


def _run_body(process: Process, body: Text) -> None:
    if body.value.startswith("#!"):
        if re.match(r".*\b(?:ba|z)?sh\b", body.value):
            process.run_script(body)
        return
    for line in body.split(r"(?:\\\n|.)+"):
        shell = process.subshell()
        if re.match(r"[\s@]*-", line.value):
            shell.may_fail = True
        shell.run_script(line.without(r"^[\s@-]+"))


def task(process: Process, command: CommandLine) -> Result:
    inner = _start(process, command)
    options = Options(command.arguments)
    taskfile = _find(inner, _TASKFILES)
    if taskfile is None or options.given:
        return Result()
    source = inner.machine.files.find_file(inner.absolute(taskfile.value) or "")
    root = inner.machine.repository.read_yaml(source or "")
    if root is None:
        return Result()
    _add_task_variables(inner, root)
    tasks = dict(root.at("tasks").table)
    for name in [word.value for word in options.rest] or ["default"]:
        _run_task(inner, tasks, name)
    return Result()


def _run_task(process: Process, tasks: dict[str, Node], name: str) -> None:
    definition = tasks.pop(name, None)
    if definition is None or not process.take_step():
        return
    inner = process.subshell()
    inner.directory = inner.absolute(_filled(Text.of_node(definition.at("dir")), {}).value)
    _add_task_variables(inner, definition)
    for dependency in definition.at("deps").items:
        _run_task(process.subshell(), tasks, (dependency.get("task") or dependency).text)
    commands = definition.get("cmds") or definition.get("cmd") or definition
    for entry in commands.items or [commands]:
        if entry.get("task"):
            _run_task(process.subshell(), tasks, entry.at("task").text)
            continue
        shell = inner.subshell()
        if True in (entry.at("ignore_error").value, definition.at("ignore_error").value):
            shell.may_fail = True
        script = entry.get("cmd") or entry
        if script.text:
            shell.run_script(_filled(Text.of_node(script), {}))


def _add_task_variables(process: Process, holder: Node) -> None:
    """A variable that the job has set beats those of the Taskfile."""
    for name, node in holder.at("env").table.items():
        if name not in process.variables or process.variables[name].origin.path == node.origin.path:
            process.put(name, Variable(_filled(Text.of_node(node), {}), node.origin))


def _start(process: Process, command: CommandLine) -> Process:
    """Much of their languages is not read, so they may set any variable and write any file."""
    process.machine.add_unseen_step(command.origin, "its recipes are read only in part")
    return process.child(command)


def _find(process: Process, names: Sequence[str]) -> Text | None:
    for name in names:
        if process.machine.files.find_file(process.absolute(name) or ""):
            return Text.plain(name)
    return None


def _filled(text: Text, values: dict[str, Text]) -> Text:
    return text.substitute(_TEMPLATE, lambda match: values.get(match[1].strip(), COMPUTED))
