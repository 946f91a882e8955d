"""Keys and variables that dlt does not have."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, check, closest
from prodgate.tools.dlt.facts import UnrecognisedKey, variable_name

from ._wording import move_key


@check("unknown-key")
def unrecognised_key(profile: Profile) -> Iterator[Problem]:
    for unknown in profile.facts(UnrecognisedKey):
        key = unknown.key
        message = f"unknown key `{key.path[unknown.position]}` has no effect"
        if key.variable:
            message = f"unknown variable `{key.variable}` has no effect"
        help, fix = _advice(unknown)
        yield Problem(message, key.origin, help, minor=True, fix=fix, unused=True)


def _advice(unknown: UnrecognisedKey) -> tuple[str, Fix | None]:
    key, position = unknown.key, unknown.position
    if unknown.other_releases:
        return f"only {unknown.other_releases.versions} has it: delete it, or use that dlt", None
    meant = unknown.replacement or closest(key.path[position], unknown.known)
    if meant is None:
        return "delete it", None

    right_path = (*key.path[:position], meant, *key.path[position + 1 :])
    if key.variable:
        meant = variable_name(right_path)
    help = f"did you mean `{meant}`?"
    if unknown.replacement:
        help = f"write `{meant}` instead"
    change = move_key(key, right_path)
    if change is None:
        return help, None
    return help, Fix(f"rename `{key.variable or key.path[position]}` to `{meant}`", [change])
