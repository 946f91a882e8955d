"""Resolves what code reads by key, from `dlt.secrets` and `dlt.config`."""

from collections.abc import Sequence

from prodgate.model import Computed, Need, Node, State, dotted
from prodgate.tools.dlt.code.usage import KeyRead
from prodgate.tools.dlt.facts import Gap, Keys, NeededValue, Purpose, TableKey
from prodgate.tools.dlt.providers.coercion import coerced, guessed
from prodgate.tools.dlt.providers.lookup import Hit
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import (
    OptionalRead,
    ReceivedValues,
    Records,
    RequiredKeys,
    Sharing,
    SoughtKeys,
)
from prodgate.tools.shared import connection_in


def resolve_read(context: ResolveContext, read: KeyRead) -> Records:
    """dlt tries exactly one path here: no shorter section, and no pipeline's name in front."""
    if read.path is None:
        if read.required:
            return [Computed("key", read.origin, detail=Gap.COMPUTED_KEY)]
        return []

    section, key = read.path[:-1], read.path[-1]
    search = Search((section,), read.origin)
    hits = hits_of(context, read)
    node, records = values.choose(hits)
    records.append(SoughtKeys(search, [key]))

    found, absent = [], [key]
    if node:
        found, absent = [node], []
    if node and read.runs:
        records += _use_value(read, read.path, node)
    if read.required:
        value = NeededValue(Purpose.KEY, None, section, absent, read.secret)
        records.append(RequiredKeys(value, read.origin, search, found))
        if hits and not context.has_unseen_file:
            records += _require_inner_keys(read, read.path, hits)
    elif read.runs and not read.subscript:
        records.append(OptionalRead(read.path, read, is_set=bool(node)))
    return records


def hits_of(context: ResolveContext, read: KeyRead) -> list[Hit]:
    """The values that a read could get, strongest first."""
    if read.path is None:
        return []
    hits = context.providers.hits(read.path[-1], Search((read.path[:-1],), read.origin))
    return [hit for hit in hits if hit.holds_secrets or not read.secret]


def _use_value(read: KeyRead, path: Keys, node: Node) -> Records:
    records = values.settings_of(path, node, required=read.secret and read.required)
    records += connection_in(f"`{dotted(path)}`", node)
    if not read.secret:
        if read.subscript:
            node = guessed(node)
        records.append(ReceivedValues(path[:-1], {path[-1]: node}, read.origin, Sharing.KEEP_FIRST))
    return records


def _require_inner_keys(read: KeyRead, path: Keys, hits: Sequence[Hit]) -> Records:
    """Code gets the table of the first provider whole. It is not merged with the others."""
    table = coerced(hits[0].node, "object")
    records: Records = []
    if not isinstance(table.value, dict):
        return records
    for key in read.inner_keys:
        if key.text in table.table:
            continue
        weaker_values = filter(None, [hit.node.get(key.text) for hit in hits[1:]])
        hidden_value = next((node.origin for node in weaker_values), None)
        detail = TableKey(path, key.text, table.origin, hidden_value)
        name = dotted((*path, key.text))
        records.append(Need(name, key.origin, (), State.MISSING, detail=detail))
    return records
