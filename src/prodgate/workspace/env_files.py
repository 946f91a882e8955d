"""The variables that an env file sets, in the dialect of the program that loads it."""

import re
from collections import ChainMap
from collections.abc import Mapping
from enum import Enum
from types import MappingProxyType

from prodgate.documents import Document, Format
from prodgate.documents.limits import MAX_CODE_BYTES, MAX_DEPTH
from prodgate.model import Node, Unseen

NO_VARIABLES: Mapping[str, Node] = MappingProxyType({})

_COMPOSE_REFERENCE = re.compile(
    r"\$(?:\$|(?P<bare>[A-Za-z_]\w*)|\{(?P<name>[A-Za-z_]\w*)(?:\}|(?P<operator>:?[-+?])))",
    re.ASCII,
)
_BRACE = re.compile(r"\$\{|\}")


class Dialect(Enum):
    """A way of reading an env file."""

    PYTHON_DOTENV = Format.DOTENV  # expands `${NAME}` and `${NAME:-x}`, even in single quotes
    COMPOSE = Format.COMPOSE_ENV  # also expands `$NAME`, but nothing in single quotes
    DOCKER = Format.DOCKER_ENV  # keeps quotes, and expands nothing

    @property
    def format(self) -> Format:
        """The format in which to parse the file."""
        return self.value


def read_env_file(
    document: Document,
    dialect: Dialect,
    outer: Mapping[str, Node] = NO_VARIABLES,
    *,
    complete: bool = False,
    override: bool = False,
) -> dict[str, Node]:
    """The variables that a file sets. It must have been parsed in `dialect.format`.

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
        if name is None:
            continue
        value: str | Unseen | None = node.text
        if node.unseen:
            value = node.value
        elif node.value is None:
            value = _passed_through(name, dialect, outer, complete=complete)
        elif dialect is Dialect.COMPOSE:
            value = expand_compose(node.text, known, complete=complete)
        elif dialect is Dialect.PYTHON_DOTENV:
            value = _expand_dotenv(node.text, known, complete=complete)
        if value is not None:
            variables[name] = Node(value, node.origin)
    return variables


def expand_compose(
    text: str, variables: Mapping[str, Node], *, complete: bool = False, depth: int = 0
) -> str | Unseen:
    """Text with its variables filled in as Compose does, in an env file or a Compose file."""
    parts: list[str | Unseen] = []
    position = 0
    while reference := _COMPOSE_REFERENCE.search(text, position):
        parts.append(text[position : reference.start()])
        position = reference.end()
        if reference[0] == "$$":
            parts.append("$")
            continue
        value = _look_up(reference["bare"] or reference["name"], variables, complete=complete)
        operator = reference["operator"]
        if operator is None:
            parts.append(value or "")
            continue
        end = _closing_brace(text, position)
        if end is None or depth > MAX_DEPTH:
            return Unseen.DECLARED
        other = expand_compose(text[position:end], variables, complete=complete, depth=depth + 1)
        parts.append(_apply(operator, value, other))
        position = end + 1
    parts.append(text[position:])
    return _joined(parts)


def _apply(operator: str, value: str | Unseen | None, other: str | Unseen) -> str | Unseen:
    """The result of `${NAME:-other}` and its relatives. With a colon, empty counts as unset."""
    if isinstance(value, Unseen):
        return value
    is_set = value is not None
    if operator.startswith(":"):
        is_set = bool(value)
    if operator.endswith("-") and not is_set:
        return other
    if operator.endswith("+") and is_set:
        return other
    return value or ""


def _closing_brace(text: str, start: int) -> int | None:
    depth = 0
    for brace in _BRACE.finditer(text, start):
        if brace[0] != "}":
            depth += 1
        elif depth:
            depth -= 1
        else:
            return brace.start()
    return None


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


def _passed_through(
    name: str, dialect: Dialect, outer: Mapping[str, Node], *, complete: bool
) -> str | Unseen | None:
    """The value of a line without `=`, which Docker and Compose take from their own variables."""
    if dialect is Dialect.PYTHON_DOTENV:
        return None
    return _look_up(name, outer, complete=complete)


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
