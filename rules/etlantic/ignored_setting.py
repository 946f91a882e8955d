"""Profile files that ETLantic does not read."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, Related, check
from prodgate.tools.etlantic.facts import (
    ProfileOutOfReach,
    RunCommand,
    ShadowedProfileFile,
    YamlProfile,
)

from .._common import not_found_by_run


@check("ignored-setting")
def profile_in_yaml(profile: Profile) -> Iterator[Problem]:
    for file in profile.facts(YamlProfile):
        yield Problem(
            "this YAML profile has no effect: ETLantic's command line reads only JSON",
            file.origin,
            f"save it as {file.name}.json",
            minor=not (profile.facts(RunCommand) and profile.production),
        )


@check("ignored-setting")
def shadowed_profile_file(profile: Profile) -> Iterator[Problem]:
    for file in profile.facts(ShadowedProfileFile):
        reason = f"{file.winning_file} defines `{file.name}`, and comes first"
        yield Problem(
            f"this profile has no effect: {reason}",
            file.origin,
            "keep only one of the two",
            minor=True,
            related=[Related(file.winner, "this one is used")],
        )


@check("ignored-setting")
def profile_that_a_run_does_not_find(profile: Profile) -> Iterator[Problem]:
    if profile.run is None:
        return
    for file, origin, project_root, left_out in profile.facts(ProfileOutOfReach):
        problem = not_found_by_run(profile.run, file, project_root, left_out=left_out)
        yield problem._replace(related=[Related(origin, "this profile is not read")])
