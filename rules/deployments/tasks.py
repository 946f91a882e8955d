"""Tasks that their orchestrator cannot load, or cannot start."""

from collections.abc import Iterator

from prodgate.deployments.facts import Fault, TaskFault
from prodgate.model import Problem, Profile, check

# The message and the help. `{}` stands for the name that the fault is about.
_WORDING = {
    Fault.EMPTY_VARIABLE: (
        "`{}` is `None` here, and that stops the task",
        "set the variable that it is read from, or give it a text as its default",
    ),
    Fault.DEFAULT_TARGET: (
        "production takes this default, and so builds the target `{}`",
        "set the variable that chooses the target on production's worker",
    ),
    Fault.NO_TEMPLATE: (
        "Airflow takes this command for the name of a template, and finds none for `{}`",
        "end the command with a space, so that it does not end in `.sh`",
    ),
    Fault.NO_MANIFEST: (
        "nothing makes dbt's {} before this code is deployed, so it does not load",
        "run `dagster-dbt project prepare-and-package` or `dbt parse` before the deployment",
    ),
    Fault.NOT_CALLED: (
        "`{}` is a function, and the component needs the source or pipeline that it returns",
        "call the function in its module, and name the result here",
    ),
}


def _problems(profile: Profile, *faults: Fault) -> Iterator[Problem]:
    for fact in profile.facts(TaskFault):
        if fact.fault in faults:
            message, help = _WORDING[fact.fault]
            yield Problem(
                message.format(fact.name), fact.origin, help, subject=fact.name, doubt=fact.doubt
            )


@check("missing-value")
def empty_variable(profile: Profile) -> Iterator[Problem]:
    return _problems(profile, Fault.EMPTY_VARIABLE)


@check("unresolved-binding")
def missing_file(profile: Profile) -> Iterator[Problem]:
    return _problems(profile, Fault.NO_TEMPLATE, Fault.NO_MANIFEST)


@check("invalid-value")
def uncalled_source(profile: Profile) -> Iterator[Problem]:
    return _problems(profile, Fault.NOT_CALLED)


@check("ignored-setting")
def default_target(profile: Profile) -> Iterator[Problem]:
    return _problems(profile, Fault.DEFAULT_TARGET)
