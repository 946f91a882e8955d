"""Assets that have no binding, and commands that name no pipeline."""

from collections.abc import Iterator

from prodgate.model import (
    Fix,
    Problem,
    Profile,
    Reference,
    Related,
    RenameKey,
    check,
    closest,
    did_you_mean,
    some_of,
)
from prodgate.tools.etlantic.facts import AssetReference, LoadedProfile, TargetReference

from ._help import binding_help


@check("unresolved-binding", words=[AssetReference])
def asset_without_a_binding(profile: Profile) -> Iterator[Problem]:
    for use, detail in profile.with_detail(Reference, AssetReference):
        if use.name in use.defined:
            continue
        problem = Problem(
            f"asset `{use.name}` has no binding",
            use.origin,
            did_you_mean(use.name, use.defined, otherwise=binding_help(detail.loaded, use.name)),
            minor=not (use.stops or profile.production),
            subject=use.name,
        )
        yield _with_near_miss(problem, use, detail.loaded)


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
