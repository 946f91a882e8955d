"""Names that are used and not defined: destinations, sources, variables and profiles."""

from collections.abc import Iterator

from prodgate.model import (
    Fix,
    Need,
    Problem,
    Profile,
    Reference,
    SetValue,
    check,
    closest,
    did_you_mean,
)
from prodgate.tools.dlt.facts import NameUse, ProjectVariable, variable_name

from .._common import missing
from ._wording import table_header


def _undefined(profile: Profile, *uses: NameUse) -> Iterator[tuple[Reference, NameUse]]:
    """The names that are used in one of these ways, and that are not defined."""
    for reference, use in profile.with_detail(Reference, NameUse):
        if use in uses and reference.name not in reference.defined:
            yield reference, use


def _problem(reference: Reference, message: str, otherwise: str) -> Problem:
    help = did_you_mean(reference.name, reference.defined, otherwise)
    return Problem(message, reference.origin, help, subject=reference.name)


@check("unresolved-binding", words=[NameUse])
def undefined_destination_or_source(profile: Profile) -> Iterator[Problem]:
    uses = (
        NameUse.DESTINATION,
        NameUse.DESTINATION_OF_PROJECT_FILE,
        NameUse.DESTINATION_OF_OLD_RELEASE,
        NameUse.UNDECLARED_BUILT_IN,
        NameUse.SOURCE_TYPE,
    )
    for reference, use in _undefined(profile, *uses):
        message = f"{reference.kind} `{reference.name}` is not defined"
        problem = _problem(reference, message, _how_to_define(reference, use))
        meant = closest(reference.name, reference.defined)
        if meant and use is not NameUse.UNDECLARED_BUILT_IN:
            fix = Fix(f"change it to `{meant}`", [SetValue(reference.origin, meant)])
            problem = problem._replace(fix=fix)
        yield problem


def _how_to_define(reference: Reference, use: NameUse) -> str:
    if use is NameUse.DESTINATION_OF_PROJECT_FILE:
        return "give it a `type` under `destinations`"
    if use is NameUse.DESTINATION_OF_OLD_RELEASE:
        return "upgrade dlt: the pinned release has no such type, and no named destinations"
    if use is NameUse.UNDECLARED_BUILT_IN:
        return f"declare it under `{reference.kind}s`"
    if use is NameUse.SOURCE_TYPE:
        return (
            "declare it under `sources`, with a `type` that is built in or the path of a function"
        )
    section = ("destination", reference.name)
    variable = variable_name((*section, "destination_type"))
    return f"give it a type: set `destination_type` under {table_header(section)}, or `{variable}`"


@check("unresolved-variable", words=[NameUse])
def undefined_placeholder(profile: Profile) -> Iterator[Problem]:
    for reference, use in _undefined(profile, NameUse.LAYOUT_PLACEHOLDER, NameUse.PROJECT_FIELD):
        otherwise = "add it to `extra_placeholders`"
        if use is NameUse.PROJECT_FIELD:
            otherwise = f"for an environment variable, write `{{env.{reference.name}}}`"
        message = f"`{reference.name}` is not defined, so the template fails"
        yield _problem(reference, message, otherwise)


@check("unresolved-variable", words=[ProjectVariable])
def unset_variable_of_project_file(profile: Profile) -> Iterator[Problem]:
    seen = set()
    for need, variable in profile.with_detail(Need, ProjectVariable):
        if profile.is_missing(need) and variable not in seen:
            seen.add(variable)
            help = (
                f"set `{variable.name}` where the pipeline runs: dlt puts empty text in its place"
            )
            yield missing(profile, need, f"variable `{variable.name}` is not set", help)


@check("unknown-profile", words=[NameUse])
def undefined_pinned_profile(profile: Profile) -> Iterator[Problem]:
    for reference, _ in _undefined(profile, NameUse.PINNED_PROFILE):
        message = f"profile `{reference.name}` does not exist"
        yield _problem(reference, message, "write the name of a profile, or delete the file")
