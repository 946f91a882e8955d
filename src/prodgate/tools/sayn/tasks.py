"""A project's tasks, each merged over its presets: from task files, and from groups of SQL or Python files."""

import ast
import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.files import Site, globbed
from prodgate.model import Computed, Fact, Mismatch, Node, Reference


class Task(NamedTuple):
    name: str
    group: str
    properties: Node

    @property
    def kind(self) -> str:
        return self.properties.at("type").text

    def scope(self, parameters: Mapping[str, Node]) -> dict[str, Node]:
        """The names that its templates see, before its own parameters."""
        return {**parameters, "task": Node({"name": Node(self.name), "group": Node(self.group)})}


def plain_text(node: Node, scope: Mapping[str, Node]) -> str | None:
    """A property's text with plain parameters put in; None if it takes rendering to know."""
    if "{" not in node.text:
        return node.text
    from prodgate.tools.sayn.templates import substituted

    return substituted(node.text, scope)


def _over(stronger: Node, weaker: Node | None) -> Node:
    """SAYN merges maps and joins lists."""
    if weaker and stronger.table and weaker.table:
        merged = {key: _over(child, weaker.table.get(key)) for key, child in stronger.table.items()}
        return Node({**weaker.table, **merged}, stronger.origin)
    return stronger._replace(value=weaker.items + stronger.items) if weaker and stronger.items else stronger


class Tasks:
    """`complete` is false if some group's tasks cannot be known."""

    def __init__(self, site: Site, project: Node, files: Mapping[str, Node], parameters: Mapping[str, Node]) -> None:
        self.site, self.presets, self.parameters = site, project.at("presets").table, parameters
        self.facts: list[Fact] = []
        self.complete = True
        self.all = [
            Task(name, group, self._with_presets(task, root.at("presets").table))
            for group, root in files.items()
            for name, task in root.at("tasks").table.items()
        ]
        for group, definition in project.at("groups").table.items():
            self.all += self._of_group(Task("", group, self._with_presets(definition, {})))

    def _with_presets(self, task: Node, local: Mapping[str, Node]) -> Node:
        merged, link, seen = task, task, list[Node]()
        while (name := link.at("preset")).text:
            own = local.get(name.text)
            preset = own if own and own is not link else self.presets.get(name.text)
            if preset is None:
                known = [other for other in (*local, *self.presets) if other != name.text]
                self.facts.append(Reference("preset", name.text, name.origin, known, "add it under `presets`"))
                break
            if any(preset is earlier for earlier in seen):
                self.facts.append(Mismatch(name.origin, "a preset that does not lead back here", "break the cycle"))
                break
            local = local if preset is own else {}
            merged, link = _over(merged, preset), preset
            seen.append(preset)
        return merged

    def _of_group(self, group: Task) -> Iterator[Task]:
        key = "module" if group.kind == "python" else "file_name"
        node = group.properties.at(key)
        text = plain_text(node, group.scope(self.parameters))
        if text is None:
            self.complete = False
            self.facts.append(
                Computed(f"the tasks of group `{group.group}`", node.origin, "write it with plain parameters")
            )
            yield group
        elif group.kind == "python":
            yield from self._python_tasks(group, text)
        elif group.kind in ("sql", "autosql"):
            folder = self.site.path("sql")
            for path in globbed(self.site.files, posixpath.normpath(posixpath.join(folder, text))):
                own = Node({"file_name": node._replace(value=path[len(folder) + 1 :])}, group.properties.origin)
                name = posixpath.splitext(posixpath.basename(path))[0]
                yield Task(name, group.group, _over(own, group.properties))

    def _python_tasks(self, group: Task, module_name: str) -> Iterator[Task]:
        stem = self.site.path(f"python/{module_name.replace('.', '/')}")
        path = next(filter(self.site.repository.has, (f"{stem}.py", f"{stem}/__init__.py")), None)
        module = self.site.module(path) if path else None
        self.complete &= module is not None and not module.star_imports
        for function in (d.node for d in module.definitions if d.node.decorator_list) if module else ():
            tags = Node({"tags": Node([Node(tag) for tag in _tags(function.decorator_list)])})
            yield Task(function.name, group.group, _over(group.properties, tags))


def _tags(decorators: list[ast.expr]) -> Iterator[object]:
    for keyword in (k for call in decorators if isinstance(call, ast.Call) for k in call.keywords if k.arg == "tags"):
        yield from (node.value for node in ast.walk(keyword) if isinstance(node, ast.Constant))
