"""A release of dlt that prodgate does not know."""

from collections.abc import Iterator

from prodgate.model import Computed, Problem, Profile, check
from prodgate.tools.dlt.facts import UnknownRelease

from .._common import not_checked


@check("not-checked")
def unknown_release(profile: Profile) -> Iterator[Problem]:
    for computed, release in profile.with_detail(Computed, UnknownRelease):
        known = f"{release.oldest} to {release.newest}"
        advice = "upgrade dlt"
        if release.assumed == release.newest:
            advice = "upgrade prodgate"
        yield not_checked(
            profile,
            computed,
            f"this version of dlt, so the project was checked as for dlt {release.assumed}",
            f"{advice}, or pin one of the releases that prodgate knows: {known}",
        )
