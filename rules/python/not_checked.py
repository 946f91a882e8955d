"""Python that could not be read or followed."""

from collections.abc import Iterator

from prodgate.analysis.python.facts import SkippedScript, Unfollowed
from prodgate.model import Computed, Problem, Profile, check

from .._common import not_checked

# What could not be checked, and what to do about it. The name in the code fills the braces.
_WORDING = {
    Unfollowed.INSTALLED_FUNCTION: (
        "the settings of `{}`, which comes from an installed package",
        "check them by a trial run, and then suppress this warning",
    ),
    Unfollowed.SELF_FILLING_CLASS: (
        "the fields of `{}`, which fills them in itself or inherits them from a library",
        "check them by a trial run, and then suppress this warning",
    ),
    Unfollowed.COMPUTED_SECTION: (
        "the required arguments of `{}`, because code computes its name or section",
        "write the name and the section as plain text or constants",
    ),
}


@check("not-checked", words=[SkippedScript])
def skipped_script(profile: Profile) -> Iterator[Problem]:
    for computed, script in profile.with_detail(Computed, SkippedScript):
        yield not_checked(profile, computed, f"this file, because {script.reason}", script.advice)


@check("not-checked", words=[Unfollowed])
def unfollowed_code(profile: Profile) -> Iterator[Problem]:
    for computed, reason in profile.with_detail(Computed, Unfollowed):
        what, help = _WORDING[reason]
        yield not_checked(profile, computed, what.format(computed.name), help)
