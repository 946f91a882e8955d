"""Finds the type behind the name of a destination."""

from prodgate.model import Computed, Fault, Node, Origin, Reference, Unseen, closest, toml_key
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import DestinationChoice
from prodgate.tools.dlt.facts import (
    DltFault,
    Gap,
    NameUse,
    NeededValue,
    Owner,
    Purpose,
    variable_name,
)
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.key_reads import hits_of
from prodgate.tools.dlt.resolve.records import OpenTable, RequiredKeys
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


def find_type(context: ResolveContext, choice: DestinationChoice, name: str) -> Node | None:
    """The type as it is written, which may be unseen or unknown. None if nothing gives one."""
    built_in = context.release.destinations()
    search = Search((("destination", name),), choice.name.origin)
    stated = choice.kind or context.declared_types.get(name)
    kind = stated
    if context.release.has(Feature.NAMED_DESTINATIONS) or context.declared_types:
        kind = context.find_value(_TYPE_KEY, {}, search, stated)

    if kind and kind.value is not None:
        context.use((*search.best, _TYPE_KEY), kind)
        kind = kind._replace(value=kind.text.removeprefix(_BUILT_IN_PREFIX) or kind.value)
        # If the setting is no type, dlt falls back on a name that is one.
        if stated or kind.text in built_in or name not in built_in:
            return kind
    if name in built_in and choice.name.text in (name, _BUILT_IN_PREFIX + name):
        return choice.name._replace(value=name)
    if name in fields.PLUGINS or "." in choice.name.text:
        return choice.name
    return _without_type(context, name, search)


def _without_type(context: ResolveContext, name: str, search: Search) -> Node | None:
    providers, release = context.providers, context.release
    known = {*release.destinations(), *context.declared_types}
    if not (context.declared_types or release.has(Feature.NAMED_DESTINATIONS)):
        use = NameUse.DESTINATION_OF_OLD_RELEASE
        context.note(Reference("destination", name, search.affects, known, detail=use))
        return None

    known = {*known, *providers.names_under("destination")} - {name}
    is_misspelt = closest(name, known, cutoff=0.8) is not None
    variable = variable_name((*search.best, _TYPE_KEY))
    if providers.environment.covers(variable) or (
        context.inputs.has_unseen_file and not is_misspelt
    ):
        return Node(Unseen.DECLARED, search.affects)
    if context.declared_types:
        use = NameUse.DESTINATION_OF_PROJECT_FILE
        context.note(Reference("destination", name, search.affects, known, detail=use))
    elif context.verifiable or is_misspelt:
        names = [name, toml_key(name), variable]
        context.note(Fault(DltFault.NO_TYPE, search.affects, names, meant=closest(name, known)))
    else:
        owner = Owner("destination", name)
        value = NeededValue(Purpose.DESTINATION_TYPE, owner, search.best, [_TYPE_KEY])
        context.note(RequiredKeys(value, search.affects, search))
    return None


def note_other_type(context: ResolveContext, kind: Node, name: str, *, needed: bool) -> None:
    """Note a destination whose type is not a built-in one."""
    table = OpenTable(("destination", name))
    if kind.unseen:
        context.note(table, Computed(name, kind.origin, needed, Gap.DESTINATION_TYPE))
    elif kind.text in fields.PLUGINS or "." in kind.text:
        context.note(table, Computed(name, kind.origin, detail=Gap.PLUGIN_DESTINATION))
    else:
        meant = closest(kind.text, context.release.destinations())
        context.note(Fault(DltFault.UNKNOWN_TYPE, kind.origin, [kind.text], meant=meant))
