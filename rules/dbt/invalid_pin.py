"""dbt packages that are not pinned."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_WORDS = {
    Flaw.PACKAGE_WITHOUT_VERSION: Words(
        "this package has no `version`, so dbt stops", "add `version`, with a version or a range"
    ),
    Flaw.PACKAGE_ON_BRANCH: Words(
        "this package follows a branch, so each deployment may install other code",
        "set `revision` to a tag or a commit, or commit package-lock.yml",
        minor=True,
    ),
}


@check("invalid-pin")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
