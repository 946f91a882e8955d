"""What steps and jobs hand on to later ones."""

import re

from prodgate.deployments.filesystem import Filesystem
from prodgate.deployments.github.context import JobContext, Outputs
from prodgate.deployments.process import Variable
from prodgate.deployments.text import COMPUTED, HOLE
from prodgate.model import Node

# A script with one of these may set outputs that it does not name.
HIDDEN_OUTPUTS = r"::set-output|python|\.py\b"

_OWN_PROGRAM = r"/|\b(?:(?:ba)?sh|make|node|npm|source|eval)\b"
_NAMED_OUTPUT = r"""echo ["']?[\w-]+=.*>> *["']?\$\{?GITHUB_OUTPUT"""


def job_outputs(job: Node) -> Outputs:
    """An output that names a step or an output which the job lacks is empty."""
    if job.get("uses") or job.at("outputs").text:
        return None
    context = JobContext(frozenset())
    context.steps = {step.at("id").text.lower(): _named_in(step) for step in job.at("steps").items}
    outputs = {}
    for name, node in job.at("outputs").table.items():
        if context.expand(node).value:
            outputs[name.lower()] = COMPUTED
    return outputs


def _named_in(step: Node) -> Outputs:
    """The outputs of a step that only prints them by their names."""
    script = step.at("run").text
    count = len(re.findall(_NAMED_OUTPUT, script))
    if not count or count != script.count("GITHUB_OUTPUT"):
        return None
    if re.search(f"{HIDDEN_OUTPUTS}|{_OWN_PROGRAM}", script):
        return None
    return dict.fromkeys(re.findall(r"[\w-]+", script.lower()), COMPUTED)


def take_variables(files: Filesystem, path: str) -> tuple[dict[str, Variable], bool]:
    """What a step has written to a file such as `$GITHUB_ENV`, and whether that is all."""
    written = files.written.pop(path, None)
    if written is None:
        return {}, True
    variables = {}
    is_whole = True
    lines = iter(written.text.split(r".+"))
    for line in lines:
        name, value = line.partition("=")
        if "<<" in name.value:
            name, delimiter = line.partition("<<")
            for inner in lines:
                if delimiter and inner.value.endswith(delimiter.value):
                    break
            value = COMPUTED
        if HOLE in name.value:
            is_whole = False
        elif value is not None:
            if written.is_conditional:
                value = COMPUTED.placed_at(value.origin)
            variables[name.value] = Variable.assigned(name, value)
    return variables, is_whole
