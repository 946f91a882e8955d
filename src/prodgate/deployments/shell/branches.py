"""Joins the branches of a script, when it is unknown which of them is taken."""

from collections.abc import Sequence

from prodgate.deployments.process import Process, Variable
from prodgate.deployments.text import COMPUTED
from prodgate.model import Doubt, Origin, Unknown


def start_branch(process: Process, test: Origin) -> Process:
    branch = process.subshell()
    branch.condition = Doubt(Unknown.REACH, test, "this test may go either way")
    branch.doubts |= [branch.condition]
    return branch


def join_branches(process: Process, branches: Sequence[Process]) -> None:
    """Gives a process what its branches agree on. What only some of them set is unseen."""
    alive = [branch for branch in branches if not branch.has_ended]
    if not alive:
        return
    first = alive[0]
    process.directory = first.directory
    process.arguments = first.arguments
    changed: dict[str, list[Variable | None]] = {}
    for branch in alive:
        process.doubts |= branch.doubts.without(Unknown.REACH)
        process.exports_all = process.exports_all or branch.exports_all
        process.to_export |= branch.to_export
        process.functions.update(branch.functions)
        if branch.directory != first.directory:
            process.directory = None
        if branch.arguments != first.arguments:
            process.arguments = [*first.arguments[:1], COMPUTED]
        for name in sorted(branch.changed):
            changed.setdefault(name, []).append(branch.variables.get(name))
    for name, versions in changed.items():
        if len(versions) < len(alive):
            versions.append(process.variables.get(name))
        process.put(name, _joined(versions))


def _joined(versions: list[Variable | None]) -> Variable | None:
    present = [variable for variable in versions if variable is not None]
    if not present:
        return None
    if all(_is_same(present[0], variable) for variable in versions):
        return present[0]
    return Variable(COMPUTED, present[0].origin, any(variable.exported for variable in present))


def _is_same(one: Variable, other: Variable | None) -> bool:
    if other is None:
        return False
    return one.text.value == other.text.value and one.exported == other.exported
