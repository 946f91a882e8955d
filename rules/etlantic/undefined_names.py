"""Assets that have no binding, and pipelines and profiles that do not exist."""

from collections.abc import Iterator

from prodgate.model import (
    Fix,
    Problem,
    Profile,
    Reference,
    Related,
    RenameKey,
    SetValue,
    check,
    closest,
    did_you_mean,
    some_of,
)
from prodgate.tools.etlantic.facts import (
    LoadedProfile,
    ProfileFileReference,
    TargetReference,
    releases,
)

from ._help import field_text


@check("unresolved-binding", words=[LoadedProfile])
def asset_without_a_binding(profile: Profile) -> Iterator[Problem]:
    for use, loaded in profile.with_detail(Reference, LoadedProfile):
        if use.name in use.defined:
            continue
        problem = Problem(
            f"asset `{use.name}` has no binding",
            use.origin,
            did_you_mean(use.name, use.defined, otherwise=_binding_help(loaded, use.name)),
            minor=not (use.stops or profile.production),
            subject=use.name,
        )
        yield _with_near_miss(problem, use, loaded)


@check("unresolved-binding", words=[TargetReference])
def target_that_names_no_pipeline(profile: Profile) -> Iterator[Problem]:
    for target, detail in profile.with_detail(Reference, TargetReference):
        cause = "the run has no such file in its working folder"
        if detail.file:
            cause = f"{detail.file} has no such pipeline class"
        help = "write `file.py:Class`, with the path from the working folder"
        if target.defined:
            help = f"name one of the project's pipelines: {some_of(target.defined, 'or')}"
        yield Problem(
            f"pipeline `{target.name}` does not exist: {cause}",
            target.origin,
            did_you_mean(target.name, target.defined) or help,
            subject=target.name,
        )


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
        help = did_you_mean(use.name, use.defined, otherwise=help)
        fix = None
        if match := closest(use.name, use.defined):
            fix = Fix(f"write `{match}`", [SetValue(use.origin, match)])
        message = f"profile `{use.name}` does not exist"
        yield Problem(message, use.origin, help, subject=use.name, fix=fix)


def _binding_help(loaded: LoadedProfile, asset: str) -> str:
    """How to bind an asset in this profile and this version."""
    key = "assets"
    if loaded.version.within(releases.EXTRACT_IS_UNKNOWN):
        key = "bindings"
    # A folder of its own, so that it does not come to share another profile's files.
    folder = loaded.values.at("name").text or "production"
    address = f"json://{folder}/{asset}.json"
    if loaded.version.within(releases.ASSETS_ARE_BARE_NAMES):
        address = "json"
    return f"bind it in {loaded.file}, as in `{field_text(loaded.syntax, key, {asset: address})}`"


def _with_near_miss(problem: Problem, use: Reference, loaded: LoadedProfile) -> Problem:
    assets = loaded.values.at("assets").table
    match = closest(use.name, use.defined)
    if match is None or match not in assets:
        return problem
    origin = assets[match].origin
    related = [Related(origin.of_name, f"`{match}` is bound here")]
    if match in loaded.bindings:
        # Another use needs that binding, so it cannot be renamed.
        return problem._replace(related=related)
    fix = Fix(f"rename `{match}` to `{use.name}`", [RenameKey(origin, use.name)])
    return problem._replace(related=related, fix=fix)
