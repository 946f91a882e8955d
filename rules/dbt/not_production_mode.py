"""Modes that change what every model of a production run builds."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_HELP = "delete it, or set it only where you develop and test"
_WORDS = {
    Flaw.NO_ROWS: Words(
        "`{name}` is on, so every model is built from no rows", _HELP, subject="empty"
    ),
    Flaw.SAMPLED_ROWS: Words(
        "`{name}` is on, so every model is built from a sample", _HELP, subject="sample"
    ),
    Flaw.FULL_REFRESH: Words(
        "`{name}` is on, so every run rebuilds each incremental model",
        _HELP,
        subject="full-refresh",
    ),
}


@check("not-production-mode")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
