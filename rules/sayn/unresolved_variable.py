"""Names in templates and in Python that no parameter defines."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check

from ._references import undefined_names


@check("unresolved-variable")
def undefined_parameter(profile: Profile) -> Iterator[Problem]:
    return undefined_names(profile, "unresolved-variable")
