"""Keys of property files that dbt drops in silence."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_WORDS = {
    Flaw.MISSPELT_TESTS_KEY: Words(
        "dbt drops the key `{name}`, so the tests under it never run", "delete it", minor=True
    ),
}


@check("unknown-key")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
