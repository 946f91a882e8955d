"""A profile file that ETLantic does not read."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.etlantic.facts import RunCommand, YamlProfile


@check("ignored-setting")
def profile_in_yaml(profile: Profile) -> Iterator[Problem]:
    for file in profile.facts(YamlProfile):
        yield Problem(
            "this YAML profile has no effect: ETLantic's command line reads only JSON",
            file.origin,
            f"save it as {file.name}.json",
            minor=not (profile.facts(RunCommand) and profile.production),
        )
