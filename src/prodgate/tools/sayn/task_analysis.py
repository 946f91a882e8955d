"""What one task refers to in its properties and SQL: parameters, files, databases and tables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.analysis import jinja
from prodgate.model import (
    Computed,
    Fact,
    Fault,
    Node,
    Origin,
    Reference,
    SetValue,
    Unreadable,
    Unseen,
)
from prodgate.tools.sayn.definition import TaskDefinition
from prodgate.tools.sayn.facts import (
    FaultOfAnotherRun,
    Referent,
    RenderedTask,
    SaynFault,
    TaskTable,
    Unknowable,
)
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.rendering import (
    RenderResult,
    TableUse,
    render_properties,
    render_sql,
    tables_in,
)
from prodgate.tools.sayn.tasks import task_schema

# The functions that the SQL of each type of task can call.
_SQL_FUNCTIONS = {
    "sql": ("src", "out", "config"),
    "autosql": ("src", "config"),
    "test": ("src", "config"),
}
_NEVER_RENDERED = frozenset(
    {"name", "type", "tags", "group", "parents", "class", "preset", "on_fail", "module"}
)
_TABLE_LISTS = ("sources", "outputs")
_TYPES_WITH_A_SCHEMA = ("sql", "autosql", "copy", "dummy")


class AnalysedTask(NamedTuple):
    """A task, with everything that it is known to use."""

    definition: TaskDefinition
    facts: Sequence[Fact]
    tags: Collection[str] = ()
    has_unknown_tags: bool = False
    parents: Sequence[Node] = ()
    credentials: Collection[str] = ()
    writes_to: str | None = None  # the credential of its own database
    sources: Collection[tuple[str, str]] = ()  # each a credential and a table
    outputs: Collection[tuple[str, str]] = ()
    names_read: Collection[str] = ()


class TaskDatabase(NamedTuple):
    """The database that a `db` property names."""

    name: str | None  # None if that is not known, or is no database
    facts: Sequence[Fact] = ()


def template_names(values: Node, *, full_load: bool) -> dict[str, object]:
    """The names that every template of a profile sees."""
    of_the_run = {"full_load": full_load, "start_dt": Unseen.COMPUTED, "end_dt": Unseen.COMPUTED}
    return {**of_the_run, **values.at("parameters").to_python()}


class TaskAnalyser:
    """Analyses tasks under one profile and one command."""

    def __init__(
        self, layout: SaynLayout, values: Node, *, full_load: bool, with_tests: bool
    ) -> None:
        self._files = layout.files
        self._values = values
        self._with_tests = with_tests
        self._names = template_names(values, full_load=full_load)
        self._databases = [name for name in layout.required if self._type_of(name) != "api"]
        self._schema_faults: dict[tuple[str, Origin], Sequence[Fact]] = {}

    def analyse(self, task: TaskDefinition) -> AnalysedTask:
        if task.kind != "python":
            unquoted = list(_unquoted_templates(task.properties))
            if unquoted:
                return AnalysedTask(task, unquoted, has_unknown_tags=True)
        analysed = self._analyse(task, self._names)
        if task.kind == "test" and not self._with_tests:
            return analysed._replace(facts=_of_another_run(analysed.facts, in_data_test=True))
        if "full_load" not in analysed.names_read or self._names["full_load"] is True:
            return analysed
        met_anyway = {fact.origin for fact in analysed.facts if isinstance(fact, Reference)}
        in_full_load = self._analyse(task, {**self._names, "full_load": True})
        new = []
        for fact in in_full_load.facts:
            if isinstance(fact, Reference) and fact.origin not in met_anyway:
                new.append(fact)
        return analysed._replace(facts=[*analysed.facts, *_of_another_run(new, in_data_test=False)])

    def _analyse(self, task: TaskDefinition, shared_names: Mapping[str, object]) -> AnalysedTask:
        parameters, rendered, sql = self._render(task, shared_names)
        properties = rendered.value
        config = sql.value
        facts = [*parameters.faults, *rendered.faults, *sql.faults]
        # That a name is unknown is worth saying only if no fault explains it.
        has_faults = bool(facts)
        if not has_faults:
            facts += self._shape_facts(task, properties, config)

        source = TaskDatabase(None)
        if task.kind == "copy":
            source = self._database(properties.at("source"), has_faults=has_faults)
        target = self._target(task.kind, properties, config, has_faults=has_faults)
        facts += [*source.facts, *target.facts]
        tables = list(_tables(task.kind, properties, sql))
        if target.name:
            facts += _connection_prefixes(tables, target.name)

        evaluations = [*parameters.evaluations, *rendered.evaluations, *sql.evaluations]
        names_read: set[str] = set()
        for evaluation in evaluations:
            names_read |= evaluation.names_read
            facts += self._printed_nulls(task, evaluation)

        database = target.name or self._values.at("default_db").text
        sources = _table_keys(database, [table for table in tables if not table.writes])
        if source.name:
            sources |= _table_keys(source.name, [_table_of(properties.at("source"), writes=False)])
        tags = [*task.properties.at("tags").items, *config.at("tags").items]
        return AnalysedTask(
            task,
            facts,
            tags={*task.python_tags, *(str(tag.value) for tag in tags)},
            has_unknown_tags=any(tag.unseen for tag in [config.at("tags"), *tags]),
            parents=[*task.properties.at("parents").items, *config.at("parents").items],
            credentials={*task.python_credentials, *filter(None, [source.name, target.name])},
            writes_to=target.name,
            sources=sources,
            outputs=_table_keys(database, [table for table in tables if table.writes]),
            names_read=names_read,
        )

    def _render(
        self, task: TaskDefinition, shared_names: Mapping[str, object]
    ) -> tuple[RenderResult, RenderResult, RenderResult]:
        """A task's parameters, its other properties and its SQL, in the order that SAYN takes."""
        names = {**shared_names, "task": {"name": task.name, "group": task.group}}
        written = task.properties
        # The parameters cannot see one another.
        parameters = render_properties(self._files, written.at("parameters"), names)
        for name, node in parameters.value.table.items():
            names[name] = node.to_python()
        others = {}
        for key, node in written.table.items():
            if key not in _NEVER_RENDERED and key != "parameters":
                others[key] = node
        rendered = render_properties(self._files, Node(others, written.origin), names)

        sql = RenderResult(Node({}))
        file_name = rendered.value.at("file_name")
        if task.kind not in _SQL_FUNCTIONS:
            return parameters, rendered, sql
        if not file_name.unseen:
            for function in _SQL_FUNCTIONS[task.kind]:
                names[function] = jinja.Function(function)
            sql = render_sql(self._files, file_name, names)
        elif not parameters.faults and not rendered.faults:
            unknown = Computed(task.name, file_name.origin, detail=Unknowable.SQL_FILE)
            sql = RenderResult(Node({}), [unknown])
        return parameters, rendered, sql

    def _shape_facts(self, task: TaskDefinition, properties: Node, config: Node) -> list[Fact]:
        if task.kind not in _TYPES_WITH_A_SCHEMA:
            return []
        # The tasks of a group share their properties, and checking them is slow.
        key = (task.group, task.origin)
        if key not in self._schema_faults:
            schema = task_schema(f"{task.kind}-properties")
            self._schema_faults[key] = schema_validation.check(properties, schema)
        faults = list(self._schema_faults[key])
        if config.table:
            faults += schema_validation.check(config, task_schema(f"{task.kind}-config"))
        return faults or [RenderedTask(task.kind, properties, config)]

    def _target(
        self, kind: str, properties: Node, config: Node, *, has_faults: bool
    ) -> TaskDatabase:
        """The database that a task works in."""
        if kind in ("autosql", "copy"):
            return self._database(properties.at("destination"), has_faults=has_faults)
        if kind not in _SQL_FUNCTIONS:
            return TaskDatabase(None)
        written = self._database(properties, has_faults=has_faults)
        if config.at("db").value is None:
            return written
        in_config = config.at("db")
        if not in_config.text:
            in_config = Node(Unseen.COMPUTED, in_config.origin)
        configured = self._database(Node({"db": in_config}), has_faults=has_faults)
        return TaskDatabase(configured.name, [*written.facts, *configured.facts])

    def _database(self, table: Node, *, has_faults: bool) -> TaskDatabase:
        """The database of some properties that may have a `db`."""
        db = table.at("db")
        if db.value is None:
            db = self._values.at("default_db")
        if db.unseen and has_faults:
            return TaskDatabase(None)
        if db.unseen:
            unknown = Computed("db", db.origin, essential=True, detail=Unknowable.DATABASE)
            return TaskDatabase(None, [unknown])
        name = str(db.to_python())
        if name in self._databases:
            return TaskDatabase(name, [TaskTable(name, self._type_of(name), table)])
        detail = Referent.TASK_DATABASE
        if self._type_of(name) == "api":
            detail = Referent.API_AS_DATABASE
        reference = Reference("credential", name, db.origin, self._databases, detail=detail)
        return TaskDatabase(None, [reference])

    def _type_of(self, credential: str) -> str:
        return self._values.at("credentials", credential, "type").text

    def _printed_nulls(self, task: TaskDefinition, evaluation: jinja.Evaluation) -> Iterator[Fault]:
        for name in sorted(evaluation.printed_as_none):
            node = task.properties.get("parameters", name) or self._values.get("parameters", name)
            if node and node.value is None:
                changes = [SetValue(node.origin, "")]
                yield Fault(SaynFault.PRINTED_NULL, node.origin, [name], changes=changes)


