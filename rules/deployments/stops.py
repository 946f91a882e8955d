"""Lines at which a job certainly stops, before it starts its pipeline."""

from collections.abc import Iterator

from prodgate.deployments.facts import Cause, EmptyFile, Stop
from prodgate.model import Need, Problem, Profile, Reference, State, Unknown, check

_GUARD_HELP = "give the job what this line tests for, or correct the test"
_GUARDS = {
    Cause.EXIT: ("this line always stops the job before its pipeline starts", _GUARD_HELP),
    Cause.FAILED_TEST: ("this line always fails, so the pipeline never starts", _GUARD_HELP),
    Cause.UNSET_VARIABLE: (
        "`{}` is not set, so the script stops before its pipeline starts",
        "set it in the job, or give it a default",
    ),
}
_FILES = {
    Cause.WINDOWS_LINE_ENDS: (
        "{} has Windows line ends (CRLF), which a shell takes for a part of each line",
        "save it with LF line ends, and add `*.sh text eol=lf` to .gitattributes",
    ),
    Cause.NOT_UTF8: ("{} is saved as UTF-16, which a shell cannot read", "save it as UTF-8"),
    Cause.NO_SHEBANG: (
        "{} has no `#!` line, so it is not started as Python",
        "put `python` in front of it",
    ),
    Cause.NOT_EXECUTABLE: (
        "{} is not executable in git, so the job cannot start it by its path",
        "run `git add --chmod=+x {}`, or put `bash` or `python` in front of it",
    ),
    Cause.MAKE_SYNTAX: ("make does not read this line as a command", "indent it with one tab"),
    Cause.UP_TO_DATE: (
        "make never runs the target `{}`, because a file or folder has its name",
        "list the target under `.PHONY`",
    ),
}


@check("unresolved-variable")
def failed_guard(profile: Profile) -> Iterator[Problem]:
    # A guard usually tests for a value that the pipeline needs, which has its own finding.
    if any(need.state is State.MISSING for need in profile.facts(Need)):
        return
    for stop in profile.facts(Stop):
        if stop.cause in _GUARDS:
            problem = _problem(stop, *_GUARDS[stop.cause])
            yield problem._replace(assumes=[Unknown.REACH, Unknown.VARIABLES])


@check("unresolved-variable")
def empty_file(profile: Profile) -> Iterator[Problem]:
    for file in profile.facts(EmptyFile):
        yield Problem(
            f"`{file.variable}` is not set in this step, so {file.name} is empty",
            file.origin,
            "set the variable in this step, or in the job",
            minor=all(use.defined for use in profile.facts(Reference)),
            subject=file.variable,
        )


@check("invalid-value")
def unreadable_script(profile: Profile) -> Iterator[Problem]:
    for stop in profile.facts(Stop):
        if stop.cause in _FILES:
            yield _problem(stop, *_FILES[stop.cause])


@check("unresolved-binding")
def misspelt_program(profile: Profile) -> Iterator[Problem]:
    for stop in profile.facts(Stop):
        if stop.cause is Cause.MISSPELT_PROGRAM:
            yield _problem(stop, "there is no program of this name", "did you mean `{}`?")


def _problem(stop: Stop, message: str, help: str) -> Problem:
    return Problem(
        message.format(stop.name), stop.origin, help.format(stop.name), subject=stop.name
    )
