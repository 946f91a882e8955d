"""What each task refers to, in its properties and its SQL: parameters, files and credentials."""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import (
    Cause,
    Computed,
    Fact,
    Ignored,
    Mismatch,
    Node,
    Origin,
    Reference,
    Setting,
    Unreadable,
    Unseen,
)
from prodgate.secrets import find_secret
from prodgate.tools.sayn.layout import Layout
from prodgate.tools.sayn.rendering import Call, Rendering
from prodgate.tools.sayn.tasks import Task, Tasks


class _Kind(NamedTuple):
    """A type of task: the functions that its SQL sees, and the tables of properties that hold a `db`."""

    functions: tuple[str, ...] = ()
    target: tuple[str, ...] | None = None
    source: tuple[str, ...] | None = None


_KINDS = {
    "sql": _Kind(("src", "out", "config"), target=()),
    "autosql": _Kind(("src", "config"), target=("destination",)),
    "test": _Kind(("src", "config"), target=()),
    "copy": _Kind(target=("destination",), source=("source",)),
}
_NEVER_RENDERED = frozenset(
    {"name", "type", "tags", "group", "parents", "class", "preset", "on_fail", "module"}
)
_OF_A_PLAIN_RUN = {"full_load": False, "start_dt": Unseen.COMPUTED, "end_dt": Unseen.COMPUTED}


class References:
    """Reads every task of a profile."""

    def __init__(self, layout: Layout, values: Node) -> None:
        self.project_files, self.values = layout.project_files, values
        self.databases = [name for name in layout.required if self._type_of(name) != "api"]
        self.names = {**_OF_A_PLAIN_RUN, **values.at("parameters").to_python()}
        self.tasks = Tasks(layout, self.names)
        self._read: set[str] = set()
        self.facts = [*self.tasks.facts]
        for task in self.tasks.by_name.values():
            self.facts += self._facts_of(task)

    def parameters_in_use(self) -> Iterator[Setting]:
        """Python may read any parameter, a profile sets none idly, and without tasks nothing tells which matter."""
        any_may_be_read = bool(self.project_files.scripts) or not self.tasks.by_name
        for name, node in self.values.at("parameters").table.items():
            settings = [Setting(path, leaf) for path, leaf in node.leaves(("parameters", name))]
            if name in self._read or node.overrode:
                yield from settings
            elif any_may_be_read:
                # A guess that a value is used must not outrank the certainty that it holds a secret.
                yield from (one for one in settings if not find_secret(one.path, one.node.text))

    def _type_of(self, credential: str) -> str:
        return self.values.at("credentials", credential, "type").text

    def _facts_of(self, task: Task) -> Iterator[Fact]:
        if task.kind in _KINDS and (unquoted := list(_unquoted_templates(task.properties))):
            yield from unquoted
            return
        rendering = self._render(task)
        if task.kind == "test":
            yield from _only_in("`sayn test`", rendering.facts)
            return
        yield from (*rendering.facts, *self._nulls(task, rendering))
        if "full_load" in rendering.read:
            in_plain_run = {fact.origin for fact in rendering.facts if isinstance(fact, Reference)}
            in_full_load = self._render(task, full_load=True).facts
            new = [
                fact
                for fact in in_full_load
                if isinstance(fact, Reference) and fact.origin not in in_plain_run
            ]
            yield from _only_in("a full load", [*new])

    def _render(self, task: Task, **changed: object) -> Rendering:
        """In SAYN's order: the task's parameters, which cannot see one another, its other properties, its SQL."""
        kind, written = _KINDS.get(task.kind, _Kind()), task.properties
        rendering = Rendering(
            self.project_files,
            {**self.names, **changed, "task": {"name": task.name, "group": task.group}},
        )
        rendering.names |= {
            k: _rendered(v, rendering).to_python()
            for k, v in written.at("parameters").table.items()
        }
        others = {
            k: v for k, v in written.table.items() if k not in _NEVER_RENDERED and k != "parameters"
        }
        properties = _rendered(written._replace(value=others), rendering)
        if kind.functions:
            rendering.add_functions(kind.functions)
            if file_name := _settled(properties.at("file_name"), "this task's SQL file", rendering):
                rendering.file(f"sql/{file_name}", properties.at("file_name").origin)
        self._connect(task, kind, properties, rendering)
        self._add_tags(task, rendering.calls)
        self._read |= rendering.read
        return rendering

    def _connect(self, task: Task, kind: _Kind, properties: Node, rendering: Rendering) -> None:
        if kind.source is not None and (
            name := self._database(properties.at(*kind.source, "db"), rendering)
        ):
            task.reads.add(name)
            rendering.facts += self._schemas(name, properties.at(*kind.source))
        if kind.target is None:
            return
        target = properties.at(*kind.target, "db")
        name = self._database(target, rendering)
        for call in (
            call for call in rendering.calls if call.name == "db" and call.value is not None
        ):
            if task.kind == "autosql":
                rendering.facts.append(
                    Mismatch(call.origin, "left out of `config`", "set `destination.db` instead")
                )
            else:
                written = call.value if isinstance(call.value, str) else Unseen.COMPUTED
                name = self._database(Node(written, call.origin), rendering)
        if name:
            task.writes.add(name)
            rendering.facts += self._schemas(name, properties.at(*kind.target))
            rendering.facts += _qualified_tables(name, properties, rendering.calls)

    def _database(self, db: Node, rendering: Rendering) -> str | None:
        """The database that a `db` names; None if that is not known, or is none."""
        if db.value is None:
            db = self.values.at("default_db")
        name = _settled(db, "this database's name", rendering)
        if name is not None:
            kind, fix = (
                "credential",
                "use a database's name from `required_credentials` in project.yaml",
            )
            if self._type_of(name) == "api":
                kind, fix = "database", f"`{name}` has `type: api`: change that, or {fix}"
            rendering.facts.append(Reference(kind, name, db.origin, self.databases, fix))
        return name if name in self.databases else None

    def _schemas(self, database: str, table: Node) -> Iterator[Mismatch]:
        """SQLite has no schemas."""
        if self._type_of(database) != "sqlite":
            return
        fix = f"delete the schema, or give `{database}` a type of database that has them"
        for node in (table.at("schema"), table.at("tmp_schema")):
            if node.value is not None:
                yield Mismatch(node.origin, f"left out, as `{database}` is SQLite", fix)
        if "." in table.at("destination").text:
            yield Mismatch(
                table.at("destination").origin, f"without a schema, as `{database}` is SQLite", fix
            )

    def _add_tags(self, task: Task, calls: list[Call]) -> None:
        for tags in (call.value for call in calls if call.name == "tags"):
            if isinstance(tags, list):
                task.tags.update(map(str, tags))
            else:
                self.tasks.complete = False

    def _nulls(self, task: Task, rendering: Rendering) -> Iterator[Ignored]:
        reason, fix = "a template prints it as the text `None`", "write `''` for empty text"
        for name in sorted(rendering.nulls):
            node = task.properties.get("parameters", name) or self.values.get("parameters", name)
            if node and node.value is None:
                yield Ignored(f"leaving `{name}` blank", node.origin, reason, fix, Cause.PROBABLE)


