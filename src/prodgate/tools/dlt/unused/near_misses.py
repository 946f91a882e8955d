"""Matches a value that is absent with the unused key that was probably meant for it."""

from collections.abc import Iterable

from prodgate.model import closest
from prodgate.tools.dlt.facts import Keys, MisplacedKey, Misplacement, NeededValue, Purpose
from prodgate.tools.dlt.unused.classify import classify, misplaced
from prodgate.tools.dlt.unused.names_in_use import NamesInUse, letters_of
from prodgate.tools.dlt.unused.unused_keys import UnusedKey
from prodgate.tools.dlt.versions import Feature

_BOTH_SIDES = {"destination", "sources"}
# What other programs call dlt's fields.
_USUAL_NAMES = {
    "account": "host",
    "db": "database",
    "dbname": "database",
    "hostname": "host",
    "pass": "password",
    "pwd": "password",
    "server": "host",
    "url": "bucket_url",
    "user": "username",
}


def find_near_misses(
    value: NeededValue, candidates: Iterable[UnusedKey], names: NamesInUse
) -> list[tuple[UnusedKey, MisplacedKey]]:
    """Each key that was probably meant for a value, with the path at which it belongs."""
    wanted_paths = [(*value.section, key) for key in value.keys]
    if value.purpose is Purpose.LOGIN and value.has_string_form:
        wanted_paths.append(value.section)
    near_misses = []
    for key in candidates:
        spelt_like = None
        if key.variable:
            spelt_like = names.sought_path_spelt_like(letters_of(key.name).removeprefix("dlt"))
        for wanted in wanted_paths:
            if _is_near(key, wanted) or (spelt_like and _is_short_form(spelt_like, wanted)):
                near_misses.append((key, _explain(key, wanted, names)))
                break
    return near_misses


def _is_near(key: UnusedKey, wanted: Keys) -> bool:
    if len(wanted) > 1 and key.path[-len(wanted) :] == wanted:
        return True
    # A source's host was not meant for a destination.
    if {*key.path[:2], wanted[0]} >= _BOTH_SIDES:
        return False
    if letters_of(key.path[-1]) == letters_of(wanted[-1]):
        return True
    if letters_of(*key.path).endswith(letters_of(*wanted[-2:])):
        return True
    if key.path[:-1] == wanted[:-1] and _is_other_name(key.path[-1], wanted[-1]):
        return True
    return wanted[-1] != "credentials" and _is_field_of(key, wanted)


def _is_other_name(name: str, wanted: str) -> bool:
    if _USUAL_NAMES.get(name) == wanted or wanted.endswith(f"_{name}"):
        return True
    return closest(name, [wanted]) is not None


def _is_short_form(path: Keys, wanted: Keys) -> bool:
    """Whether a path is the wanted one without some of its sections."""
    return path[-1] == wanted[-1] and set(path) <= set(wanted)


def _is_field_of(key: UnusedKey, table: Keys) -> bool:
    return key.variable is not None and key.path[:-1] == table


def _explain(key: UnusedKey, wanted: Keys, names: NamesInUse) -> MisplacedKey:
    table, depth = key.path[:-1], len(key.path)
    if key.unopened:
        depth = len(table) or 1
        return _probable(misplaced(key, depth, key.path[:depth], key.unopened))
    if key.path == wanted and not key.variable:
        return _probable(misplaced(key, depth, wanted, Misplacement.NOT_A_SECRETS_FILE))
    if _is_field_of(key, wanted):
        return _probable(misplaced(key, depth, wanted, Misplacement.FIELD_OF_TABLE))
    if _is_under_name_of_source(key, wanted, names):
        reason = Misplacement.SOURCE_NAME_AS_SECTION
        return _probable(misplaced(key, len(table), wanted[:-1], reason))
    if key.variable:
        return _probable(misplaced(key, depth, wanted))

    fault = classify(key, names)
    if isinstance(fault, MisplacedKey):
        moved_path = (*fault.right_path, *key.path[len(fault.key.path) :])
        if moved_path[-1] == wanted[-1] and names.is_sought(moved_path):
            return fault
    is_above_wanted = wanted[: len(table)] == table
    if len(table) > 1 and len(wanted) > 1 and key.path[-1] == wanted[-1] and not is_above_wanted:
        return _probable(misplaced(key, len(table), wanted[:-1]))
    return _probable(misplaced(key, depth, wanted))


def _is_under_name_of_source(key: UnusedKey, wanted: Keys, names: NamesInUse) -> bool:
    """Whether a key is at `sources.NAME`, where only later releases look."""
    if names.release.has(Feature.SHORT_SOURCE_SECTION) or len(key.path) != 3:
        return False
    is_same_key = key.path[::2] == wanted[::2] and wanted[0] == "sources"
    return is_same_key and key.path[1] != wanted[1] and key.path[1] in names.sources


def _probable(fault: MisplacedKey) -> MisplacedKey:
    return fault._replace(certain=False)
