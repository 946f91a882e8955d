"""Explains the missing values and the unused keys, which often belong together."""

import re
from collections.abc import Collection, Sequence

from prodgate.model import Fault, Need, Origin, Run, State
from prodgate.secrets import names_a_secret
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.facts import (
    DltFault,
    Keys,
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
from prodgate.tools.dlt.unused.other_scripts import is_sought_by_any_script
from prodgate.tools.dlt.unused.unused_keys import UnusedKey

# Each search for a near miss goes through every unused key.
_MOST_SEARCHES = 50
_SECRET_HALF_OF_LOGIN = r"password|\w*secret\w*"
_OTHER_HALF_OF_LOGIN = r"user(?:_?name)?|login|email|\w*(?:client|key)_id"


class Leftovers:
    """The keys that one part of the code leaves unread. Each may explain a value that it lacks."""

    def __init__(
        self,
        names: NamesInUse,
        unused: Sequence[UnusedKey],
        unopened: Sequence[UnusedKey],
        mentioned: set[Origin],
    ) -> None:
        self._names = names
        self._context = names.context
        self._unused = unused
        self._unopened = unopened  # the keys of files that dlt does not open
        self._near_misses: dict[Origin, tuple[UnusedKey, MisplacedKey]] = {}
        self._mentioned = mentioned  # near misses of any part that get no finding of their own

    def explain_missing(self, missing: Sequence[RequiredKeys]) -> None:
        context = self._context
        # A developer's service may get the rest from a `.env` that is not in the repository.
        stops = context.run is None or context.providers.environment.complete
        for index, required in enumerate(missing):
            found = []
            if index < _MOST_SEARCHES and not required.value.unread_files:
                found = self._meant_for(required.value)
            by_origin: dict[Origin, MisplacedKey] = {}
            for key, fault in found:
                by_origin.setdefault(fault.key.origin, fault)
                self._near_misses[key.node.origin] = (key, fault)
                if context.verifiable and _is_one_finding(fault, context.run):
                    self._mentioned.update([key.node.origin, fault.key.origin])
            value = required.value._replace(near_misses=list(by_origin.values()))
            name, variables = needs.name_of(required), needs.variables_of(required)
            context.note(Need(name, required.origin, variables, State.MISSING, stops, detail=value))

    def explain_optional_reads(self, reads: Sequence[OptionalRead]) -> None:
        context = self._context
        set_paths = {read.path for read in reads if read.is_set}
        unset_reads = [read for read in reads if not read.is_set]
        for path, read, _ in unset_reads[:_MOST_SEARCHES]:
            found = self._meant_for(NeededValue(Purpose.KEY, None, path[:-1], path[-1:]))
            near_misses = [miss for key, miss in found if key.variable and not key.unopened]
            neighbour = _other_half_of_login(path, set_paths)
            if near_misses:
                context.note(UnsetOptionalKey(path, read.origin, near_miss=near_misses[0]))
                self._mentioned.add(near_misses[0].key.origin)
            elif read.secret and neighbour:
                context.note(UnsetOptionalKey(path, read.origin, neighbour=neighbour))
            elif read.is_passed_on and context.run and names_a_secret(path):
                context.note(UnsetOptionalKey(path, read.origin))

    def explain_unused(self) -> None:
        """Note a fault for each key that no finding about a value has mentioned."""
        unopened = [key for key, _ in self._near_misses.values() if key.unopened]
        for key in (*self._unused, *unopened):
            fault = self._fault_of(key)
            if fault and self._mentioned.isdisjoint([key.node.origin, _origin_of(fault)]):
                self._context.note(fault)

    def _meant_for(self, value: NeededValue) -> list[tuple[UnusedKey, MisplacedKey]]:
        found = []
        for key, miss in find_near_misses(value, [*self._unused, *self._unopened], self._names):
            if key.unopened or not is_sought_by_any_script(self._context.inputs, key):
                found.append((key, miss))
        return found

    def _fault_of(self, key: UnusedKey) -> KeyFault | None:
        names, context = self._names, self._context
        _, near_miss = self._near_misses.get(key.node.origin, (key, None))
        if near_miss and (key.variable or key.unopened):
            return near_miss
        if near_miss and context.verifiable:
            # The missing value is the error, so this is only a warning with the same advice.
            return near_miss._replace(certain=False)
        fault = classify(key, names)
        if isinstance(fault, MisplacedKey):
            if not key.variable and is_sought_by_any_script(context.inputs, key):
                return None
            is_harmless = _is_harmless(key, fault, names)
            may_be_set = context.inputs.has_unseen_file
            return fault._replace(is_harmless=is_harmless, may_be_set=may_be_set)
        if fault or near_miss:
            return fault or near_miss
        if context.run and _is_unread_variable(key, names, context.run):
            return Fault(DltFault.LEFTOVER_VARIABLE, key.node.origin.of_name, [key.name])
        return None


def _origin_of(fault: KeyFault) -> Origin:
    if isinstance(fault, Fault):
        return fault.origin
    return fault.key.origin


def _is_one_finding(near_miss: MisplacedKey, run: Run | None) -> bool:
    """Whether the finding about the missing value already points at the near miss or its table."""
    if (run and run.complete) or near_miss.reason is Misplacement.INSIDE_TABLE:
        return True
    key = near_miss.key
    is_renamed = key.path[:-1] == near_miss.right_path[:-1] and key.path != near_miss.right_path
    return is_renamed and not key.is_table and not key.origin.from_shell


def _is_harmless(key: UnusedKey, fault: MisplacedKey, names: NamesInUse) -> bool:
    """Whether a key only tunes the run, or would change nothing at its right path."""
    path = (*fault.right_path, *key.path[len(fault.key.path) :])
    if fields.only_tunes(path):
        return True
    values = list(names.values_at(path))
    for node in values:
        is_stronger = node.unseen or node.origin.variable or node.origin.path.endswith(".py")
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


def _other_half_of_login(unset: Keys, set_paths: Collection[Keys]) -> Keys:
    """The user name that is set beside a password that is not."""
    if not re.fullmatch(_SECRET_HALF_OF_LOGIN, unset[-1]):
        return ()
    for path in sorted(set_paths):
        if path[:-1] == unset[:-1] and re.fullmatch(_OTHER_HALF_OF_LOGIN, path[-1]):
            return path
    return ()
