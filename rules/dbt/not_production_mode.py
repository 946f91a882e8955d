"""Modes that change what every model of a production run builds."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import RunMode

_HARM = {
    "empty": "every model is built from no rows",
    "sample": "every model is built from a sample",
    "full-refresh": "every run rebuilds each incremental model",
}


@check("not-production-mode")
def run_mode(profile: Profile) -> Iterator[Problem]:
    for mode in profile.facts(RunMode):
        message = f"`{mode.name}` is on, so {_HARM[mode.mode]}"
        help = "delete it, or set it only where you develop and test"
        yield Problem(message, mode.origin, help, subject=mode.mode)
