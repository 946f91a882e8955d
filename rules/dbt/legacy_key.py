"""Keys that the pinned version of dbt does not know yet."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, RenameKey, check
from prodgate.tools.dbt.facts import NewerKey


@check("legacy-key")
def newer_key(profile: Profile) -> Iterator[Problem]:
    for key in profile.facts(NewerKey):
        message = f"`{key.name}` needs dbt {key.since}, and the pinned version stops at it"
        if key.older_name is None:
            yield Problem(message, key.origin, "upgrade dbt, or delete it")
            continue
        fix = Fix(f"write `{key.older_name}`", [RenameKey(key.origin, key.older_name)], safe=True)
        yield Problem(message, key.origin, f"upgrade dbt, or write `{key.older_name}`", fix=fix)
