"""A production run that falls back to a development profile."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check, is_development_name, is_production_name
from prodgate.tools.sayn.facts import ResolvedSettings


@check("not-production-mode")
def development_profile_by_default(profile: Profile) -> Iterator[Problem]:
    if profile.run is None or not is_development_name(profile.name):
        return
    for settings in profile.facts(ResolvedSettings):
        credentials = settings.values.at("credentials").table.values()
        # Variables that replace the profile's credentials may be how this run means to work.
        if not settings.by_default or any(node.origin.variable for node in credentials):
            continue
        for name in filter(is_production_name, settings.profiles):
            yield Problem(
                f"this run selects no profile, so SAYN takes the default one, `{profile.name}`",
                profile.run.origin,
                f"pass `-p {name}`",
            )
            return
