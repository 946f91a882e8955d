"""The tags and keys of a deployment file that its reader must know."""

import re

from prodgate.deployments.doubting import Doubting
from prodgate.deployments.facts import Cause
from prodgate.model import Fact, Fault, Node, closest

_TAG = re.compile(r"(?:\s*:\s*)?(?:&\S+\s+)?(![a-z]+)\b")


def tag_of(node: Node) -> str:
    """A tag such as `!reset`. The parser keeps none for a list or a table."""
    origin = node.origin
    if origin.source is None:
        return ""
    match = _TAG.match(origin.source.text, origin.name_end or origin.start)
    if match is None:
        return ""
    return match[1]


def check_keys(holder: Doubting, table: Node, known: str) -> list[Fact]:
    """Gives the misspellings of `known` keys. Any other key may be a newer one, and is a doubt."""
    facts: list[Fact] = []
    names = known.split()
    for key, node in table.table.items():
        if key in names or key.startswith("x-"):
            continue
        swapped = [name for name in names if sorted(name) == sorted(key)]
        if meant := closest(key, names, cutoff=0.85) or next(iter(swapped), None):
            facts.append(Fault(Cause.MISSPELT_KEY, node.origin.of_name, [meant]))
        else:
            holder.add_unknown_form(node.origin.of_name, "this key is not one that prodgate knows")
    return facts