def _unquoted_templates(properties: Node) -> Iterator[Fault]:
    for key, node in properties.table.items():
        if node.table and node.as_typed.startswith("{{"):
            yield Fault(SaynFault.UNQUOTED_TEMPLATE, node.origin)
        elif key != "parameters":
            yield from _unquoted_templates(node)


def _tables(kind: str, properties: Node, sql: RenderResult) -> Iterator[TableUse]:
    """The tables that a task uses in its own database."""
    config = sql.value
    yield from tables_in(sql)
    for key in _TABLE_LISTS:
        for item in [*properties.at(key).items, *config.at(key).items]:
            yield TableUse(item, writes=key == "outputs")
    destination = properties.at("destination")
    if kind == "sql" and destination.text:
        yield TableUse(config.get("destination") or destination, writes=True)
    elif kind in ("autosql", "copy"):
        yield _table_of(Node({**destination.table, **config.table}), writes=True)


def _table_of(properties: Node, *, writes: bool) -> TableUse:
    """The table that the properties `db_name`, `schema` and `table` name."""
    parts = [properties.at(key) for key in ("db_name", "schema", "table")]
    name = ".".join(part.text for part in parts if part.text)
    certain = not any(part.unseen for part in parts)
    return TableUse(Node(name, parts[-1].origin), writes, certain)


def _table_keys(database: str, tables: Sequence[TableUse]) -> set[tuple[str, str]]:
    keys = set()
    for table in tables:
        if table.certain and table.name.text:
            keys.add((database, table.name.text.removeprefix(f"{database}:")))
    return keys


def _connection_prefixes(tables: Sequence[TableUse], database: str) -> Iterator[Reference]:
    """A table may be written as `connection:table`, but only with the task's own connection."""
    for table in tables:
        connection, has_prefix, _ = table.name.text.partition(":")
        if has_prefix:
            origin = table.name.origin
            detail = Referent.OWN_DATABASE
            yield Reference("credential", connection.strip(), origin, [database], detail=detail)


def _of_another_run(facts: Sequence[Fact], *, in_data_test: bool) -> list[Computed]:
    """The faults among some facts, as things that this run does not meet."""
    unknowns = []
    for fact in facts:
        if isinstance(fact, Reference) and fact.name in fact.defined:
            continue
        if isinstance(fact, Reference | Unreadable):
            detail = FaultOfAnotherRun(fact, in_data_test)
            unknowns.append(Computed(fact.origin.describe(), fact.origin, detail=detail))
    return unknowns
