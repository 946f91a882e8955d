"""The packages and programs that a job must install for dbt."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.dbt.facts import Flaw

from ._faults import Words, worded

_WORDS = {
    Flaw.NO_DEPS: Words(
        "the project has packages, and nothing installs them before this command",
        "run `dbt deps` first",
    ),
    Flaw.NO_GIT: Words(
        "`dbt deps` needs git for this project, and `{name}` has none",
        "install git before this command",
        related="this package comes from git",
    ),
    Flaw.UNLISTED_PACKAGE: Words("no package `{name}` is listed", "add it to packages.yml"),
}


@check("missing-dependency")
def faults(profile: Profile) -> Iterator[Problem]:
    return worded(profile, _WORDS)
