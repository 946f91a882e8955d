"""Finds a project's tasks, in task files and in groups, and merges each over its preset."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.analysis.python import Module
from prodgate.model import Computed, Duplicate, Fact, Node, Origin, Reference
from prodgate.tools.sayn import python_tasks
from prodgate.tools.sayn.definition import TaskDefinition
from prodgate.tools.sayn.facts import Referent, Unknowable
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.presets import Presets
from prodgate.tools.sayn.rendering import render_properties
from prodgate.workspace import globbed


class FoundTasks(NamedTuple):
    """Some tasks, and what was learnt in finding them."""

    tasks: Sequence[TaskDefinition] = ()
    facts: Sequence[Fact] = ()
    complete: bool = True  # false if there may be other tasks or tags


def find_tasks(layout: SaynLayout, parameters: Mapping[str, object]) -> FoundTasks:
    """Every task and data test of a project. Of two with one name, the later is kept."""
    project = layout.project.root
    shared_presets = Presets(project)
    facts = list(shared_presets.faults())
    parts = []
    for group, file in layout.task_files.items():
        presets = Presets(file.root, shared_presets)
        facts += presets.faults()
        for name, task in file.root.at("tasks").table.items():
            parts.append(_task_of_file(layout, name, group, task, presets))
        for name, test in file.root.at("tests").table.items():
            parts.append(_data_test(name, group, test, presets))
    for group, definition in project.at("groups").table.items():
        if group in layout.task_files:
            file_origin = layout.task_files[group].root.origin
            facts.append(Duplicate(group, definition.origin.of_name, file_origin))
        parts.append(_tasks_of_group(layout, group, definition, shared_presets, parameters))

    by_name: dict[str, TaskDefinition] = {}
    for part in parts:
        facts += part.facts
        for found in part.tasks:
            # SAYN lets a function replace an earlier task of its name.
            is_function = found.kind == "python" and "module" in found.properties.table
            if found.name in by_name and not is_function:
                facts.append(Duplicate(found.name, found.origin, by_name[found.name].origin))
            by_name[found.name] = found
    return FoundTasks(list(by_name.values()), facts, all(part.complete for part in parts))


def _task_of_file(
    layout: SaynLayout, name: str, group: str, written: Node, presets: Presets
) -> FoundTasks:
    properties, facts = _merged(written, presets, "task")
    if properties is None:
        return FoundTasks(facts=facts, complete=False)
    task = TaskDefinition(name, group, properties, written.origin.of_name)
    if task.kind != "python":
        return FoundTasks([task], facts)
    task, faults = python_tasks.with_class(layout.files, task)
    return FoundTasks([task], [*facts, *faults])


def _data_test(name: str, group: str, written: Node, presets: Presets) -> FoundTasks:
    facts = list(presets.named_by(written))
    properties = presets.apply(written)
    if properties is None:
        return FoundTasks(facts=facts)
    properties = _with_text(properties, "type", "test")
    return FoundTasks([TaskDefinition(name, group, properties, written.origin.of_name)], facts)


def _tasks_of_group(
    layout: SaynLayout,
    group: str,
    written: Node,
    presets: Presets,
    parameters: Mapping[str, object],
) -> FoundTasks:
    properties, facts = _merged(written, presets, "group")
    if properties is None:
        return FoundTasks(facts=facts, complete=False)
    is_python = properties.at("type").text == "python"
    source = properties.at("module")
    if not is_python:
        # Here a key of the group replaces its preset's whole.
        properties = Node({**properties.table, **written.table}, properties.origin)
        source = properties.at("file_name")

    names = {**parameters, "task": {"group": group}}
    rendered = render_properties(layout.files, source, names)
    if rendered.faults:
        return FoundTasks(facts=rendered.faults, complete=False)
    if rendered.value.unseen:
        return _unknown_group(group, source.origin, Unknowable.GROUP_PATTERN)
    if is_python:
        return _python_group(layout, group, properties, rendered.value)
    return _sql_group(layout, group, properties, rendered.value)


def _sql_group(layout: SaynLayout, group: str, properties: Node, pattern: Node) -> FoundTasks:
    tasks = []
    for file in globbed(layout.sql_files, posixpath.normpath(pattern.text)):
        name = posixpath.splitext(posixpath.basename(file))[0]
        own_properties = _with_text(properties, "file_name", file)
        tasks.append(TaskDefinition(name, group, own_properties, pattern.origin))
    if tasks:
        return FoundTasks(tasks)
    if layout.is_unsearched(pattern.text):
        return _unknown_group(group, pattern.origin, Unknowable.GROUP_FOLDER)
    detail = Referent.GROUP_FILES
    no_match = Reference("file", f"sql/{pattern.text}", pattern.origin, (), detail=detail)
    return FoundTasks(facts=[no_match], complete=False)


def _python_group(
    layout: SaynLayout, group: str, properties: Node, module_name: Node
) -> FoundTasks:
    origin = module_name.origin
    unparsed = Computed(group, origin, essential=True, detail=Unknowable.GROUP_MODULE)
    module = python_tasks.load_module(layout.files, module_name.text, origin, unparsed)
    if not isinstance(module, Module):
        return FoundTasks(facts=[module], complete=False)
    of_group = TaskDefinition("", group, properties, origin, script=module.path)
    tasks = list(python_tasks.task_functions(module, of_group))
    return FoundTasks(tasks, complete=python_tasks.shows_every_task(module))


def _unknown_group(group: str, origin: Origin, cause: Unknowable) -> FoundTasks:
    unknown = Computed(group, origin, essential=True, detail=cause)
    return FoundTasks(facts=[unknown], complete=False)


def _merged(written: Node, presets: Presets, schema_name: str) -> tuple[Node | None, list[Fact]]:
    """Some properties over their preset. They are None if SAYN makes no task of them."""
    facts: list[Fact] = list(presets.named_by(written))
    properties = presets.apply(written)
    if properties is None:
        return None, facts
    faults = schema_validation.check(properties, task_schema(schema_name))
    if faults:
        return None, [*facts, *faults]
    return properties, facts


def task_schema(name: str) -> schema_validation.Schema:
    schema: schema_validation.Schema = schema_validation.schema("sayn-tasks")["$defs"][name]
    return schema


def _with_text(properties: Node, key: str, text: str) -> Node:
    field = Node(text, properties.at(key).origin)
    return Node({**properties.table, key: field}, properties.origin)
