"""Files that SAYN passes over because of their names."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.sayn.facts import UnreadFile


@check("ignored-setting")
def file_that_is_not_read(profile: Profile) -> Iterator[Problem]:
    for name, origin, right_name, is_leftover in profile.facts(UnreadFile):
        reason = f"SAYN reads only a file named exactly {right_name}"
        if name.endswith(".yml"):
            reason = "SAYN reads no .yml file"
        help = f"rename it to {right_name}"
        if is_leftover:
            help = f"move what you need to {right_name}, and delete it"
        # A profile does not load at all if the misnamed file is the only project.yaml.
        is_error = not is_leftover and (profile.production or not profile.loaded)
        yield Problem(f"{name} has no effect: {reason}", origin, help, minor=not is_error)
