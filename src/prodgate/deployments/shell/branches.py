"""Joins the branches of a script, when it is unknown which of them is taken."""

from collections.abc import Sequence

from prodgate.deployments.machine import Process, Variable
from prodgate.deployments.text import COMPUTED


def start_branch(process: Process) -> Process:
    branch = process.subshell()
    branch.is_conditional = True
    branch.is_guarded = True
    return branch


def join_branches(process: Process, branches: Sequence[Process]) -> None:
    """Gives a process what its branches agree on. What only some of them set is unseen."""
    alive = [branch for branch in branches if not branch.has_ended]
    if not alive:
        return
    first = alive[0]
    process.variables = dict(first.variables)
    process.directory = first.directory
    process.arguments = first.arguments
    for branch in alive:
        process.complete = process.complete and branch.complete
        process.functions.update(branch.functions)
        if branch.directory != first.directory:
            process.directory = None
        if branch.arguments != first.arguments:
            process.arguments = [*first.arguments[:1], COMPUTED]
        for name, variable in (first.variables | branch.variables).items():
            if not _is_same(first.variables.get(name), branch.variables.get(name)):
                process.variables[name] = Variable(COMPUTED, variable.origin, variable.exported)


def _is_same(one: Variable | None, other: Variable | None) -> bool:
    if one is None or other is None:
        return False
    return one.text.value == other.text.value and one.exported == other.exported
