"""Files, variables and settings that have no effect in SAYN, or not the one that was meant."""

from collections.abc import Iterator

from prodgate.model import Fix, Origin, Problem, Profile, SetValue, check
from prodgate.tools.sayn.facts import (
    DroppedVariable,
    LostPreset,
    PrintedNull,
    ProjectOutOfReach,
    ResolvedSettings,
    TaskSelectors,
    UnreadFile,
)

from .._common import not_found_by_run


@check("ignored-setting")
def file_that_is_not_read(profile: Profile) -> Iterator[Problem]:
    for name, origin, right_name in profile.facts(UnreadFile):
        if right_name is None:
            reason = "SAYN reads no folder below tasks/"
            yield _warning(name, origin, reason, "move it up into tasks/")
            continue
        reason = f"SAYN reads only a file named exactly {right_name}"
        if name.endswith(".yml"):
            reason = "SAYN reads no .yml file"
        # A profile does not load at all if the misnamed file is the only project.yaml.
        is_error = profile.production or not profile.loaded
        message = f"{name} has no effect: {reason}"
        yield Problem(message, origin, f"rename it to {right_name}", minor=not is_error)


@check("ignored-setting")
def project_that_a_run_does_not_find(profile: Profile) -> Iterator[Problem]:
    if profile.run is None:
        return
    for file, project_root, left_out in profile.facts(ProjectOutOfReach):
        yield not_found_by_run(profile.run, file, project_root, left_out=left_out)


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
def from_prod_entry_without_a_schema(profile: Profile) -> Iterator[Problem]:
    for settings in profile.facts(ResolvedSettings):
        for entry in settings.values.at("from_prod").items:
            if "." not in entry.text and len(entry.text) > 2:
                reason = "SAYN splits a name without a dot into a schema and a table"
                help = "write it as `schema.table`"
                yield _warning("this `from_prod` entry", entry.origin, reason, help)


@check("ignored-setting")
def third_preset_of_a_chain(profile: Profile) -> Iterator[Problem]:
    for chain in profile.facts(LostPreset):
        what = f"for `{chain.child}`, preset `{chain.grandparent}`"
        reason = "SAYN follows only one link between presets"
        yield _warning(what, chain.origin, reason, f"copy its properties into `{chain.parent}`")


@check("ignored-setting")
def null_that_a_template_prints(profile: Profile) -> Iterator[Problem]:
    for name, origin in profile.facts(PrintedNull):
        reason = "a template prints it as the text `None`"
        problem = _warning(f"leaving `{name}` blank", origin, reason, "write `''` for empty text")
        yield problem._replace(fix=Fix("write `''`", [SetValue(origin, "")]))


@check("ignored-setting")
def selection_of_no_task(profile: Profile) -> Iterator[Problem]:
    for selectors in profile.facts(TaskSelectors):
        if selectors.leaves_no_task and not selectors.both_included_and_excluded():
            reason = "its selectors leave it no task"
            yield _warning("`sayn run`", selectors.origin, reason, "exclude fewer tasks")


def _warning(what: str, origin: Origin, reason: str, help: str) -> Problem:
    return Problem(f"{what} has no effect: {reason}", origin, help, minor=True)
