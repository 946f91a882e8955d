"""Follows the plain recipes of `just` and `task`. Their runs are never complete."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.env_files import load_env_file
from prodgate.deployments.commands.options import Options
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED, EMPTY, Text, first_or
from prodgate.documents import Format
from prodgate.model import Node, Origin

_JUSTFILES = ("justfile", "Justfile", ".justfile")
_TASKFILES = ("Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml")
_TEMPLATE = r"\{\{([^{}]*+)\}\}"
_JUST_VARIABLE = r"""(?m)^(export +)?([\w-]+) *:= *(?:["']([^"'\n]*)["'] *$)?"""
_JUST_RECIPE = r"(?m)^@?([\w-]+)([^:\n]*):(?!=)(.*)((?:\n+[ \t].*)*)"
_JUST_DEPENDENCY = r"\([^()]*\)|\S+"
_JUST_UNKNOWN = (
    r"(?m)^(?:set +(?!export\b|shell|windows|dotenv|quiet)|unexport "
    r"|\[(?!private|group|doc|confirm)).*"
)
# The keys that are followed, or that change nothing.
_TASKFILE_KEYS = "dotenv env includes interval method output run silent tasks vars version"
_TASK_KEYS = "cmd cmds deps desc dir dotenv env ignore_error label requires silent summary vars"
_JUST_PARAMETER = r"""([*+$]*)([\w-]+)(?:=(?:["']([^"']*)["']|\S+))?"""


class _JustRecipe(NamedTuple):
    """A recipe of a justfile, before its templates are filled."""

    parameters: Text
    dependencies: Text
    body: Text


def just(process: Process, command: CommandLine) -> Result:
    inner = _start(process, command)
    overrides, words = _overrides(list(command.arguments))
    options = Options(words, flags="--yes -q|--quiet -v|--verbose")
    text = inner.read(_find(inner, _JUSTFILES) or COMPUTED)
    # An option or a setting may choose another file or folder.
    if text is None or options.unknown or "working-directory" in text.value:
        inner.report(command.origin, Obstacle.UNKNOWN_LAUNCHER)
        return Result()
    for line in text.split(_JUST_UNKNOWN):
        inner.add_unknown_form(line.origin, "this may change any recipe")
    values = _just_variables(inner, text, overrides)
    recipes = {}
    for match in re.finditer(_JUST_RECIPE, text.value):
        parameters, body = text.slice(*match.span(2)), text.slice(*match.span(4))
        recipes[match[1]] = _JustRecipe(parameters, text.slice(*match.span(3)).without("#.*"), body)
    # Without a name, the first recipe runs.
    words = options.rest or [Text.plain(next(iter(recipes), ""))]
    while words:
        words = _run_recipe(inner, recipes, words, values)
    return Result()


def _overrides(words: list[Text]) -> tuple[dict[str, Text], list[Text]]:
    """The values of each leading `--set NAME VALUE` and `NAME=VALUE`, and the other words."""
    overrides = {}
    while words:
        name, value = words[0].partition("=")
        if name.value == "--set" and len(words) > 2:
            _, name, value, *words = words
        elif value is not None and not name.value.startswith("-"):
            words = words[1:]
        else:
            break
        overrides[name.value] = value
    return overrides, words


def _just_variables(process: Process, text: Text, overrides: dict[str, Text]) -> dict[str, Text]:
    if re.search(r"(?m)^set +export\b", text.value):
        process.options |= {"a"}
    values = {}
    for match in re.finditer(_JUST_VARIABLE, text.value):
        values[match[2]] = overrides.get(match[2], _literal(text, match))
        if match[1] or "a" in process.options:
            process.assign(text.slice(*match.span(2)), values[match[2]], export=True)
    return values


def _literal(text: Text, match: re.Match[str]) -> Text:
    """The value of a variable or a parameter. One without quotes is an expression."""
    if match[3] is None:
        return COMPUTED
    return text.slice(*match.span(3))


def _run_recipe(
    process: Process, recipes: dict[str, _JustRecipe], words: list[Text], values: dict[str, Text]
) -> list[Text]:
    """Runs the recipe that the first word names. Gives the words that it does not take."""
    name, *arguments = words
    recipe = recipes.get(name.value)
    if recipe is None or not process.take_step():
        process.report(name.origin, Obstacle.UNKNOWN_LAUNCHER)
        return []
    if not arguments:
        # It runs once, even if several others depend on it.
        recipes[name.value] = _JustRecipe(EMPTY, EMPTY, EMPTY)
    inner = process.subshell()
    before, after = recipe.dependencies.partition("&&")
    for dependency in before.split(_JUST_DEPENDENCY):
        _run_recipe(inner, recipes, _dependency_words(dependency), values)
    outer_values, taken = values, 0
    values = dict(values)
    for index, match in enumerate(re.finditer(_JUST_PARAMETER, recipe.parameters.value)):
        values[match[2]] = first_or(arguments[index:], _literal(recipe.parameters, match))
        taken += 1
        if "*" in match[1] or "+" in match[1]:
            taken = len(arguments)
            values[match[2]] = Text.join(arguments[index:], " ")
        if "$" in match[1] or "a" in inner.options:
            inner.assign(recipe.parameters.slice(*match.span(2)), values[match[2]], export=True)
    _run_body(inner, _filled(recipe.body, values).strip())
    for dependency in (after or EMPTY).split(_JUST_DEPENDENCY):
        _run_recipe(process.subshell(), recipes, _dependency_words(dependency), outer_values)
    return arguments[taken:]


def _dependency_words(dependency: Text) -> list[Text]:
    """The words of `name` or `(name "argument")`. An argument without quotes is an expression."""
    name, *arguments = dependency.split(r'"[^"]*"|[^\s()]+') or [COMPUTED]
    words = [name]
    for argument in arguments:
        if not argument.value.startswith('"'):
            argument = COMPUTED
        words.append(argument.without('"'))
    return words


def _run_body(process: Process, body: Text) -> None:
    if body.value.startswith("#!"):
        if re.match(r".*\b(?:ba|z)?sh\b", body.value):
            process.run_script(body)
        elif "pipeline" in body.value:
            process.report(body.origin, Obstacle.INLINE_CODE)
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
    source = taskfile and inner.find_file(taskfile.value)
    root = source and inner.machine.repository.read_yaml(source)
    if not root or options.given:
        inner.report(command.origin, Obstacle.UNKNOWN_LAUNCHER)
        return Result()
    for key in sorted(root.table.keys() - _TASKFILE_KEYS.split()):
        inner.add_unknown_form(root.at(key).origin.of_name, "this key is not followed")
    from_job = set(inner.variables)
    _add_task_variables(inner, root, from_job)
    tasks = dict(root.at("tasks").table)
    for name in [word.value for word in options.rest if "=" not in word.value] or ["default"]:
        _run_task(inner, tasks, name, from_job)
    return Result()


def _run_task(
    process: Process, tasks: dict[str, Node], name: str, from_job: Collection[str]
) -> None:
    definition = tasks.get(name)
    if definition is None or not process.take_step():
        process.report(Origin(), Obstacle.UNKNOWN_LAUNCHER)
        return
    # It runs once, even if several others depend on it.
    tasks[name] = Node({})
    inner = process.subshell()
    for key in sorted(definition.table.keys() - _TASK_KEYS.split()):
        inner.add_unknown_form(definition.at(key).origin.of_name, "this key is not followed")
    inner.directory = inner.absolute(_filled(Text.of_node(definition.at("dir")), {}).value)
    _add_task_variables(inner, definition, from_job)
    for dependency in definition.at("deps").items:
        _run_task(process.subshell(), tasks, (dependency.get("task") or dependency).text, from_job)
    commands = definition.get("cmds") or definition.get("cmd") or definition
    for entry in commands.items or [commands]:
        if entry.get("task"):
            _run_task(process.subshell(), tasks, entry.at("task").text, from_job)
            continue
        shell = inner.subshell()
        if True in (entry.at("ignore_error").value, definition.at("ignore_error").value):
            shell.may_fail = True
        script = entry.get("cmd") or entry
        if script.text:
            shell.run_script(_filled(Text.of_node(script), {}))


def _add_task_variables(process: Process, holder: Node, from_job: Collection[str]) -> None:
    """A variable that the job has set beats those of the Taskfile."""
    variables: dict[str, Variable] = {}
    for node in holder.at("dotenv").items:
        path = _filled(Text.of_node(node), {})
        variables = load_env_file(process, path, Format.DOTENV) | variables
    for name, node in holder.at("env").table.items():
        variables[name] = Variable(_filled(Text.of_node(node), {}), node.origin)
    process.variables |= {name: each for name, each in variables.items() if name not in from_job}


def _start(process: Process, command: CommandLine) -> Process:
    """Much of their languages is not read, so they may set any variable and write any file."""
    process.machine.add_unseen_step(command.origin, "its recipes are read only in part")
    return process.child(command)


def _find(process: Process, names: Sequence[str]) -> Text | None:
    for name in names:
        if process.find_file(name):
            return Text.plain(name)
    return None


def _filled(text: Text, values: dict[str, Text]) -> Text:
    return text.substitute(_TEMPLATE, lambda match: values.get(match[1].strip(), COMPUTED))
