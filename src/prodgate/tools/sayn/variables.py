"""Decodes the `SAYN_*` variables into the shape of a profile."""

from collections.abc import Iterator
from functools import lru_cache

from prodgate import schema_validation
from prodgate.documents import Format, parse
from prodgate.model import (
    Cause,
    Duplicate,
    Fact,
    Ignored,
    Mismatch,
    Node,
    Origin,
    Setting,
    UnknownKey,
    closest,
)
from prodgate.tools.sayn.layout import Layout
from prodgate.tools.sayn.loading import NAMING, lowered
from prodgate.workspace import Environment

PARAMETER, CREDENTIAL = "SAYN_PARAMETER_", "SAYN_CREDENTIAL_"
_PROFILE_KEYS = {f"SAYN_{key.upper()}": key for key in [*NAMING, "from_prod", "default_run"]}


class Variables:
    """SAYN stops at any of the `faults`, even under `-p`, where it does not apply the variables."""

    def __init__(self, environment: Environment, layout: Layout) -> None:
        self._environment, self._layout = environment, layout
        self.credentials: dict[str, Node] = {}
        self.parameters: dict[str, Node] = {}
        self.profile_keys: dict[str, Node] = {}
        self.faults: list[Fact] = []
        self.unknown: list[Fact] = []
        for name in _named_like_ours(environment):
            self._add(name)

    def _add(self, name: str) -> None:
        required, declared = self._layout.required, self._layout.parameters
        if key := _after(CREDENTIAL, name):
            if self._is_for_this_project(name, key in required):
                self.credentials[key] = self._credential(key, self._read(name, required.get(key)))
        elif key := _after(PARAMETER, name):
            if self._is_for_this_project(name, key in declared):
                self.parameters[key] = self._as_yaml(self._read(name, declared.get(key)))
        elif name in _PROFILE_KEYS:
            self._add_profile_key(_PROFILE_KEYS[name], self._read(name))
        else:
            known = [
                *_PROFILE_KEYS,
                *(CREDENTIAL + n for n in required),
                *(PARAMETER + n for n in declared),
            ]
            self.unknown.append(_unknown(name, self._read(name).origin.of_name, known))

    def _is_for_this_project(self, name: str, is_known: bool) -> bool:
        """Of declarations that serve several projects, each takes the names that it knows."""
        variable = self._environment.variables[name]
        return is_known or not (variable.unseen and self._layout.shares(variable.origin))

    def _read(self, name: str, sets: Node | None = None) -> Node:
        """A shell variable has no line, so it borrows that of the name which it sets."""
        affected = sets or self._layout.marker
        return self._environment.get(name, affected.origin.of_name) or affected

    def all(self) -> list[Node]:
        return [*self.credentials.values(), *self.parameters.values(), *self.profile_keys.values()]

    def dropped(self) -> Iterator[Ignored]:
        """What becomes of them in any profile but the default one."""
        reason = "SAYN applies variables only to the default profile, and only without -p"
        fix = "make this profile the `default_profile` and run without -p, or write the value into the profile"
        for node in self.all():
            yield Ignored(
                f"`{node.origin.variable}`", node.origin.of_name, reason, fix, Cause.OUTRANKED
            )

    def _as_yaml(self, variable: Node) -> Node:
        if variable.unseen:
            return variable
        document, origin = (
            parse("", variable.text.encode(errors="replace"), Format.YAML, strict=True),
            variable.origin,
        )
        for fault in document.faults:
            self.faults.append(
                Duplicate(fault.name, origin)
                if isinstance(fault, Duplicate)
                else fault._replace(origin=origin)
            )
        return Node.from_data(document.root.to_python() if document.root else None, origin)

    def _credential(self, name: str, variable: Node) -> Node:
        earlier_faults = len(self.faults)
        node = self._as_yaml(variable)
        if node.unseen or len(self.faults) > earlier_faults:
            return node
        if node.value is None or node.value == "":
            self.faults.append(
                Setting(("credentials", name), variable._replace(value=""), required=True)
            )
        elif not isinstance(node.value, dict):
            fix = 'give the whole credential, as in `{"type": "sqlite", "database": "data.db"}`'
            self.faults += [
                Mismatch(node.origin, "a YAML or JSON map", fix),
                Setting(("credentials", name), variable),
            ]
        return node._replace(value={key.lower(): child for key, child in node.table.items()})

    def _add_profile_key(self, key: str, variable: Node) -> None:
        if key == "default_run":
            if variable.value == "":
                return
            variable = lowered(variable)
        elif key == "from_prod" and not variable.unseen:
            variable = Node.from_data(
                [part.strip() for part in variable.text.split(",")], variable.origin
            )
        in_profile = schema_validation.schema("sayn-settings")["properties"]["profiles"][
            "additionalProperties"
        ]
        self.faults += schema_validation.check(variable, in_profile["properties"][key])
        self.profile_keys[key] = variable


# Many projects share one environment, which may be large.
@lru_cache(maxsize=16)
def _named_like_ours(environment: Environment) -> list[str]:
    return [name for name in environment.variables if name.upper().startswith("SAYN_")]


def _after(prefix: str, name: str) -> str:
    return name.removeprefix(prefix).lower() if name.startswith(prefix) else ""


def _unknown(name: str, origin: Origin, known: list[str]) -> UnknownKey:
    if "PROFILE" in name.upper() and not closest(name, known, cutoff=0.9):
        return UnknownKey(
            name, origin, (), fix="no variable selects a profile: set `default_profile`, or pass -p"
        )
    return UnknownKey(name, origin, known, otherwise="unset it")
