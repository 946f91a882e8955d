"""The project's own modules and files that a run's code opens, and that the run does not get."""

from collections.abc import Iterator

from prodgate.analysis.python.facts import AbsentFile, MissingModule
from prodgate.model import Problem, Profile, Unknown, check


@check("unresolved-binding")
def missing_module(profile: Profile) -> Iterator[Problem]:
    for path, origin, is_ignored, doubt in profile.facts(MissingModule):
        message = f"this imports `{path}`, which the run does not get"
        help = "`COPY` it into the image, and check `.dockerignore` or `sparse-checkout`"
        if is_ignored:
            message = f"this imports `{path}`, which git ignores, so the checkout lacks it"
            help = "stop ignoring the file, and `git add` it"
        yield Problem(message, origin, help, subject=path, doubt=doubt, assumes=[Unknown.VARIABLES])


@check("unresolved-binding")
def absent_file(profile: Profile) -> Iterator[Problem]:
    for path, origin, is_ignored in profile.facts(AbsentFile):
        message = f"this opens `{path}`, which the run does not get"
        help = "correct the path or the working folder, or add the file to git or to the image"
        if is_ignored:
            message = f"this opens `{path}`, which git ignores, so the checkout lacks it"
            help = "write the file in an earlier step, or read its values from variables"
        yield Problem(message, origin, help, subject=path)
