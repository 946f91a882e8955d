"""Lays a profile over project.yaml, and the variables over both. Each value is replaced whole."""

from collections.abc import Collection, Iterator, Mapping

from prodgate import schema_validation
from prodgate.model import Fact, Fault, Node, Setting, SetValue, closest
from prodgate.tools.sayn.facts import CREDENTIAL_PREFIX, PARAMETER_PREFIX, SaynFault
from prodgate.tools.sayn.layout import SaynLayout
from prodgate.tools.sayn.loading import NAMING_KEYS
from prodgate.tools.sayn.selection import parse_default_run
from prodgate.tools.sayn.variables import DecodedVariables, misspelt_key

_VARIABLE_PREFIXES = {"parameters": PARAMETER_PREFIX, "required_credentials": CREDENTIAL_PREFIX}


def merge_faults(layout: SaynLayout, profile: Node, variables: DecodedVariables) -> Iterator[Fact]:
    """What keeps SAYN from putting the layers together."""
    parameters = profile.at("parameters")
    if variables.parameters and parameters.value is None:
        changes = [SetValue(parameters.origin, {})]
        yield Fault(SaynFault.NO_PARAMETERS, parameters.origin, changes=changes)
    if layout.project_path is None:
        return
    for given in (parameters.table, variables.parameters):
        yield from _undeclared(given, layout.parameters, "parameters")
    for given in (profile.at("credentials").table, variables.credentials):
        yield from _undeclared(given, layout.required, "required_credentials")


def _undeclared(
    given: Mapping[str, Node], declared: Collection[str], section: str
) -> Iterator[Fault]:
    for name, node in given.items():
        if name in declared:
            continue
        origin = node.origin.of_name
        noun, meant = "key", closest(name, declared)
        if origin.variable:
            noun, name = "variable", origin.variable
            meant = closest(name, [_VARIABLE_PREFIXES[section] + other for other in declared])
        yield misspelt_key(SaynFault.UNDECLARED_NAME, origin, [name, noun, section], meant)


def merge_layers(
    layout: SaynLayout, settings: Node, profile: Node, variables: DecodedVariables
) -> Node:
    project = layout.project.root
    defined = settings.at("credentials").table
    chosen = {name: defined[node.text] for name, node in profile.at("credentials").table.items()}
    credentials = _by_name(chosen, variables.credentials)
    parameters = _by_name(layout.parameters, profile.at("parameters").table, variables.parameters)
    parameters_origin = (profile.get("parameters") or project.at("parameters")).origin
    own_keys = _by_name(profile.table, variables.profile_keys)
    values = {
        "parameters": Node(parameters, parameters_origin),
        "credentials": Node(credentials, profile.at("credentials").origin),
        "default_run": parse_default_run(own_keys.get("default_run", Node(""))),
    }
    if project.at("default_db").value:
        values["default_db"] = project.at("default_db")
    elif layout.required:
        values["default_db"] = next(iter(layout.required.values()))
    if "from_prod" in own_keys and own_keys["from_prod"].value:
        values["from_prod"] = own_keys["from_prod"]
    for key in NAMING_KEYS:
        naming = _naming(project.get(key), own_keys.get(key))
        if naming and naming.value:
            values[key] = naming
    return Node(values, profile.origin)


def _by_name(*layers: Mapping[str, Node]) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    for layer in layers:
        for name, node in layer.items():
            merged[name] = node.overriding(merged.get(name))
    return merged


def _naming(in_project: Node | None, own: Node | None) -> Node | None:
    """A prefix, suffix or override. An empty one cannot clear project.yaml's."""
    if in_project:
        in_project = Node(in_project.text.strip(), in_project.origin)
    if own and own.value:
        return own.overriding(in_project)
    return in_project


def naming_facts(values: Node) -> Iterator[Fact]:
    """The naming keys that win. SAYN loads any text for them, and looks only at those."""
    schemas = schema_validation.schema("sayn-project")["$defs"]
    for key in NAMING_KEYS:
        node = values.get(key)
        if node:
            yield Setting((key,), node)
        if node and key in schemas:
            yield from schema_validation.check(node, schemas[key])
    for entry in values.at("from_prod").items:
        if "." not in entry.text and len(entry.text) > 2:
            yield Fault(SaynFault.FROM_PROD_WITHOUT_SCHEMA, entry.origin)


def namespace(values: Node, credential: str) -> tuple[object, ...] | None:
    """What could keep two profiles' tables apart in one database. None if that is not known."""
    parts = [values.at("parameters")]
    # The naming keys touch only the default database.
    if values.at("default_db").text in (credential, ""):
        parts += [values.at(key) for key in NAMING_KEYS]
    for part in parts:
        if any(leaf.unseen for _, leaf in part.leaves()):
            return None
    return tuple(part.to_python() for part in parts)
