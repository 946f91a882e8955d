"""Turns each required key into a `Need`: set, declared or missing."""

from prodgate.model import Computed, Need, Node, State, Unseen, dotted
from prodgate.tools.dlt.facts import Gap, Purpose, Uncertainty, UncertainValue, variable_name
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import ReceivedValues, RequiredKeys, Sharing
from prodgate.workspace import Environment


def settle(context: ResolveContext, required: RequiredKeys, doubt: Uncertainty | None) -> bool:
    """Note keys that are set, or may be for the reason `doubt`. False if they are missing."""
    value, settings = required.value, context.inputs.settings
    if not value.keys:
        context.note(*_needs_that_are_met(required))
        return True
    is_in_unseen_file = settings.secrets.has_unseen or (
        settings.config.has_unseen and not value.secret
    )
    doubt = doubt or required.doubt
    name, origin, variables = name_of(required), required.origin, variables_of(required)
    is_where_it_writes = value.purpose in (Purpose.DESTINATION, Purpose.DESTINATION_TYPE)
    if is_in_unseen_file or _is_declared(required, context.providers.environment):
        context.note(_shown_as(required, Unseen.DECLARED))
        context.note(Need(name, origin, variables, State.DECLARED, detail=value))
        if is_where_it_writes and value.owner:
            gap = Gap.DESTINATION_TYPE
            context.note(Computed(value.owner.name, origin, not is_in_unseen_file, gap))
        return True
    if doubt:
        detail = UncertainValue(value, variables, doubt)
        context.note(_shown_as(required, Unseen.COMPUTED))
        context.note(Computed(name, origin, is_where_it_writes, detail))
    return doubt is not None


def name_of(required: RequiredKeys) -> str:
    value = required.value
    if value.purpose is Purpose.LOGIN:
        return dotted(value.section)
    return dotted((*value.section, *value.keys))


def variables_of(required: RequiredKeys) -> tuple[str, ...]:
    """The variables that would supply what is absent."""
    section = required.value.section
    if required.through:
        return (required.through,)
    if required.whole_search:
        return (variable_name(section),)
    return tuple(variable_name((*section, key)) for key in required.value.keys)


def is_found_in(content: Node, required: RequiredKeys) -> bool:
    """Whether the content of a file has any of the absent keys."""
    paths = []
    for key in required.value.keys:
        paths += required.search.paths(key)
    if required.whole_search:
        paths += required.whole_search.paths(required.value.section[-1])
    return any(content.get(*path) for path in paths)


def _needs_that_are_met(required: RequiredKeys) -> list[Need]:
    needs = {}
    for node in required.found:
        variable = node.origin.variable
        if not variable:
            continue
        state = State.SET
        if node.value is Unseen.DECLARED:
            state = State.DECLARED
        needs[variable] = Need(variable, required.origin, (variable,), state, detail=required.value)
    return list(needs.values())


def _is_declared(required: RequiredKeys, environment: Environment) -> bool:
    """Whether declared patterns take in all that is absent."""
    if not environment.patterns:
        return False
    value = required.value
    if required.whole_search and _covers(environment, required.whole_search, value.section[-1]):
        return True
    return all(_covers(environment, required.search, key) for key in value.keys)


def _covers(environment: Environment, search: Search, key: str) -> bool:
    return any(environment.covers(variable_name(path)) for path in search.paths(key))


def _shown_as(required: RequiredKeys, unseen: Unseen) -> ReceivedValues:
    section, keys = required.value.section, required.value.keys
    if required.whole_search:
        section, keys = section[:-1], section[-1:]
    table = {key: Node(unseen, required.origin.child(key)) for key in keys}
    return ReceivedValues(section, table, required.origin, Sharing.KEEP_LAST)
