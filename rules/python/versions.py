"""A release of a tool that prodgate does not cover."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.model.packages import UncoveredVersion


@check("not-checked")
def uncovered_version(profile: Profile) -> Iterator[Problem]:
    for version in profile.facts(UncoveredVersion):
        advice = f"upgrade {profile.tool}"
        if version.is_later:
            advice = "upgrade prodgate"
        yield Problem(
            f"could not check this version, so the project was checked as for {version.assumed}",
            version.origin,
            f"{advice}, or pin one of the releases that prodgate knows: {version.covered}",
            minor=True,
        )
