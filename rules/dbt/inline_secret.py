"""Secrets in code and in logs. The shared rule searches the settings files."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_WORDS = {
    Flaw.SECRET_DEFAULT: Words(
        "the default of `{name}` is a secret, in a file that git would commit",
        "delete the default. If it was ever committed, rotate it",
        subject="",
    ),
    Flaw.UNMASKED_SECRET: Words(
        "`dbt deps` prints this address, with the value of `{name}` in it",
        "rename the variable to start with `DBT_ENV_SECRET_`, which dbt hides",
        minor=True,
    ),
}


@check("inline-secret")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
