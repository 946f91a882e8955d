"""The variables that a dotenv, GitHub workflow or compose file sets."""

import re
from collections.abc import Iterator

from prodgate.documents import Document
from prodgate.model import Node, Unseen

# `${{ ... }}`, `${NAME:-default}`, `$(command ...)`, `$NAME` and `{{ ... }}`. A password may hold a stray `$(`.
_TEMPLATED = re.compile(
    r"\$\{\{|\$\{\w+(?:[-:?+][^}]{0,500})?\}|\$\([\w./<-]+(?: [^)]{0,500})?\)|^\$\w+$|^\{\{.*\}\}$"
)


def variables_in(document: Document, declares: bool) -> dict[str, Node]:
    """A templated or empty value is a declaration. Where those do not count, a template is no variable at all."""
    found = {}
    for name, node in _entries(document.root or Node(None)).items():
        text, origin = _text(node), node.origin._replace(key=(name,), variable=name)
        if declares and not text:
            found[name] = Node(Unseen.DECLARED, origin)
        elif text is not None:
            found[name] = Node(text, origin)
    return found


def _text(node: Node) -> str | None:
    """What the variable will hold; None if something else fills it in."""
    if node.value is None or isinstance(node.value, dict | list) or _TEMPLATED.search(node.text):
        return None
    return str(node.value).lower() if isinstance(node.value, bool) else str(node.value)


def _entries(root: Node) -> dict[str, Node]:
    if all(node.origin.variable for node in root.table.values()):
        return dict(root.table)
    entries: dict[str, Node] = {}
    for own in _by_job(root):
        for name, node in own.items():
            # Nothing says which job runs the pipeline, so where two differ the value is unknown.
            differs = _text(entries.get(name, node)) != _text(node)
            entries[name] = Node(None, node.origin) if differs else node
    return _block(root.at("env")) | entries


def _by_job(root: Node) -> Iterator[dict[str, Node]]:
    for job in root.at("jobs").table.values():
        holders = [job, job.at("container"), *job.at("steps").items]
        yield {name: node for holder in holders for name, node in _block(holder.at("env")).items()}
    for service in root.at("services").table.values():
        yield _block(service.at("environment"))


def _block(block: Node) -> dict[str, Node]:
    """A map, or a compose file's list of `NAME=value` and `NAME`."""
    listed = ((item.text.partition("="), item.origin) for item in block.items if item.text)
    return {
        **block.table,
        **{name: Node(value if sign else None, origin) for (name, sign, value), origin in listed},
    }
