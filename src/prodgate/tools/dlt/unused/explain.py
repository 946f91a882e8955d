"""Explains the missing values and the unused keys, which often belong together."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from prodgate.model import Fact, Need, Origin, Run, State
from prodgate.secrets import names_a_secret
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.facts import (
    Keys,
    LeftoverVariable,
    MisplacedKey,
    Misplacement,
    NeededValue,
    Purpose,
    UnsetOptionalKey,
)
from prodgate.tools.dlt.resolve import needs
from prodgate.tools.dlt.resolve.records import OptionalRead, RequiredKeys
from prodgate.tools.dlt.unused.classify import KeyFault, classify
from prodgate.tools.dlt.unused.names_in_use import NamesInUse
from prodgate.tools.dlt.unused.near_misses import find_near_misses
from prodgate.tools.dlt.unused.unused_keys import UnusedKey

# Each search for a near miss goes through every unused key.
_MOST_SEARCHES = 50
_SECRET_HALF_OF_LOGIN = r"password|\w*secret\w*"
_OTHER_HALF_OF_LOGIN = r"user(?:_?name)?|login|email|\w*(?:client|key)_id"


class Leftovers(NamedTuple):
    """What one part of the code asks for in vain, and what it leaves unread."""

    missing: Sequence[RequiredKeys]
    optional_reads: Sequence[OptionalRead]
    unused: Sequence[UnusedKey]
    unopened: Sequence[UnusedKey]  # the keys of files that dlt does not open
    is_for_other_script: Callable[[UnusedKey], bool]

    def near_misses(
        self, value: NeededValue, names: NamesInUse
    ) -> list[tuple[UnusedKey, MisplacedKey]]:
        found = find_near_misses(value, [*self.unused, *self.unopened], names)
        return [
            (key, miss) for key, miss in found if key.unopened or not self.is_for_other_script(key)
        ]


def explain(leftovers: Leftovers, names: NamesInUse, run: Run | None) -> list[Fact]:
    facts: list[Fact] = []
    near_misses: dict[Origin, tuple[UnusedKey, MisplacedKey]] = {}
    mentioned: set[Origin] = set()  # near misses that get no finding of their own
    # A developer's service may get the rest from a `.env` that is not in the repository.
    stops = run is None or names.context.providers.environment.complete
    for index, required in enumerate(leftovers.missing):
        found = []
        if index < _MOST_SEARCHES and not required.value.unread_files:
            found = leftovers.near_misses(required.value, names)
        for key, fault in found:
            near_misses[key.node.origin] = (key, fault)
            if names.context.verifiable and _is_one_finding(fault, run):
                mentioned.update([key.node.origin, fault.key.origin])
        value = required.value._replace(near_misses=_unique([fault for _, fault in found]))
        name, variables = needs.name_of(required), needs.variables_of(required)
        need = Need(name, required.origin, variables, State.MISSING, stops=stops, detail=value)
        facts.append(need)

    if names.context.providers.environment.complete:
        for unset in _unset_optional_keys(leftovers, names):
            facts.append(unset)
            if unset.near_miss:
                mentioned.add(unset.near_miss.key.origin)

    unopened = [key for key, _ in near_misses.values() if key.unopened]
    for key in (*leftovers.unused, *unopened):
        near_miss = near_misses.get(key.node.origin)
        fact = _explain_unused(key, near_miss and near_miss[1], leftovers, names, run)
        if fact and mentioned.isdisjoint([key.node.origin, fact.key.origin]):
            facts.append(fact)
    return facts


def _is_one_finding(near_miss: MisplacedKey, run: Run | None) -> bool:
    """Whether the finding about the missing value already points at the near miss or its table."""
    if (run and run.complete) or near_miss.reason is Misplacement.INSIDE_TABLE:
        return True
    key = near_miss.key
    is_renamed = key.path[:-1] == near_miss.right_path[:-1] and key.path != near_miss.right_path
    return is_renamed and not key.is_table and not key.origin.from_shell


def _unique(near_misses: Sequence[MisplacedKey]) -> list[MisplacedKey]:
    by_origin: dict[Origin, MisplacedKey] = {}
    for near_miss in near_misses:
        by_origin.setdefault(near_miss.key.origin, near_miss)
    return list(by_origin.values())


def _explain_unused(
    key: UnusedKey,
    near_miss: MisplacedKey | None,
    leftovers: Leftovers,
    names: NamesInUse,
    run: Run | None,
) -> KeyFault | LeftoverVariable | None:
    if near_miss and (key.variable or key.unopened):
        return near_miss
    fault = classify(key, names)
    if near_miss and names.context.verifiable:
        # The missing value is the error, so this is only a warning with the same advice.
        return near_miss._replace(certain=False)
    if isinstance(fault, MisplacedKey) and not key.variable and leftovers.is_for_other_script(key):
        return None
    if isinstance(fault, MisplacedKey):
        is_harmless = _is_harmless(key, fault, names)
        return fault._replace(is_harmless=is_harmless, may_be_set=names.context.has_unseen_file)
    if fault is None and near_miss is None and run and _is_unread_variable(key, names, run):
        return LeftoverVariable(key.written(len(key.path)))
    return fault or near_miss


def _is_harmless(key: UnusedKey, fault: MisplacedKey, names: NamesInUse) -> bool:
    """Whether a key only tunes the run, or would change nothing at its right path."""
    path = (*fault.right_path, *key.path[len(fault.key.path) :])
    if fields.only_tunes(path):
        return True
    values = list(names.values_at(path))
    for node in values:
        is_stronger = node.origin.variable or node.origin.path.endswith(".py")
        if not is_stronger and node.to_python() != key.node.to_python():
            return False
    return bool(values)


def _is_unread_variable(key: UnusedKey, names: NamesInUse, run: Run) -> bool:
    """Whether a run sets a variable for a source or destination, and nothing can be reading it."""
    if key.name not in run.variables or key.name in names.strings_in_code:
        return False
    path = key.path
    if path[0] not in fields.TOP_LEVEL:
        path = path[1:]
    # A key that code computes may be anything, but hardly dlt's own with a stray name in front.
    if names.reads_any_key and not (path != key.path and path and names.is_sought(path)):
        return False
    if len(path) < 2 or path[0] not in ("sources", "destination"):
        return False
    if any(names.is_sought(key.path[:length]) for length in range(2, len(key.path) + 1)):
        return False
    return not names.may_be_out_of_sight(path[0], path[1])


def _unset_optional_keys(leftovers: Leftovers, names: NamesInUse) -> list[UnsetOptionalKey]:
    set_paths = {read.path for read in leftovers.optional_reads if read.is_set}
    unset_reads = [read for read in leftovers.optional_reads if not read.is_set]
    facts = []
    for path, read, _ in unset_reads[:_MOST_SEARCHES]:
        value = NeededValue(Purpose.KEY, None, path[:-1], path[-1:])
        near_misses = []
        for key, near_miss in leftovers.near_misses(value, names):
            if key.variable and not key.unopened:
                near_misses.append(near_miss)
        neighbour = _other_half_of_login(path, set_paths)
        if near_misses:
            facts.append(UnsetOptionalKey(path, read.origin, near_miss=near_misses[0]))
        elif read.secret and neighbour:
            facts.append(UnsetOptionalKey(path, read.origin, neighbour=neighbour))
        elif read.is_passed_on and names.context.run and names_a_secret(path):
            facts.append(UnsetOptionalKey(path, read.origin))
    return facts


def _other_half_of_login(unset: Keys, set_paths: Collection[Keys]) -> Keys:
    """The user name that is set beside a password that is not."""
    if not re.fullmatch(_SECRET_HALF_OF_LOGIN, unset[-1]):
        return ()
    for path in sorted(set_paths):
        if path[:-1] == unset[:-1] and re.fullmatch(_OTHER_HALF_OF_LOGIN, path[-1]):
            return path
    return ()
