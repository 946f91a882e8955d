"""The tags and keys of a deployment file that its reader must know."""

import re
from collections.abc import Collection

from prodgate.deployments.doubting import Doubting
from prodgate.model import Node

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


def doubt_unknown_keys(holder: Doubting, table: Node, known: Collection[str]) -> None:
    for key, node in table.table.items():
        if key not in known and not key.startswith("x-"):
            holder.add_unknown_form(node.origin.of_name, "this key is not one that prodgate knows")
