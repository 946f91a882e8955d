"""Comparisons with the name of a production target that does not exist."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import TargetComparison

from ._fixes import replace_quoted


@check("unresolved-binding")
def other_spelling_of_production(profile: Profile) -> Iterator[Problem]:
    for origin, spelling, target, by_macro in profile.facts(TargetComparison):
        message = f"`target.name` is compared with `{spelling}`, but the target is `{target}`"
        help = f"compare it with `{target}`, or rename the target"
        fix = replace_quoted(origin, spelling, target)
        if by_macro is not None:
            message = f"`{by_macro}` expects a target `{spelling}`, but the target is `{target}`"
            help = f"rename the target to `{spelling}`, or write the macro yourself"
        yield Problem(message, origin, help, minor=True, subject=spelling, fix=fix)
