"""Includes of dlt.yml that cannot be followed."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dlt.facts import BrokenInclude


@check("parse-error")
def broken_include(profile: Profile) -> Iterator[Problem]:
    for origin, limits in profile.facts(BrokenInclude):
        reason = "it includes a file that the repository lacks"
        help = "give a path from this file's folder"
        if limits:
            files, levels = limits
            reason = f"its includes loop, number more than {files} or go more than {levels} deep"
            help = "remove an `!include`"
        yield Problem(f"this file cannot be read: {reason}", origin, help)
