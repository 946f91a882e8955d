"""Tasks that SAYN refuses, or that fail when they run. They are `invalid-value` findings."""

from collections.abc import Iterator

from prodgate.model import Node, Problem, Profile, check
from prodgate.tools.sayn.facts import RenderedTask, TaskTable

from .._common import must_be


@check("invalid-value")
def schema_on_sqlite(profile: Profile) -> Iterator[Problem]:
    for database, database_type, table in profile.facts(TaskTable):
        if database_type != "sqlite":
            continue
        reason = f"as `{database}` is SQLite"
        help = f"delete the schema, or give `{database}` a type of database that has them"
        for node in (table.at("schema"), table.at("tmp_schema")):
            if node.value is not None:
                yield must_be(node.origin, f"left out, {reason}", help)
        destination = table.at("destination")
        if "." in destination.text:
            yield must_be(destination.origin, f"without a schema, {reason}", help)


@check("invalid-value")
def properties_that_clash(profile: Profile) -> Iterator[Problem]:
    for task in profile.facts(RenderedTask):
        yield from _repeated_columns(task)
        if task.kind == "copy":
            yield from _copy_problems(task.properties)
        elif task.kind == "sql":
            yield from _delete_key_problems(task.properties)
            yield from _sql_output_problems(task)
        elif task.kind == "autosql":
            yield from _delete_key_problems(task.properties)
            yield from _delete_key_problems(task.config)
            db = task.config.at("db")
            if db.value is not None:
                message = "`config` in an autosql task takes no `db`"
                yield Problem(message, db.origin, "set `destination.db` instead")


def _repeated_columns(task: RenderedTask) -> Iterator[Problem]:
    seen = set()
    for column in (task.config.get("columns") or task.properties.at("columns")).items:
        name = column.table.get("name", column)
        if name.text and name.text in seen:
            yield must_be(name.origin, "in its list only once", "delete this column")
        seen.add(name.text)


def _delete_key_problems(properties: Node) -> Iterator[Problem]:
    kind = properties.at("materialisation").text
    delete_key = properties.at("delete_key")
    if kind == "incremental" and delete_key.value is None:
        help = "add `delete_key`: the column by which new rows replace old ones"
        yield must_be(delete_key.origin, "set for an incremental load", help)
    elif kind and kind != "incremental" and delete_key.value is not None:
        help = "delete it, or write `materialisation: incremental`"
        yield must_be(delete_key.origin, "left out, unless the load is incremental", help)


def _sql_output_problems(task: RenderedTask) -> Iterator[Problem]:
    written = task.properties.at("materialisation")
    configured = task.config.at("materialisation")
    destination = task.properties.at("destination")
    kinds = {written.text, configured.text}
    if written.value is None and configured.value is None:
        help = (
            "add `materialisation`: `table`, `view`, `incremental` or `script`. "
            "Without it the task fails, at the latest on its second run"
        )
        yield must_be(written.origin, "set", help)
    elif written.text == "script" and destination.value is not None:
        help = "delete it, or choose another `materialisation`"
        yield must_be(destination.origin, "left out of a script", help)
    elif kinds - {"script", ""} and destination.value is None:
        help = "add `destination` to the task or its group: one in `config()` alone is not enough"
        yield must_be(destination.origin, "set, unless the task is a script", help)


def _copy_problems(properties: Node) -> Iterator[Problem]:
    incremental_key = properties.at("incremental_key")
    delete_key = properties.at("delete_key")
    append = properties.at("append")
    if incremental_key.value is None:
        for node in (delete_key, properties.at("max_merge_rows")):
            if node.value is not None:
                help = "add `incremental_key`, or delete this"
                yield must_be(node.origin, "left out of a full copy", help)
        return
    if append.unseen:
        return
    appends = str(append.value).lower() in ("true", "yes", "on", "y", "t", "1")
    if appends and delete_key.value is not None:
        yield must_be(delete_key.origin, "left out if the copy appends", "delete it, or `append`")
    elif not appends and delete_key.value is None:
        help = "add `delete_key`, or `append: true`"
        yield must_be(delete_key.origin, "set for an incremental copy", help)
