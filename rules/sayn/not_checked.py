"""The parts of a SAYN project that only a run could tell."""

from collections.abc import Iterator

from prodgate.model import Computed, Problem, Profile, Reference, Unreadable, check
from prodgate.tools.sayn.facts import FaultOfAnotherRun, Unknowable

from .._common import not_checked
from .undefined_names import reference_help

_GROUP = "the tasks of group `{name}`"
_USE_PARAMETERS = "write it with plain parameters whose values are known"
_CORRECT_THE_MODULE = "correct the syntax of its module, which does not parse"
# For each part: what could not be checked, and the help. `{name}` is the fact's name.
_UNKNOWABLES = {
    Unknowable.GROUP_PATTERN: (_GROUP, "write it with plain names and `*`"),
    Unknowable.GROUP_FOLDER: (
        _GROUP,
        "keep its files in a folder that is not a link, and that git does not ignore",
    ),
    Unknowable.GROUP_MODULE: (_GROUP, _CORRECT_THE_MODULE),
    Unknowable.TASK_MODULE: ("the task class `{name}`", _CORRECT_THE_MODULE),
    Unknowable.SQL_FILE: ("this task's SQL file", _USE_PARAMETERS),
    Unknowable.INCLUDED_FILE: ("the file that this includes", "name one file, in quotes"),
    Unknowable.DATABASE: ("this database's name", _USE_PARAMETERS),
    Unknowable.PROFILE_OF_RUN: (
        "which profile this run selects, so it was checked under the production profile",
        "write the profile's name in plain text",
    ),
    Unknowable.CREDENTIAL_OF_RUN: (
        "whether this run needs credential `{name}`, which it lacks: its tasks are not known",
        "supply the credential, or write the task selectors in plain text",
    ),
}


@check("not-checked", words=[Unknowable])
def unknowable_part(profile: Profile) -> Iterator[Problem]:
    for computed, part in profile.with_detail(Computed, Unknowable):
        what, help = _UNKNOWABLES[part]
        problem = not_checked(profile, computed, what.format(name=computed.name), help)
        if part is Unknowable.CREDENTIAL_OF_RUN:
            problem = problem._replace(subject=computed.name)
        yield problem


@check("not-checked", words=[FaultOfAnotherRun])
def fault_that_this_run_does_not_meet(profile: Profile) -> Iterator[Problem]:
    for computed, detail in profile.with_detail(Computed, FaultOfAnotherRun):
        match detail.fault:
            case Reference() as use:
                reason = f"`{use.name}` is unknown"
                help = reference_help(use)
            case Unreadable() as unreadable:
                reason = unreadable.reason
                help = unreadable.fix
        other_run = "a full load"
        if detail.in_data_test:
            other_run = "`sayn test`"
        yield not_checked(profile, computed, f"{other_run}, as {reason}", help)
