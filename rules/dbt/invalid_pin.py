"""dbt packages that are not pinned."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import UnpinnedPackage


@check("invalid-pin")
def unpinned_package(profile: Profile) -> Iterator[Problem]:
    for package in profile.facts(UnpinnedPackage):
        if package.from_hub:
            message = "this package has no `version`, so dbt stops"
            yield Problem(message, package.origin, "add `version`, with a version or a range")
        else:
            message = "this package follows a branch, so each deployment may install other code"
            help = "set `revision` to a tag or a commit, or commit package-lock.yml"
            yield Problem(message, package.origin, help, minor=True)
