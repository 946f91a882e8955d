"""Turns each required key into a `Need`: set, declared or missing."""

from collections.abc import Sequence
from typing import NamedTuple

from prodgate.model import Computed, Need, Node, State, Unseen, dotted
from prodgate.tools.dlt.facts import Gap, Purpose, Uncertainty, UncertainValue, variable_name
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.records import ReceivedValues, Records, RequiredKeys, Sharing
from prodgate.workspace import Environment

_WHERE_IT_WRITES = (Purpose.DESTINATION, Purpose.DESTINATION_TYPE)


class HiddenSuppliers(NamedTuple):
    """What may supply an absent value out of sight."""

    secrets_file: bool  # one that a step writes from unseen text
    config_file: bool
    doubt: Uncertainty | None


def settle(
    required: RequiredKeys, environment: Environment, suppliers: HiddenSuppliers
) -> Records | None:
    """The records of keys that are set, or may be. None if they are missing."""
    value = required.value
    if not value.keys:
        return _needs_that_are_met(required)
    is_in_unseen_file = suppliers.secrets_file or (suppliers.config_file and not value.secret)
    doubt = suppliers.doubt or required.doubt
    name, origin, variables = name_of(required), required.origin, variables_of(required)
    records: Records
    if is_in_unseen_file or _is_declared(required, environment):
        records = [_shown_as(required, Unseen.DECLARED)]
        records.append(Need(name, origin, variables, State.DECLARED, detail=value))
        if value.purpose in _WHERE_IT_WRITES and value.owner:
            gap = Gap.DESTINATION_TYPE
            essential = not is_in_unseen_file
            records.append(Computed(value.owner.name, origin, essential, gap))
        return records
    if doubt:
        detail = UncertainValue(value, variables, doubt)
        essential = value.purpose in _WHERE_IT_WRITES
        records = [_shown_as(required, Unseen.COMPUTED)]
        records.append(Computed(name, origin, essential=essential, detail=detail))
        return records
    return None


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
    for search, key in _searches(required):
        if any(content.get(*path) for path in search.paths(key)):
            return True
    return False


def _searches(required: RequiredKeys) -> Sequence[tuple[Search, str]]:
    searches = [(required.search, key) for key in required.value.keys]
    if required.whole_search:
        searches.append((required.whole_search, required.value.section[-1]))
    return searches


def _needs_that_are_met(required: RequiredKeys) -> Records:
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
