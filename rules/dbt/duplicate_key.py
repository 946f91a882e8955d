"""Keys, arguments and names that are given twice."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_WORDS = {
    Flaw.REPEATED_KEY: Words(
        "`{name}` is given twice, and dbt takes the last one",
        "delete the first one, or merge the two",
        minor=True,
        subject="",
        related="it is first given here",
    ),
    Flaw.REPEATED_ARGUMENT: Words(
        "`config` gets `{name}` twice, so this model fails", "delete one of them"
    ),
    Flaw.REPEATED_NAME: Words(
        "`{name}` has two {other}, so dbt stops",
        "delete or rename one of them",
        related="it is first given here",
    ),
}


@check("duplicate-key")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
