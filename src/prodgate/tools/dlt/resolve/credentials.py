"""Resolves credentials in dlt's two passes: as one string, and then field by field."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import Fault, Node, Origin, State, Unseen
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.facts import (
    DltFault,
    Keys,
    NeededValue,
    Owner,
    Purpose,
    Uncertainty,
)
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.providers.lookup import Providers
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.connection_strings import URL_FORMS, split_credentials
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.records import Records, RequiredKeys, SoughtKeys
from prodgate.tools.dlt.versions import Feature, RequiredFields
from prodgate.tools.dlt.versions.required_fields import NO_STRING


class CredentialsRequest(NamedTuple):
    """A destination or an argument that takes credentials."""

    owner: Owner
    path: Keys  # where they are shown; it ends in their key
    schema: Schema
    required: RequiredFields
    search: Search
    given: Node | None
    needed: bool
    doubt: Uncertainty | None = None
    through: str | None = None

    @property
    def key(self) -> str:
        return self.path[-1]

    @property
    def field_search(self) -> Search:
        return self.search.inside(self.key)


def resolve_credentials(
    context: ResolveContext, request: CredentialsRequest
) -> tuple[Node, Records]:
    """The credentials as a table of fields, or as the one string that cannot be split."""
    providers = context.providers
    string, records = _find_string(context, request)
    from_string: dict[str, Node] = {}
    origin = request.search.affects
    if string:
        parsed, more = _parse_string(context, string, request)
        records += more
        if parsed is None:
            return string, records + _trust_string(providers, request, string)
        from_string, origin = parsed, string.origin

    defaults = schema_validation.defaults(request.schema, request.path)
    settled = _settled_fields(request.given, from_string, defaults)
    found, more = values.find_table(providers, request.schema, request.field_search, settled)
    table = from_string | found
    records += more
    records += _require_fields(providers, request, table)
    return Node(defaults | table, origin), records


def _find_string(
    context: ResolveContext, request: CredentialsRequest
) -> tuple[Node | None, Records]:
    """The first pass. A table only ends the search, but is refused in a config file too."""
    given = request.given
    if given and not isinstance(given.value, dict):
        return given, []
    if given and not context.release.has(Feature.DICT_BESIDE_STRING):
        hits = context.providers.hits(request.key, request.search)
        _, records = values.choose([hit for hit in hits if not hit.is_table], given)
        return None, records

    records = [SoughtKeys(request.search, [request.key])]
    hits = context.providers.hits(request.key, request.search)
    if not hits:
        return None, records
    records += values.refuse_in_config(hits[0])
    strings = [hit for hit in hits if not hit.is_table]
    if hits[0].is_table:
        _, more = values.choose(strings, hits[0].node)
        return None, records + more
    string, more = values.choose(strings)
    return string, records + more


def _parse_string(
    context: ResolveContext, string: Node, request: CredentialsRequest
) -> tuple[dict[str, Node] | None, Records]:
    """The fields of a string. None if they cannot be seen."""
    form = request.required.string
    is_secret = form not in ("", "path")
    is_from_code = string is request.given
    records = values.settings_of(request.path, string, secret=is_secret, required=is_secret)
    if not form and not is_from_code:
        # dlt ignores a string for credentials that have no such form.
        return {}, records
    if form == NO_STRING:
        fault = Fault(DltFault.STRING_FOR_LOCAL_FOLDER, string.origin, [request.owner.label])
        return None, [*records, fault]
    if string.unseen or (string.value == "" and not is_from_code):
        return None, records
    if form == "json" and not isinstance(coerced(string, "object").value, dict):
        records.append(Fault(DltFault.CREDENTIALS_NOT_JSON, string.origin))
    if form not in URL_FORMS:
        return None, records
    table = split_credentials(string, form, request.schema, context.release)
    if table is None:
        records.append(Fault(DltFault.CREDENTIALS_NOT_URL, string.origin))
    return table, records


def _trust_string(providers: Providers, request: CredentialsRequest, string: Node) -> Records:
    """A string that cannot be split may set any field, so no field is judged."""
    unknown = dict.fromkeys(request.schema["properties"], Node(Unseen.COMPUTED))
    _, records = values.find_table(providers, request.schema, request.field_search, unknown)
    return records + _require_login(providers, request, absent=[], found=[string])


def _settled_fields(
    given: Node | None, from_string: Mapping[str, Node], defaults: Mapping[str, Node]
) -> Mapping[str, Node]:
    """The fields that the second pass cannot change.

    A string settles each field that it moves off its default. Beside a dictionary in code, it
    only supplies defaults.
    """
    if given and given.table:
        return given.table
    settled = {}
    for key, node in from_string.items():
        if node.value != defaults.get(key, Node(None)).value:
            settled[key] = node
    return settled


def _require_fields(
    providers: Providers, request: CredentialsRequest, table: Mapping[str, Node]
) -> Records:
    required = _required_keys(request.required, table)
    records = values.settings_of_table(request.path, table, request.schema, required)
    found, absent = [], []
    for key in required:
        if key not in table:
            absent.append(key)
            continue
        found.append(table[key])
        if table[key].value is None and request.needed and not request.doubt:
            records.append(values.none_argument(key, request.owner, table[key].origin))
    for variable in request.required.variables:
        if providers.environment.state(variable) is not State.MISSING:
            return records
    return records + _require_login(providers, request, absent, found)


def _required_keys(required: RequiredFields, table: Mapping[str, Node]) -> list[str]:
    """The fields that are always needed, and those of one way to log in."""
    keys = [*required.credentials, *_way_to_log_in(required.one_of, table)]
    if table.get("authenticator", Node(None)).value == "oauth":
        return [key for key in keys if key not in required.with_oauth]
    return list(dict.fromkeys(keys))


def _way_to_log_in(ways: Sequence[Keys], table: Mapping[str, Node]) -> Keys:
    """The first way whose fields are all set, else the first way."""
    is_set = {key for key, node in table.items() if node.value not in ("", None)}
    if table.get("authenticator", Node(None)).value == "snowflake":
        # This is the default authenticator, which takes a password.
        is_set.remove("authenticator")
    for way in ways:
        if is_set.issuperset(way):
            return way
    return next(iter(ways), ())


def _require_login(
    providers: Providers, request: CredentialsRequest, absent: Sequence[str], found: Sequence[Node]
) -> Records:
    required = request.required
    if not (required.credentials or required.one_of) or not (request.needed or found):
        return []
    table = providers.table(request.field_search.best)
    whole_search = None
    if required.string and not found:
        whole_search = request.search
    value = NeededValue(
        Purpose.LOGIN,
        request.owner,
        request.field_search.best,
        absent,
        secret=True,
        is_partial=bool(found or table),
        has_string_form=whole_search is not None,
        other_variables=required.variables,
    )
    origin = _login_origin(providers, request, found)
    return [
        RequiredKeys(
            value, origin, request.field_search, found, whole_search, request.doubt, request.through
        )
    ]


def _login_origin(
    providers: Providers, request: CredentialsRequest, found: Sequence[Node]
) -> Origin:
    """The login's table, else its string, else its owner's table, else where it is asked for."""
    table = providers.table(request.field_search.best)
    if table:
        return table.origin
    for node in found:
        if node.origin.key[-1:] == (request.key,):
            return node.origin
    table = providers.table(request.search.best)
    if table:
        return table.origin
    return request.search.affects
