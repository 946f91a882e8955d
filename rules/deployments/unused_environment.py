"""A command that starts outside the virtual environment that has its packages."""

from collections.abc import Iterator

from prodgate.deployments.facts import UnusedEnvironment
from prodgate.model import Problem, Profile, Related, check

_UNUSED = "the packages are installed in a virtual environment that this command does not use"


@check("missing-dependency")
def unused_environment(profile: Profile) -> Iterator[Problem]:
    for fact in profile.facts(UnusedEnvironment):
        message = _UNUSED
        advice = (
            "start it with `uv run`, `poetry run` or `pipenv run`, or put the environment's "
            "`bin` folder on `PATH`"
        )
        if fact.has_own:
            message = "the packages are installed outside the environment of this command"
            advice = "install them with the program that starts this command, or in its environment"
        yield Problem(
            message,
            fact.command,
            advice,
            subject="virtual environment",
            related=[Related(fact.install, "they are installed here")],
        )
