"""Decodes the `SAYN_*` variables into the shape of a profile."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.documents import Format, parse
from prodgate.model import Duplicate, Fact, Fault, Node, Origin, RenameKey, Setting, closest
from prodgate.tools.sayn.facts import CREDENTIAL_PREFIX, PARAMETER_PREFIX, SaynFault
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.loading import NAMING_KEYS, lower_case
from prodgate.workspace import Environment

_PROFILE_KEYS = {f"SAYN_{key.upper()}": key for key in [*NAMING_KEYS, "from_prod", "default_run"]}


class DecodedVariables(NamedTuple):
    """The values that variables give, by the name of the credential, parameter or key."""

    credentials: Mapping[str, Node]
    parameters: Mapping[str, Node]
    profile_keys: Mapping[str, Node]
    faults: Sequence[Fact] = ()  # SAYN stops at these even under `-p`
    unknown: Sequence[Fault] = ()

    def values(self) -> list[Node]:
        return [*self.credentials.values(), *self.parameters.values(), *self.profile_keys.values()]


def sayn_variable_names(environment: Environment) -> list[str]:
    """The variables that start with `SAYN_`, in any case."""

    def find() -> list[str]:
        return [name for name in environment.variables if name.upper().startswith("SAYN_")]

    return environment.cached("sayn variables", find)


def decode_variables(
    names: Collection[str], environment: Environment, layout: SaynLayout
) -> DecodedVariables:
    credentials = {}
    parameters = {}
    profile_keys = {}
    faults: list[Fact] = []
    unknown = []
    for name in names:
        credential = name_after(CREDENTIAL_PREFIX, name)
        parameter = name_after(PARAMETER_PREFIX, name)
        entry = layout.required.get(credential) or layout.parameters.get(parameter)
        variable = _read(name, environment, entry or Node(None, layout.marker))
        if (credential or parameter) and not entry and _is_for_another_project(variable, layout):
            continue
        new_faults: Sequence[Fact] = ()
        if credential:
            credentials[credential], new_faults = _decode_credential(credential, variable)
        elif parameter:
            parameters[parameter], new_faults = _decode_yaml(variable)
        elif name not in _PROFILE_KEYS:
            unknown.append(_unknown(name, variable.origin.of_name, layout))
        elif name != "SAYN_DEFAULT_RUN" or variable.value != "":
            key = _PROFILE_KEYS[name]
            profile_keys[key], new_faults = _decode_profile_key(key, variable)
        faults += new_faults
    return DecodedVariables(credentials, parameters, profile_keys, faults, unknown)


def name_after(prefix: str, variable: str) -> str:
    """The credential or parameter that a variable sets. It is empty without the prefix."""
    if not variable.startswith(prefix):
        return ""
    return variable.removeprefix(prefix).lower()


def _read(name: str, environment: Environment, entry: Node) -> Node:
    """A variable. One from the shell has no line, so it takes that of the entry which it sets."""
    return environment.get(name, entry.origin.of_name) or entry


def _is_for_another_project(variable: Node, layout: SaynLayout) -> bool:
    """Of the declarations that serve several projects, each takes only the names that it knows."""
    return variable.unseen and layout.may_serve_another_project(variable.origin)


def _unknown(name: str, origin: Origin, layout: SaynLayout) -> Fault:
    known = list(_PROFILE_KEYS)
    known += [CREDENTIAL_PREFIX + name for name in layout.required]
    known += [PARAMETER_PREFIX + name for name in layout.parameters]
    if "PROFILE" in name.upper() and not closest(name, known, cutoff=0.9):
        return Fault(SaynFault.PROFILE_VARIABLE, origin, [name])
    return misspelt_key(SaynFault.UNKNOWN_VARIABLE, origin, [name], closest(name, known))


def misspelt_key(kind: SaynFault, origin: Origin, names: list[str], meant: str | None) -> Fault:
    """The fault of a key or a variable, with its repair if a known name is `meant`."""
    if meant is None:
        return Fault(kind, origin, names)
    return Fault(kind, origin, names, meant=meant, changes=[RenameKey(origin, meant)])


def _decode_yaml(variable: Node) -> tuple[Node, Sequence[Fact]]:
    if variable.unseen:
        return variable, ()
    document = parse("", variable.text.encode(errors="replace"), Format.YAML, strict=True)
    faults: list[Fact] = []
    for fault in document.faults:
        if isinstance(fault, Duplicate):
            faults.append(Duplicate(fault.name, variable.origin))
        else:
            faults.append(fault._replace(origin=variable.origin))
    if document.root is None:
        return Node(None, variable.origin), faults
    return Node.from_data(document.root.to_python(), variable.origin), faults


def _decode_credential(name: str, variable: Node) -> tuple[Node, Sequence[Fact]]:
    node, faults = _decode_yaml(variable)
    if node.unseen or faults:
        return node, faults
    path = ("credentials", name)
    if node.value in (None, ""):
        faults = [Setting(path, Node("", variable.origin), required=True)]
    elif not isinstance(node.value, dict):
        # As a setting, the text may turn out to be a placeholder or a reference to a variable.
        faults = [Fault(SaynFault.CREDENTIAL_IS_NO_MAP, node.origin), Setting(path, variable)]
    fields = {key.lower(): child for key, child in node.table.items()}
    return Node(fields, node.origin), faults


def _decode_profile_key(key: str, variable: Node) -> tuple[Node, Sequence[Fact]]:
    if key == "default_run":
        variable = lower_case(variable)
    elif key == "from_prod" and not variable.unseen:
        patterns = [part.strip() for part in variable.text.split(",")]
        variable = Node.from_data(patterns, variable.origin)
    profiles = schema_validation.schema("sayn-settings")["properties"]["profiles"]
    schema = profiles["additionalProperties"]["properties"][key]
    return variable, schema_validation.check(variable, schema)
