"""The project's own modules that a run imports and does not get."""

from collections.abc import Iterator

from prodgate.analysis.python.facts import MissingModule
from prodgate.model import Problem, Profile, check


@check("unresolved-binding")
def missing_module(profile: Profile) -> Iterator[Problem]:
    for module in profile.facts(MissingModule):
        message = f"this imports `{module.path}`, which the run does not get"
        help = "`COPY` it into the image, and check `.dockerignore` or `sparse-checkout`"
        if module.is_ignored:
            message = f"this imports `{module.path}`, which git ignores, so the checkout lacks it"
            help = "stop ignoring the file, and `git add` it"
        yield Problem(message, module.origin, help, subject=module.path)
