"""Lays a profile over project.yaml, and the variables over both. Each value is replaced whole."""

from collections.abc import Collection, Iterator, Mapping

from prodgate import schema_validation
from prodgate.model import Cause, Fact, Ignored, Mismatch, Node, Setting, UnknownKey
from prodgate.tools.sayn.layout import Layout
from prodgate.tools.sayn.loading import NAMING
from prodgate.tools.sayn.selection import parse_default_run
from prodgate.tools.sayn.variables import CREDENTIAL, PARAMETER, Variables


def refusals(layout: Layout, profile: Node, variables: Variables) -> Iterator[Fact]:
    """What keeps SAYN from putting the layers together."""
    if variables.parameters and profile.at("parameters").value is None:
        fix = f"add `parameters: {{}}` to the profile: without it, any `{PARAMETER}` variable crashes SAYN"
        yield Mismatch(profile.at("parameters").origin, "a map", fix, absent=True)
    if layout.has_project:
        parameters = [*profile.at("parameters").table.items(), *variables.parameters.items()]
        credentials = [*profile.at("credentials").table.items(), *variables.credentials.items()]
        yield from _undeclared(parameters, layout.parameters, "parameters", PARAMETER)
        yield from _undeclared(credentials, layout.required, "required_credentials", CREDENTIAL)


def _undeclared(
    given: list[tuple[str, Node]], declared: Collection[str], key: str, prefix: str
) -> Iterator[Fact]:
    fix = f"declare it under `{key}` in project.yaml"
    for name, (_, origin, _) in given:
        if name not in declared:
            known = [prefix + other for other in declared] if origin.variable else declared
            yield UnknownKey(
                origin.variable or name, origin.of_name, known, refused=True, otherwise=fix
            )


def merge(layout: Layout, profile: Node, variables: Variables) -> Node:
    project, defined = layout.project, layout.settings.at("credentials").table
    chosen = {name: defined[node.text] for name, node in profile.at("credentials").table.items()}
    parameters = _by_name(layout.parameters, profile.at("parameters").table, variables.parameters)
    own = _by_name(profile.table, variables.profile_keys)
    table = {
        "parameters": Node(
            parameters, (profile.get("parameters") or project.at("parameters")).origin
        ),
        "credentials": Node(
            _by_name(chosen, variables.credentials), profile.at("credentials").origin
        ),
        "default_run": parse_default_run(own.get("default_run", Node(""))),
    }
    default_db = project.at("default_db")
    optional = {
        "default_db": default_db
        if default_db.value
        else next(iter(layout.required.values()), None),
        "from_prod": own.get("from_prod"),
        **{key: _naming(project.get(key), own.get(key)) for key in NAMING},
    }
    return Node(
        table | {key: node for key, node in optional.items() if node and node.value}, profile.origin
    )


def _by_name(*layers: Mapping[str, Node]) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    for layer in layers:
        merged |= {name: node.overriding(merged.get(name)) for name, node in layer.items()}
    return merged


def _naming(in_project: Node | None, own: Node | None) -> Node | None:
    """An empty value cannot clear project.yaml's."""
    base = in_project._replace(value=in_project.text.strip()) if in_project else None
    return own.overriding(base) if own and own.value else base


def naming_facts(values: Node) -> Iterator[Fact]:
    """SAYN loads any text as a naming key or a `from_prod` entry; only the values that win come to be used."""
    yield from (Setting((key,), values.table[key]) for key in NAMING if key in values.table)
    for key, rules in schema_validation.schema("sayn-project")["$defs"].items():
        yield from schema_validation.check(values.table[key], rules) if key in values.table else ()
    for entry in values.at("from_prod").items:
        if "." not in entry.text and len(entry.text) > 2:
            reason = "SAYN splits a name without a dot into a schema and a table"
            yield Ignored(
                "this `from_prod` entry",
                entry.origin,
                reason,
                "write it as `schema.table`",
                Cause.PROBABLE,
            )


def namespace(values: Node, credential: str) -> tuple[object, ...] | None:
    """What could keep two profiles' tables apart in one database. The naming keys touch only `default_db`."""
    keys = ["parameters", *(NAMING if values.at("default_db").text in (credential, "") else ())]
    parts = [values.at(key) for key in keys]
    return (
        None
        if any(leaf.unseen for part in parts for _, leaf in part.leaves())
        else tuple(p.to_python() for p in parts)
    )
