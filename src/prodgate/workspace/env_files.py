"""The variables that an env file sets when python-dotenv loads it."""

from collections import ChainMap
from collections.abc import Mapping
from types import MappingProxyType

from prodgate.documents import Document
from prodgate.documents.limits import MAX_CODE_BYTES
from prodgate.model import Node, Unseen

NO_VARIABLES: Mapping[str, Node] = MappingProxyType({})


def read_env_file(
    document: Document,
    outer: Mapping[str, Node] = NO_VARIABLES,
    *,
    complete: bool = False,
    override: bool = False,
) -> dict[str, Node]:
    """The variables that a file sets when python-dotenv loads it.

    `outer` holds the variables of the program that loads the file. Unless they are `complete`, any
    other may be set too, and a value that uses one is `Unseen.DECLARED`. In a reference, an outer
    variable beats an earlier line of the file, unless `override` is set.
    """
    variables: dict[str, Node] = {}
    known = ChainMap(dict(outer), variables)
    if override:
        known.maps.reverse()
    for node in document.scalars:
        name = node.origin.variable
        if name is not None and node.unseen:
            variables[name] = node
        elif name is not None and node.value is not None:
            variables[name] = Node(_expand_dotenv(node.text, known, complete=complete), node.origin)
    return variables


def _expand_dotenv(text: str, variables: Mapping[str, Node], *, complete: bool) -> str | Unseen:
    if "${" not in text:
        return text
    from dotenv.variables import Variable, parse_variables

    parts: list[str | Unseen] = []
    for atom in parse_variables(text):
        value = None
        if isinstance(atom, Variable):
            value = _look_up(atom.name, variables, complete=complete)
        if value is None:
            value = atom.resolve({})
        parts.append(value)
    return _joined(parts)


def _look_up(name: str, variables: Mapping[str, Node], *, complete: bool) -> str | Unseen | None:
    """A variable's value. None if it is certainly not set."""
    if name in variables:
        value = variables[name].value
        if isinstance(value, Unseen):
            return value
        return str(value)
    if complete:
        return None
    return Unseen.DECLARED


def _joined(parts: list[str | Unseen]) -> str | Unseen:
    texts = [part for part in parts if isinstance(part, str)]
    # Lines that each repeat the one before could otherwise double in length without end.
    if len(texts) < len(parts) or sum(map(len, texts)) > MAX_CODE_BYTES // 10:
        return Unseen.DECLARED
    return "".join(texts)
