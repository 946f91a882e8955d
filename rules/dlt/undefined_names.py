"""Names that are used and not defined: destinations, sources, variables and profiles."""

from collections.abc import Iterator
from functools import partial

from prodgate.model import Need, Problem, Profile, check
from prodgate.tools.dlt.facts import NameUse, ProjectVariable

from .._needs import missing
from .._tables import Wording, name_checks

_binding = partial(Wording, "unresolved-binding", "{1} `{0}` is not defined")
_field = partial(Wording, "unresolved-variable", "`{0}` is not defined, so the template fails")
_WORDINGS = {
    NameUse.DESTINATION_OF_PROJECT_FILE: _binding("give it a `type` under `destinations`"),
    NameUse.DESTINATION_OF_OLD_RELEASE: _binding(
        "upgrade dlt: the pinned release has no such type, and no named destinations"
    ),
    NameUse.UNDECLARED_BUILT_IN: _binding("declare it under `{1}s`"),
    NameUse.SOURCE_TYPE: _binding(
        "declare it under `sources`, with a `type` that is built in or the path of a function"
    ),
    NameUse.LAYOUT_PLACEHOLDER: _field("add it to `extra_placeholders`"),
    NameUse.PROJECT_FIELD: _field("for an environment variable, write `{{env.{0}}}`"),
    NameUse.PINNED_PROFILE: Wording(
        "unknown-profile",
        "profile `{0}` does not exist",
        "write the name of a profile, or delete the file",
    ),
}

NAMES = name_checks(_WORDINGS)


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
