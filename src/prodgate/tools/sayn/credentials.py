"""The fields of a credential, which SAYN itself looks at only when it connects."""

from collections.abc import Collection, Iterator

from prodgate import schema_validation
from prodgate.model import Fact, Fault, Mismatch, MoveKey, Node, Release, Setting, quoted
from prodgate.secrets import names_a_secret
from prodgate.tools.sayn.facts import SaynFault
from prodgate.tools.shared import options_of
from prodgate.workspace import Environment

_REFUSES_KEY_FILE = Release("snowflake-sqlalchemy 1.11", pinned=False)
_SERVICE = ("service", "dsn", "PGSERVICE")
# What may stand in for a required field: another field, also under `connect_args`,
# or one of the driver's own variables, which are in upper case.
_SUBSTITUTES: dict[str, dict[str, tuple[str, ...]]] = {
    "postgresql": {
        "host": ("hostaddr", "PGHOST", *_SERVICE),
        "user": ("PGUSER", *_SERVICE),
        "password": ("passfile", "sslkey", "PGPASSWORD", "PGPASSFILE", *_SERVICE),
        "dbname": ("database", "PGDATABASE", *_SERVICE),
    },
    "mysql": {
        "host": ("unix_socket", "read_default_file"),
        "user": ("read_default_file",),
        "password": ("read_default_file",),
    },
    "snowflake": {"password": ("private_key_file", "private_key", "authenticator", "token")},
    "redshift": {"host": ("cluster_id",), "password": ("cluster_id", "iam")},
}


def credential_facts(name: str, credential: Node, environment: Environment) -> Iterator[Fact]:
    """The settings of a credential, and what its schema says of them."""
    schema = _schema_of(credential)
    required = set()
    for key in credential.table.keys() - {"type"}:
        if key in schema["required"] or names_a_secret((key,)):
            required.add(key)
    credential = _with_blanks_as_text(credential, required)
    yield from _miswritten_fields(credential)

    for path, node in _as_typed(credential, schema["properties"]).leaves():
        is_required = len(path) == 1 and path[0] in required
        yield Setting(("credentials", name, *path), node, required=is_required)

    missing = []
    for fault in schema_validation.check(credential, schema):
        if not (isinstance(fault, Mismatch) and fault.absent) or fault.origin.key[-1] == "type":
            yield fault
        elif not _has_substitute(str(fault.origin.key[-1]), credential, environment):
            missing.append(str(fault.origin.key[-1]))
    if missing:
        yield Fault(SaynFault.ABSENT_FIELDS, credential.origin, [name, quoted(missing)])


def _miswritten_fields(credential: Node) -> Iterator[Fault]:
    key_file = credential.get("private_key_file")
    if key_file and credential.at("type").text == "snowflake":
        origin = key_file.origin.of_name
        move = MoveKey(origin, (*origin.key[:-1], "connect_args", "private_key_file"))
        yield Fault(SaynFault.MISPLACED_KEY_FILE, origin, release=_REFUSES_KEY_FILE, changes=[move])
    for _, node in credential.leaves():
        is_one_word = " " not in node.text and not node.origin.variable
        if is_one_word and node.text.startswith("!") and node.origin.written.startswith("!"):
            yield Fault(SaynFault.FIELD_IS_A_TAG, node.origin)


def is_database(credential: Node) -> bool:
    return "connect_args" in _schema_of(credential)["properties"]


def _schema_of(credential: Node) -> schema_validation.Schema:
    by_type = schema_validation.schema("sayn-credential")["$defs"]
    schema: schema_validation.Schema = by_type.get(credential.at("type").text, by_type["any"])
    return schema


def _with_blanks_as_text(credential: Node, required: Collection[str]) -> Node:
    """A required field that is left blank is empty, rather than of the wrong type."""
    fields = dict(credential.table)
    for key in required:
        if fields[key].value is None:
            fields[key] = fields[key]._replace(value="")
    return credential._replace(value=fields)


def _as_typed(credential: Node, known_fields: Collection[str]) -> Node:
    """An unquoted `[name]` or `{{ name }}` is a collection to YAML, but was meant as text."""
    fields = dict(credential.table)
    for key, node in credential.table.items():
        if key in known_fields and key not in ("connect_args", "type") and node.as_typed:
            fields[key] = node._replace(value=node.as_typed)
    return credential._replace(value=fields)


def _has_substitute(key: str, credential: Node, environment: Environment) -> bool:
    options = options_of(credential)
    substitutes = _SUBSTITUTES.get(credential.at("type").text, {}).get(key, ())
    for name in (key, *substitutes):
        if name in options or (name.isupper() and name in environment.variables):
            return True
    return False
