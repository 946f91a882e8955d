"""Resolves what code reads by key, from `dlt.secrets` and `dlt.config`."""

from collections.abc import Iterator, Sequence

from prodgate.model import Computed, Need, Node, State, dotted
from prodgate.tools.dlt.code.usage import KeyRead
from prodgate.tools.dlt.facts import Gap, Keys, NeededValue, Purpose, TableKey
from prodgate.tools.dlt.providers.coercion import coerced, guessed
from prodgate.tools.dlt.providers.lookup import Hit
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import (
    OptionalRead,
    ReceivedValues,
    RequiredKeys,
    SoughtKeys,
)
from prodgate.tools.shared import connection_in


def resolve_read(context: ResolveContext, read: KeyRead) -> None:
    """dlt tries exactly one path here: no shorter section, and no pipeline's name in front."""
    if read.path is None:
        if read.required:
            context.note(Computed("key", read.origin, detail=Gap.COMPUTED_KEY))
        return

    section, key = read.path[:-1], read.path[-1]
    search = Search((section,), read.origin)
    hits = hits_of(context, read)
    node = context.choose(hits)
    context.note(SoughtKeys(search, [key]))
    if node and read.runs:
        _use_value(context, read, read.path, node)
    if read.required:
        value = NeededValue(Purpose.KEY, None, section, [key], read.secret)
        context.note(RequiredKeys(value, read.origin, search).met_by(node))
        if hits and not context.inputs.has_unseen_file:
            context.note(*_absent_inner_keys(read, read.path, hits))
    elif read.runs and not read.subscript:
        context.note(OptionalRead(read.path, read, is_set=bool(node)))


def hits_of(context: ResolveContext, read: KeyRead) -> list[Hit]:
    """The values that a read could get, strongest first."""
    if read.path is None:
        return []
    hits = context.providers.hits(read.path[-1], Search((read.path[:-1],), read.origin))
    return [hit for hit in hits if hit.holds_secrets or not read.secret]


def _use_value(context: ResolveContext, read: KeyRead, path: Keys, node: Node) -> None:
    context.use(path, node, required=read.secret and read.required)
    context.note(*connection_in(f"`{dotted(path)}`", node))
    if not read.secret:
        if read.subscript:
            node = guessed(node)
        context.note(ReceivedValues(path[:-1], {path[-1]: node}, read.origin))


def _absent_inner_keys(read: KeyRead, path: Keys, hits: Sequence[Hit]) -> Iterator[Need]:
    """Code gets the table of the first provider whole. It is not merged with the others."""
    table = coerced(hits[0].node, "object")
    if not isinstance(table.value, dict):
        return
    for key in read.inner_keys:
        if key.text in table.table:
            continue
        weaker_values = filter(None, [hit.node.get(key.text) for hit in hits[1:]])
        hidden_value = next((node.origin for node in weaker_values), None)
        detail = TableKey(path, key.text, table.origin, hidden_value)
        yield Need(dotted((*path, key.text)), key.origin, (), State.MISSING, detail=detail)
