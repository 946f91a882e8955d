"""Whether each credential is supplied, and its fields, which SAYN itself leaves to the moment of connecting."""

from collections.abc import Collection, Iterator

from prodgate import schema_validation
from prodgate.model import (
    Connection,
    Fact,
    Mismatch,
    Need,
    Node,
    Origin,
    Release,
    Role,
    Setting,
    State,
    quoted,
)
from prodgate.secrets import names_a_secret
from prodgate.tools.sayn.variables import CREDENTIAL
from prodgate.tools.shared import options_of
from prodgate.workspace import Environment

# What stands in for a required field: other fields (also under `connect_args`), or the driver's own variables.
_REPLACEMENTS: dict[str, dict[str, tuple[str, ...]]] = {
    "postgresql": {
        "host": ("hostaddr", "service", "dsn", "PGHOST", "PGSERVICE"),
        "user": ("service", "dsn", "PGUSER", "PGSERVICE"),
        "password": (
            "passfile",
            "sslkey",
            "service",
            "dsn",
            "PGPASSWORD",
            "PGPASSFILE",
            "PGSERVICE",
        ),
        "dbname": ("database", "service", "dsn", "PGDATABASE", "PGSERVICE"),
    },
    "mysql": {
        "host": ("unix_socket", "read_default_file"),
        "user": ("read_default_file",),
        "password": ("read_default_file",),
    },
    "snowflake": {"password": ("private_key_file", "private_key", "authenticator", "token")},
    "redshift": {"host": ("cluster_id",), "password": ("cluster_id", "iam")},
}
_REFUSES_KEY_FILE = Release("snowflake-sqlalchemy 1.11", pinned=False)


def supply(
    name: str, origin: Origin, credential: Node | None, environment: Environment | None
) -> Need:
    """The need for a required credential. `environment` is None where SAYN does not apply variables."""
    what, variable = f"credential `{name}`", CREDENTIAL + name
    if credential:
        used = tuple(filter(None, [credential.origin.variable]))
        return Need(what, origin, used, State.DECLARED if credential.unseen else State.SET)
    in_profile = (
        f"add `{name}: <a name under credentials>` to the profile's `credentials` in settings.yaml"
    )
    if environment is None:
        return Need(what, origin, (), State.MISSING, in_profile, Role.BINDING)
    state = (
        State.DECLARED
        if environment.covers(variable) or environment.covers(variable.upper())
        else State.MISSING
    )
    return Need(
        what, origin, (variable,), state, f"set `{variable}`, or {in_profile}", Role.BINDING
    )


def field_facts(name: str, credential: Node, environment: Environment) -> Iterator[Fact]:
    kind, rules = credential.at("type").text, _rules_of(credential)
    required = {
        key
        for key in credential.table.keys() - {"type"}
        if key in rules["required"] or names_a_secret((key,))
    }
    credential = _with_blanks(credential, required)
    for path, node in _as_typed(credential, rules["properties"]).leaves(("credentials", name)):
        yield Setting(path, node, required=len(path) == 3 and path[-1] in required)
        if _is_bare_tag(node):
            yield Mismatch(
                node.origin,
                "in quotes",
                "quote it: YAML takes a leading `!` for a tag, and the value is lost",
            )
    yield from _shape_facts(name, credential, environment)
    if kind == "snowflake" and (key_file := credential.get("private_key_file")):
        fix = "move it under `connect_args`"
        yield Mismatch(
            key_file.origin.of_name, "under `connect_args`", fix, release=_REFUSES_KEY_FILE
        )


def _is_bare_tag(node: Node) -> bool:
    source = node.origin.source
    is_unquoted = (
        source is not None
        and not node.origin.variable
        and source.text.startswith("!", node.origin.start)
    )
    return is_unquoted and node.text.startswith("!") and " " not in node.text


def _shape_facts(name: str, credential: Node, environment: Environment) -> Iterator[Fact]:
    missing = []
    for fault in schema_validation.check(credential, _rules_of(credential)):
        if (
            not (isinstance(fault, Mismatch) and fault.absent)
            or (key := str(fault.origin.key[-1])) == "type"
        ):
            yield fault
        elif not _is_replaced(key, credential, environment):
            missing.append(key)
    if missing:
        what, fix = f"{quoted(missing)} of credential `{name}`", f"add {quoted(missing)} to it"
        yield Need(what, credential.origin, (), State.MISSING, fix)


def connection(
    name: str, credential: Node, writes: bool, namespace: tuple[object, ...] | None
) -> Iterator[Connection]:
    if "connect_args" in _rules_of(credential)["properties"]:
        yield Connection(
            f"credential `{name}`", credential.at("type"), options_of(credential), writes, namespace
        )


def _rules_of(credential: Node) -> schema_validation.Schema:
    by_type: dict[str, schema_validation.Schema] = schema_validation.schema("sayn-credential")[
        "$defs"
    ]
    return by_type.get(credential.at("type").text, by_type["any"])


def _with_blanks(credential: Node, required: Collection[str]) -> Node:
    """A field that cannot be done without, left blank, is empty, rather than of the wrong type."""
    blanks = {
        key: node
        for key, node in credential.table.items()
        if node.value is None and key in required
    }
    return credential._replace(
        value={**credential.table, **{k: node._replace(value="") for k, node in blanks.items()}}
    )


def _as_typed(credential: Node, fields: Collection[str]) -> Node:
    """An unquoted `[name]` or `{{ name }}` is a collection to YAML, but was meant as text."""
    table = dict(credential.table)
    for key in table.keys() & set(fields) - {"connect_args", "type"}:
        table[key] = table[key]._replace(value=table[key].as_typed or table[key].value)
    return credential._replace(value=table)


def _is_replaced(key: str, credential: Node, environment: Environment) -> bool:
    options = options_of(credential)
    others = (key, *_REPLACEMENTS.get(credential.at("type").text, {}).get(key, ()))
    return any(other in (environment.variables if other.isupper() else options) for other in others)
