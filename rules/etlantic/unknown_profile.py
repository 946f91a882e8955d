"""Profiles that etlantic.toml names, and that do not exist."""

from collections.abc import Iterator

from prodgate.model import Fix, Problem, Profile, Reference, SetValue, check, closest, did_you_mean
from prodgate.tools.etlantic.facts import ProfileFileReference


@check("unknown-profile", words=[ProfileFileReference])
def profile_in_the_project_file(profile: Profile) -> Iterator[Problem]:
    for use, detail in profile.with_detail(Reference, ProfileFileReference):
        if use.name in use.defined:
            continue
        help = f"create profiles/{use.name}.json"
        if use.name.endswith(".json"):
            help = f"create {use.name}"
        if detail.is_entry:
            help += ", or delete this entry: one broken entry stops every profile"
        match = closest(use.name, use.defined)
        fix = None
        if match:
            fix = Fix(f"write `{match}`", [SetValue(use.origin, match)])
        yield Problem(
            f"profile `{use.name}` does not exist",
            use.origin,
            did_you_mean(use.name, use.defined, otherwise=help),
            subject=use.name,
            fix=fix,
        )
