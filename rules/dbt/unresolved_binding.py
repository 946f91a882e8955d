"""Comparisons with the name of a production target that does not exist."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw, TargetComparison

from ._faults import Words, worded
from ._fixes import replace_word

_WORDS = {
    Flaw.UNKNOWN_NAME: Words("there is no {other} `{name}`", "add it, or delete this use"),
    Flaw.DISABLED_NAME: Words(
        "{other} `{name}` is disabled, so dbt stops at this use",
        "enable it, or disable what uses it too",
    ),
    Flaw.UNKNOWN_SELECTOR: Words("selectors.yml has no selector `{name}`", "add it there"),
    Flaw.SELECTS_NOTHING: Words(
        "no {other} matches `{name}`, so dbt selects nothing for it, and still succeeds",
        "correct it, or delete it from the selection",
    ),
    Flaw.SELECTS_DISABLED: Words(
        "all that `{name}` matches is disabled, so dbt selects nothing for it",
        "enable it, or delete it from the selection",
    ),
    Flaw.EXCLUDES_NOTHING: Words(
        "no {other} matches `{name}`, so dbt excludes nothing for it",
        "correct it, or delete it",
        minor=True,
    ),
    Flaw.EMPTY_SELECTION: Words(
        "`dbt {name}` has nothing to do with this selection, and still succeeds",
        "try it with `dbt ls`. A comma selects what matches both sides, and a space either",
    ),
}


@check("unresolved-binding")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)


@check("unresolved-binding")
def other_spelling_of_production(profile: Profile) -> Iterator[Problem]:
    for origin, spelling, target, by_macro in profile.facts(TargetComparison):
        message = f"`target.name` is compared with `{spelling}`, but the target is `{target}`"
        help = f"compare it with `{target}`, or rename the target"
        fix = replace_word(origin, spelling, target)
        if by_macro is not None:
            message = f"`{by_macro}` expects a target `{spelling}`, but the target is `{target}`"
            help = f"rename the target to `{spelling}`, or write the macro yourself"
        yield Problem(message, origin, help, minor=True, subject=spelling, fix=fix)
