"""A command that starts outside the virtual environment that has its packages."""

from collections.abc import Iterator

from prodgate.deployments.facts import UnusedEnvironment
from prodgate.model import Problem, Profile, Related, check


@check("missing-dependency")
def unused_environment(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(UnusedEnvironment):
        yield Problem(
            "the packages are installed in a virtual environment that this command does not use",
            fact.command,
            "start it with `uv run`, `poetry run` or `pipenv run`, or put the environment's "
            "`bin` folder on `PATH`",
            subject="virtual environment",
            related=[Related(fact.install, "they are installed here")],
        )
