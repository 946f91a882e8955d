"""Profiles that are named in settings.yaml or by a command, and do not exist."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check

from ._references import undefined_names


@check("unknown-profile")
def undefined_profile(profile: Profile) -> Iterator[Problem]:
    return undefined_names(profile, "unknown-profile")
