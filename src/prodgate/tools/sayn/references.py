"""What tasks refer to: credentials, parameters and files, in their properties and in their SQL."""

import ast
from collections.abc import Collection, Iterator, Mapping

from prodgate.documents import Format
from prodgate.files import ConfigFile, Site
from prodgate.model import Computed, Fact, Node, Origin, Reference, Source, Unreadable
from prodgate.tools.sayn.tasks import Task, plain_text

_BUILT_IN = ("task", "full_load", "start_dt", "end_dt")
_IN_SQL = {"sql": ("src", "config", "out"), "autosql": ("src", "config")}
_CONNECTIONS = ((("db",), True), (("destination", "db"), True), (("source", "db"), False))
_MOST_INCLUDES = 50


class References:
    """Collects `facts`, and what tasks use: `parameters`, `tags`, and credentials as `read` or `written`."""

    def __init__(self, site: Site, parameters: Mapping[str, Node], databases: Collection[str], default_db: str) -> None:
        self.site, self.declared, self.databases, self.default_db = site, parameters, databases, default_db
        self.facts: list[Fact] = []
        self.parameters: set[str] = set()
        self.tags: set[str] = set()
        self.read: set[str] = set()
        self.written: set[str] = set()

    def add_task(self, task: Task) -> None:
        outer, own = task.scope(self.declared), task.properties.at("parameters").table
        scope = outer | {name: node for name, node in own.items() if "{" not in node.text}
        names = {*self.declared, *_BUILT_IN}
        for path, node in _texts(task.properties, ()):
            # A task's parameters cannot see one another.
            is_own = path[0] == "parameters"
            self._template(node.text, node.origin, outer if is_own else scope, names if is_own else names | own.keys())
        self.tags.update(tag.text for tag in task.properties.at("tags").items)
        self._connections(task, scope)
        file_name = task.properties.at("file_name")
        if task.kind in _IN_SQL and task.name and (text := plain_text(file_name, scope)):
            self._file(f"sql/{text}", file_name.origin, scope, {*names, *own, *_IN_SQL[task.kind]}, [])

    def _connections(self, task: Task, scope: Mapping[str, Node]) -> None:
        named = [(node, writes) for path, writes in _CONNECTIONS if (node := task.properties.at(*path)).text]
        if task.kind in (*_IN_SQL, "copy") and not any(writes for _, writes in named):
            self.written.add(self.default_db)
        for node, writes in named if task.kind in (*_IN_SQL, "copy") else ():
            if (name := plain_text(node, scope)) is not None:
                self._credential(name, node.origin, writes)
            elif not any(isinstance(fact, Reference) and fact.origin == node.origin for fact in self.facts[-20:]):
                self.facts.append(Computed("this database's name", node.origin, "write it with plain parameters"))

    def _credential(self, name: str, origin: Origin, writes: bool) -> None:
        (self.written if writes else self.read).add(name)
        fix = "use a database's name from `required_credentials` in project.yaml"
        self.facts.append(Reference("credential", name, origin, self.databases, fix))

    def _file(self, name: str, used_at: Origin, scope: Mapping[str, Node], names: set[str], seen: list[str]) -> None:
        path = self.site.path(name)
        if not self.site.repository.has(path):
            known = [other[len(self.site.root) :].lstrip("/") for other in self.site.files if other.endswith(".sql")]
            self.facts.append(Reference("file", name, used_at, known, "create it, or correct its name"))
        elif path not in seen and len(seen) < _MOST_INCLUDES:
            seen.append(path)
            document = self.site.read(ConfigFile(path, Format.TEXT))
            self.facts += document.faults
            self._template(document.source.text, document.origin, scope, names, seen)

    def _template(
        self, text: str, origin: Origin, scope: Mapping[str, Node], names: set[str], seen: list[str] | None = None
    ) -> None:
        """`seen` is None for a property, and for a file lists those that were read on the way to it."""
        if "{{" not in text and "{%" not in text:
            return
        from prodgate.tools.sayn import templates

        template = templates.read(text, scope)
        source = origin.source if seen is not None else None
        if template.broken_at:
            place = _place(source, template.broken_at, "{") or origin
            self.facts.append(Unreadable("a template in it is not valid Jinja", place, "close each `{{` and `{%`"))
        defined = names | template.assigned
        for kind, name, line in template.mentions:
            place = _place(source, line, name) or origin
            if kind == "variable":
                self.parameters.add(name)
                if name not in defined:
                    self.facts.append(Reference("variable", name, place, defined, _how_to_define(name, defined)))
            elif kind == "credential":
                self._credential(name, place, writes=False)
            elif kind == "tag":
                self.tags.add(name)
            else:
                self._file(name, place, scope, defined, seen or [])

    def add_python(self, required: Collection[str]) -> None:
        for path in self.site.scripts:
            module = self.site.module(path) if "connections[" in self.site.text(path) else None
            for expr in module.subscripts if module else ():
                match expr.node:
                    case ast.Subscript(value=ast.Attribute(attr="connections"), slice=ast.Constant(str(name))):
                        self.read.add(name)
                        fix = "add it to `required_credentials` in project.yaml"
                        origin = expr.part(expr.node.slice).origin(name)
                        self.facts.append(Reference("credential", name, origin, required, fix))


def _how_to_define(name: str, defined: Collection[str]) -> str:
    if name.lower() in defined:
        return "rename the parameter: SAYN lower-cases the names in project.yaml"
    return "add it under `parameters` in project.yaml"


def _texts(node: Node, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
    if node.text:
        yield path, node
    for key, child in node.table.items():
        yield from _texts(child, (*path, key))
    for item in node.items:
        yield from _texts(item, path)


def _place(source: Source | None, line: int, name: str) -> Origin | None:
    if source is None:
        return None
    start, end = source.line_span(min(line, len(source.line_starts) - 1))
    opening = max(source.text.find("{", start, end), start)
    found = max(source.text.find(name, opening, end), source.text.find(name, start, end), start)
    return Origin(source, (name,), found, found + len(name))
