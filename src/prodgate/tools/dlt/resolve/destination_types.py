"""Finds the type behind the name of a destination."""

from prodgate.model import Computed, Node, Origin, Reference, Unseen, closest
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import DestinationChoice
from prodgate.tools.dlt.facts import (
    Gap,
    NameUse,
    NeededValue,
    Owner,
    Purpose,
    UnknownDestinationType,
    variable_name,
)
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.key_reads import hits_of
from prodgate.tools.dlt.resolve.records import OpenTable, Records, RequiredKeys
from prodgate.tools.dlt.versions import Feature

_BUILT_IN_PREFIX = "dlt.destinations."
_TYPE_KEY = "destination_type"


def has_type(context: ResolveContext, name: str) -> bool:
    """Whether a name under `destination` stands for a destination that could be used."""
    if name in context.release.destinations():
        return True
    if context.declared_types.get(name, Node(None)).value:
        return True
    return bool(context.providers.hits(_TYPE_KEY, Search((("destination", name),), Origin())))


def with_configured_name(context: ResolveContext, choice: DestinationChoice) -> DestinationChoice:
    """A destination whose name code reads from the settings, with that name if it is in sight."""
    if choice.read is None:
        return choice
    hits = hits_of(context, choice.read)
    if not hits or not hits[0].node.text:
        return choice
    name = hits[0].node
    # Messages print the name, so it must not be just any text from among the secrets.
    if hits[0].holds_secrets and not has_type(context, name.text):
        return choice
    return choice._replace(name=name)


def find_type(
    context: ResolveContext, choice: DestinationChoice, name: str
) -> tuple[Node | None, Records]:
    """The type as it is written, which may be unseen or unknown. None if nothing gives one."""
    built_in = context.release.destinations()
    search = Search((("destination", name),), choice.name.origin)
    stated = choice.kind or context.declared_types.get(name)
    kind = stated
    records: Records = []
    if context.release.has(Feature.NAMED_DESTINATIONS) or context.declared_types:
        kind, records = values.find_value(context.providers, _TYPE_KEY, {}, search, stated)

    if kind and kind.value is not None:
        records += values.settings_of((*search.best, _TYPE_KEY), kind)
        kind = kind._replace(value=kind.text.removeprefix(_BUILT_IN_PREFIX) or kind.value)
        # If the setting is no type, dlt falls back on a name that is one.
        if stated or kind.text in built_in or name not in built_in:
            return kind, records
    if name in built_in and choice.name.text in (name, _BUILT_IN_PREFIX + name):
        return choice.name._replace(value=name), records
    if name in fields.PLUGINS or "." in choice.name.text:
        return choice.name, records
    kind, more = _without_type(context, name, search)
    return kind, records + more


def _without_type(
    context: ResolveContext, name: str, search: Search
) -> tuple[Node | None, Records]:
    providers, release = context.providers, context.release
    known = {*release.destinations(), *context.declared_types}
    use = NameUse.DESTINATION
    if context.declared_types:
        use = NameUse.DESTINATION_OF_PROJECT_FILE
    elif not release.has(Feature.NAMED_DESTINATIONS):
        use = NameUse.DESTINATION_OF_OLD_RELEASE
        return None, [Reference("destination", name, search.affects, known, detail=use)]

    known = {*known, *providers.names_under("destination")} - {name}
    is_misspelt = closest(name, known, cutoff=0.8) is not None
    is_declared = providers.environment.covers(variable_name((*search.best, _TYPE_KEY)))
    if is_declared or (context.has_unseen_file and not is_misspelt):
        return Node(Unseen.DECLARED, search.affects), []
    if context.verifiable or context.declared_types or is_misspelt:
        return None, [Reference("destination", name, search.affects, known, detail=use)]
    owner = Owner("destination", name)
    value = NeededValue(Purpose.DESTINATION_TYPE, owner, search.best, [_TYPE_KEY])
    return None, [RequiredKeys(value, search.affects, search)]


def report_other_type(context: ResolveContext, kind: Node, name: str, *, needed: bool) -> Records:
    """The records of a destination whose type is not a built-in one."""
    table = OpenTable(("destination", name))
    if kind.unseen:
        return [table, Computed(name, kind.origin, essential=needed, detail=Gap.DESTINATION_TYPE)]
    if kind.text in fields.PLUGINS or "." in kind.text:
        return [table, Computed(name, kind.origin, detail=Gap.PLUGIN_DESTINATION)]
    return [UnknownDestinationType(kind, context.release.destinations().keys())]