def _unquoted_templates(properties: Node) -> Iterator[Mismatch]:
    """YAML reads `{{ name }}` as a map, which SAYN refuses wherever it wants text."""
    for key, node in properties.table.items():
        if node.table and node.as_typed.startswith("{{"):
            yield Mismatch(node.origin, "text", "put it in quotes, since it starts with `{{`")
        elif key != "parameters":
            yield from _unquoted_templates(node)


def _rendered(node: Node, rendering: Rendering) -> Node:
    def rendered(scalar: Node) -> Node:
        if not scalar.text:
            return scalar
        text = rendering.text(scalar)
        return scalar._replace(value=Unseen.COMPUTED if text is None else text)

    return node.mapped(rendered)


def _settled(node: Node, what: str, rendering: Rendering) -> str | None:
    """The text of a rendered property. That it is unknown is worth saying only if no fault explains it."""
    if not node.unseen:
        return str(node.to_python())
    if not _faults(rendering.facts):
        rendering.facts.append(
            Computed(what, node.origin, "write it with plain parameters whose values are known")
        )
    return None


def _qualified_tables(database: str, properties: Node, calls: list[Call]) -> Iterator[Reference]:
    """A table may be written as `connection:table`, but only with the task's own connection."""
    tables: list[tuple[object, Origin]] = [
        (call.value, call.origin) for call in calls if call.name == "table"
    ]
    tables += [
        (item.value, item.origin)
        for key in ("sources", "outputs")
        for item in properties.at(key).items
    ]
    fix = "bring the table over with a copy task: a task reaches only its own database"
    for table, origin in tables:
        if isinstance(table, str) and ":" in table:
            yield Reference(
                f"in a task on `{database}`, credential",
                table.partition(":")[0].strip(),
                origin,
                [database],
                fix,
            )


def _faults(facts: list[Fact]) -> list[Fact]:
    return [
        fact for fact in facts if not isinstance(fact, Reference) or fact.name not in fact.defined
    ]


def _only_in(run: str, facts: list[Fact]) -> Iterator[Computed]:
    """Faults that a plain run never meets."""
    for fault in _faults(facts):
        if isinstance(fault, Reference):
            yield Computed(f"{run}, as `{fault.name}` is unknown", fault.origin, fault.fix)
        elif isinstance(fault, Unreadable):
            yield Computed(f"{run}, as {fault.reason}", fault.origin, fault.fix)
