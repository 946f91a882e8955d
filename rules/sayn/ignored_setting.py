"""Files, variables and settings that have no effect in SAYN, or not the one that was meant."""

from collections.abc import Iterator

from prodgate.model import Fix, Origin, Problem, Profile, SetValue, check
from prodgate.tools.sayn.facts import DroppedVariable, PrintedNull, UnreadFile


@check("ignored-setting")
def file_that_is_not_read(profile: Profile) -> Iterator[Problem]:
    for name, origin, right_name, is_leftover in profile.facts(UnreadFile):
        reason = f"SAYN reads only a file named exactly {right_name}"
        if name.endswith(".yml"):
            reason = "SAYN reads no .yml file"
        if is_leftover:
            yield _warning(
                name, origin, reason, f"move what you need to {right_name}, and delete it"
            )
            continue
        # A profile does not load at all if the misnamed file is the only project.yaml.
        is_error = profile.production or not profile.loaded
        message = f"{name} has no effect: {reason}"
        yield Problem(message, origin, f"rename it to {right_name}", minor=not is_error)


@check("ignored-setting")
def variable_under_a_selected_profile(profile: Profile) -> Iterator[Problem]:
    for (origin,) in profile.facts(DroppedVariable):
        reason = "SAYN applies variables only to the default profile, and only without -p"
        help = (
            "make this profile the `default_profile` and run without -p, "
            "or write the value into the profile"
        )
        problem = _warning(f"`{origin.variable}`", origin, reason, help)
        # A variable that several jobs share is in order if one of them applies it.
        yield problem._replace(unused=profile.run is not None)


@check("ignored-setting")
def null_that_a_template_prints(profile: Profile) -> Iterator[Problem]:
    for name, origin in profile.facts(PrintedNull):
        reason = "a template prints it as the text `None`"
        problem = _warning(f"leaving `{name}` blank", origin, reason, "write `''` for empty text")
        yield problem._replace(fix=Fix("write `''`", [SetValue(origin, "")]))


def _warning(what: str, origin: Origin, reason: str, help: str) -> Problem:
    return Problem(f"{what} has no effect: {reason}", origin, help, minor=True)
