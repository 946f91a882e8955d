"""The parts of a SAYN project that only a run could tell."""

from collections.abc import Iterator

from prodgate.model import Computed, Problem, Profile, Reference, Unreadable, check
from prodgate.tools.sayn.facts import FaultOfAnotherRun, Referent, Unknowable

from .._common import not_checked
from .._tables import GapWording, gap_check, undefined_name
from .undefined_names import NAME_WORDINGS

_GROUP = "the tasks of group `{name}`"
_USE_PARAMETERS = "write it with plain parameters whose values are known"
_CORRECT_THE_MODULE = "correct the syntax of its module, which does not parse"
_UNKNOWABLES = {
    Unknowable.GROUP_PATTERN: GapWording(_GROUP, "write it with plain names and `*`"),
    Unknowable.GROUP_FOLDER: GapWording(
        _GROUP,
        "keep its files in a folder that is not a link, and that git does not ignore",
    ),
    Unknowable.GROUP_MODULE: GapWording(_GROUP, _CORRECT_THE_MODULE),
    Unknowable.TASK_MODULE: GapWording("the task class `{name}`", _CORRECT_THE_MODULE),
    Unknowable.SQL_FILE: GapWording("this task's SQL file", _USE_PARAMETERS),
    Unknowable.INCLUDED_FILE: GapWording("the file that this includes", "name one file, in quotes"),
    Unknowable.DATABASE: GapWording("this database's name", _USE_PARAMETERS),
    Unknowable.PROFILE_OF_RUN: GapWording(
        "which profile this run selects, so it was checked under the production profile",
        "write the profile's name in plain text",
    ),
    Unknowable.CREDENTIAL_OF_RUN: GapWording(
        "whether this run needs credential `{name}`, which it lacks: its tasks are not known",
        "supply the credential, or write the task selectors in plain text",
        subject="{name}",
    ),
}

UNKNOWABLES = gap_check(_UNKNOWABLES)


@check("not-checked", words=[FaultOfAnotherRun])
def fault_that_this_run_does_not_meet(profile: Profile) -> Iterator[Problem]:
    for computed, detail in profile.with_detail(Computed, FaultOfAnotherRun):
        match detail.fault:
            case Reference(detail=Referent() as referent) as use:
                reason = f"`{use.name}` is unknown"
                help = undefined_name(use, NAME_WORDINGS[referent]).help
            case Unreadable() as unreadable:
                reason = unreadable.reason
                help = unreadable.fix
        other_run = "a full load"
        if detail.in_data_test:
            other_run = "`sayn test`"
        yield not_checked(profile, computed, f"{other_run}, as {reason}", help)
