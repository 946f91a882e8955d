"""Compares the call of a reusable workflow with the inputs and secrets that it declares."""

from prodgate.deployments.facts import Cause
from prodgate.model import Fault, Node, closest

# By the key of a call: the key that declares its entries, and the word for one.
_PARTS = {"with": ("inputs", "input"), "secrets": ("secrets", "secret")}


def call_faults(call: Node, workflow: Node) -> list[Fault]:
    """Why GitHub refuses a call. The second name of each fault is `input` or `secret`."""
    faults = []
    for key, (section, word) in _PARTS.items():
        if call.at(key).text:  # `secrets: inherit`
            continue
        declared = workflow.at("on", "workflow_call", section).table
        known = {name.lower() for name in declared}
        given = {name.lower() for name in call.at(key).table}
        free = [name for name in declared if name.lower() not in given]
        missing = [name for name in free if _is_required(declared[name])]
        for name, node in call.at(key).table.items():
            if name.lower() in known:
                continue
            meant = closest(name, free)
            if meant is None and len(missing) == len(given - known) == 1:
                meant = missing[0]
            missing = [one for one in missing if one != meant]
            faults.append(Fault(Cause.NOT_DECLARED, node.origin.of_name, [name, word], meant=meant))
        for name in missing:
            fault = Fault(Cause.NOT_GIVEN, call.at("uses").origin, [name, word, key])
            faults.append(fault._replace(related=declared[name].origin.of_name))
    return faults


def _is_required(declared: Node) -> bool:
    return declared.at("required").value is True and declared.get("default") is None
