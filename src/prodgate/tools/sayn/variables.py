"""Decodes the `SAYN_*` variables into the shape of a profile."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from prodgate.documents import Format, parse_text
from prodgate.files import Environment
from prodgate.model import Duplicate, Fact, Mismatch, Node, Origin, Setting, Source, UnknownKey, closest
from prodgate.tools.sayn.files import NAMING, check_profile_key, lowered

_NAMED = re.compile(r"SAYN_(PARAMETER|CREDENTIAL)_(.+)")
_SINGLE = {f"SAYN_{key.upper()}": key for key in [*NAMING, "from_prod", "default_run"]}


class Variables(NamedTuple):
    """SAYN stops at any of the `faults`, even under `-p`, where it does not apply the variables."""

    parameters: dict[str, Node]
    credentials: dict[str, Node]
    single: dict[str, Node]
    faults: list[Fact]
    remarks: list[Fact]

    def all(self) -> list[Node]:
        return [*self.parameters.values(), *self.credentials.values(), *self.single.values()]


@lru_cache(maxsize=16)
def _ours(environment: Environment) -> list[str]:
    return [name for name in environment.variables if name[:5].upper() == "SAYN_"]


def decode(environment: Environment, project: Node) -> Variables:
    found = Variables({}, {}, {}, [], [])
    required = {item.text: item for item in project.at("required_credentials").items}
    parameters = project.at("parameters").table
    for name in _ours(environment):
        named = _NAMED.fullmatch(name)
        key = named[2].lower() if named else _SINGLE.get(name, "")
        affected = (required if named and named[1] == "CREDENTIAL" else parameters).get(key, project)
        node = environment.get(name, affected.origin.of_name) or project
        if named and named[1] == "CREDENTIAL":
            found.credentials[key] = _credential(node, key, found.faults)
        elif named:
            found.parameters[key] = _as_yaml(node, found.faults)
        elif key:
            found.single.update(_single(key, node, found.faults))
        else:
            found.remarks.append(_near_miss(name, node.origin, required, parameters))
    return found


def _as_yaml(node: Node, faults: list[Fact]) -> Node:
    if node.unseen:
        return node
    document = parse_text(Source("", node.text), Format.YAML)
    for fault in document.faults:
        faults.append(
            Duplicate(fault.name, node.origin) if isinstance(fault, Duplicate) else fault._replace(origin=node.origin)
        )
    return Node.of(document.root.plain() if document.root else None, node.origin)


def _credential(variable: Node, name: str, faults: list[Fact]) -> Node:
    count = len(faults)
    node = _as_yaml(variable, faults)
    if node.unseen or len(faults) > count:
        return node
    if node.value is None:
        faults.append(Setting(("credentials", name), variable._replace(value=""), vital=True))
    elif not isinstance(node.value, dict):
        fix = 'give the whole credential, as in `{"type": "sqlite", "database": "data.db"}`'
        faults += [Mismatch(node.origin, "a YAML or JSON map", fix), Setting(("credentials", name), variable)]
    return node._replace(value={key.lower(): child for key, child in node.table.items()})


def _single(key: str, node: Node, faults: list[Fact]) -> Iterator[tuple[str, Node]]:
    if key == "default_run" and node.value == "":
        return
    if key == "from_prod" and not node.unseen:
        node = Node.of([part.strip() for part in node.text.split(",")], node.origin)
    node = lowered(node) if key == "default_run" else node
    faults += check_profile_key(key, node)
    yield key, node


def _near_miss(name: str, origin: Origin, required: Collection[str], parameters: Collection[str]) -> UnknownKey:
    known = [*_SINGLE, *(f"SAYN_CREDENTIAL_{n}" for n in required), *(f"SAYN_PARAMETER_{n}" for n in parameters)]
    if "PROFILE" in name.upper() and not closest(name, known, cutoff=0.9):
        return UnknownKey(
            name, origin.of_name, (), fix="no variable selects a profile: set `default_profile`, or pass -p"
        )
    return UnknownKey(name, origin.of_name, known)
