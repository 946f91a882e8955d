"""A project's tasks, each merged over its preset: from task files, and from groups of SQL or Python files."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from prodgate import schema_validation
from prodgate.model import Computed, Duplicate, Fact, Node, Origin, Reference
from prodgate.tools.sayn import python_tasks
from prodgate.tools.sayn.layout import Layout
from prodgate.tools.sayn.presets import Presets
from prodgate.tools.sayn.rendering import Rendering
from prodgate.workspace import globbed


@dataclass
class Task:
    """`tags`, and the credentials that it `reads` and `writes`, grow as its templates are read."""

    name: str
    group: str
    properties: Node
    origin: Origin
    tags: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)

    @property
    def kind(self) -> str:
        return self.properties.at("type").text

    def selectors(self) -> set[str]:
        return {self.name, f"group:{self.group}", *(f"tag:{tag}" for tag in self.tags)}


class Tasks:
    """`by_name` holds the data tests too. `complete` is false if some tasks or tags cannot be known."""

    def __init__(self, layout: Layout, parameters: Mapping[str, object]) -> None:
        self.layout, self.parameters = layout, parameters
        self.by_name: dict[str, Task] = {}
        self.complete = True
        shared = Presets(layout.project)
        self.facts: list[Fact] = [*shared.facts()]
        for group, file in layout.task_files.items():
            self._add_file(group, file, Presets(file, shared))
        for group, definition in layout.project.at("groups").table.items():
            self._add_group(group, definition, shared)
        self.facts += self._parents() if self.complete else ()

    def _add_file(self, group: str, file: Node, presets: Presets) -> None:
        self.facts += presets.facts()
        for name, task in file.at("tasks").table.items():
            if properties := self._merged(task, presets, "task"):
                added = self._add(name, group, properties, task.origin.of_name)
                added.reads |= python_tasks.asked_by_class(
                    self.layout.project_files, properties.at("class").text
                )
        for name, test in file.at("tests").table.items():
            self.facts += presets.named_by(test)
            if properties := presets.apply(test):
                self._add(name, group, _with(properties, "type", "test"), test.origin.of_name)

    def _add_group(self, group: str, definition: Node, presets: Presets) -> None:
        if file := self.layout.task_files.get(group):
            self.facts.append(Duplicate(group, definition.origin.of_name, file.origin))
        if not (properties := self._merged(definition, presets, "group")):
            return
        is_python = properties.at("type").text == "python"
        if not is_python:
            # Here a key of the group replaces its preset's whole.
            properties = properties._replace(value={**properties.table, **definition.table})
        written = properties.at("module" if is_python else "file_name")
        rendering = Rendering(
            self.layout.project_files, {**self.parameters, "task": {"group": group}}
        )
        text = rendering.text(written)
        self.facts += rendering.facts
        if text is None or "[" in text:
            unknown = Computed(
                f"the tasks of group `{group}`", written.origin, "write it with plain names and `*`"
            )
            self._give_up(*([] if rendering.facts else [unknown]))
        elif is_python:
            self._add_functions(group, properties, text)
        else:
            self._add_sql_files(group, properties, text)

    def _add_sql_files(self, group: str, properties: Node, glob: str) -> None:
        origin, files = (
            properties.at("file_name").origin,
            globbed(self.layout.sql_files, posixpath.normpath(glob)),
        )
        if not files and self.layout.is_unlisted(glob):
            fix = "keep its files in a folder that is not a link, and that git does not ignore"
            self._give_up(Computed(f"the tasks of group `{group}`", origin, fix))
        elif not files:
            self._give_up(
                Reference(
                    "file",
                    f"sql/{glob}",
                    origin,
                    (),
                    "add a file that matches, or delete the group",
                )
            )
        for file in files:
            name = posixpath.splitext(posixpath.basename(file))[0]
            self._add(name, group, _with(properties, "file_name", file), origin)

    def _add_functions(self, group: str, properties: Node, module_name: str) -> None:
        project_files, origin = self.layout.project_files, properties.at("module").origin
        path = python_tasks.module_path(project_files, module_name)
        if not project_files.snapshot.has(path):
            name = posixpath.relpath(path, project_files.root or ".")
            self._give_up(
                Reference("file", name, origin, (), "create it, or correct the module's name")
            )
        elif module := project_files.module(path):
            self.complete &= python_tasks.is_plain(module)
            for name, tags, uses in python_tasks.functions(module):
                # SAYN lets a function replace an earlier task of its name.
                self.by_name.pop(name, None)
                task = self._add(name, group, properties, origin)
                task.tags.update(tags)
                task.reads |= uses
        else:
            self._give_up(
                Computed(
                    f"the tasks of group `{group}`", origin, "make its module parse on this Python"
                )
            )

    def _merged(self, written: Node, presets: Presets, shape: str) -> Node | None:
        """The properties over their preset; None if SAYN makes no task of them."""
        self.facts += presets.named_by(written)
        properties = presets.apply(written)
        faults = (
            schema_validation.check(
                properties, schema_validation.schema("sayn-tasks")["$defs"][shape]
            )
            if properties
            else []
        )
        if properties and not faults:
            return properties
        self._give_up(*faults)
        return None

    def _give_up(self, *reasons: Fact) -> None:
        self.facts += reasons
        self.complete = False

    def _add(self, name: str, group: str, properties: Node, origin: Origin) -> Task:
        if name in self.by_name:
            self.facts.append(Duplicate(name, origin, self.by_name[name].origin))
        self.by_name[name] = Task(
            name, group, properties, origin, {tag.text for tag in properties.at("tags").items}
        )
        return self.by_name[name]

    def runnable(self) -> list[Task]:
        """Those that a plain run knows, which leaves out the data tests."""
        return [task for task in self.by_name.values() if task.kind != "test"]

    def _parents(self) -> Iterator[Reference]:
        tasks = self.runnable()
        names = {task.name for task in tasks}
        for parent in (parent for task in tasks for parent in task.properties.at("parents").items):
            yield Reference(
                "task",
                str(parent.to_python()),
                parent.origin,
                names,
                "add the task, or delete this parent",
            )


def _with(properties: Node, key: str, text: str) -> Node:
    return properties._replace(
        value={**properties.table, key: properties.at(key)._replace(value=text)}
    )
