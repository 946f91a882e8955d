"""Resolves credentials in dlt's two passes: as one string, and then field by field."""

from collections.abc import Mapping, Sequence

from prodgate import schema_validation
from prodgate.model import Fault, Node, Origin, State, Unseen
from prodgate.schema_validation import Schema
from prodgate.tools.dlt.facts import DltFault, Keys, NeededValue, Purpose
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.resolve.connection_strings import URL_FORMS, split_credentials
from prodgate.tools.dlt.resolve.context import Receiver, ResolveContext
from prodgate.tools.dlt.resolve.records import RequiredKeys, SoughtKeys
from prodgate.tools.dlt.versions import Feature
from prodgate.tools.dlt.versions.required_fields import NO_STRING, RequiredFields


class LoginResolver:
    """The credentials that a destination or a source takes under one key."""

    def __init__(
        self,
        context: ResolveContext,
        receiver: Receiver,
        key: str,
        schema: Schema,
        required: RequiredFields,
    ) -> None:
        self._context = context
        self._receiver = receiver
        self._key = key
        self._schema = schema
        self._required = required
        self._given = receiver.given.get(key)
        self._path = (*receiver.path, key)
        self._field_search = receiver.search.inside(key)

    def resolve(self) -> Node:
        """The credentials as a table of fields, or as the one string that cannot be split."""
        context, schema = self._context, self._schema
        from_string: dict[str, Node] = {}
        origin = self._receiver.search.affects
        if string := self._find_string():
            parsed = self._parse(string)
            if parsed is None:
                # Such a string may set any field, so no field is judged.
                unknown = dict.fromkeys(schema["properties"], Node(Unseen.COMPUTED))
                context.find_table(schema, self._field_search, unknown)
                self._require(absent=[], found=[string])
                return string
            from_string, origin = parsed, string.origin

        defaults = schema_validation.defaults(schema, self._path)
        settled = _settled_fields(self._given, from_string, defaults)
        table = from_string | context.find_table(schema, self._field_search, settled)
        self._require_fields(table)
        return Node(defaults | table, origin)

    def _find_string(self) -> Node | None:
        """The first pass. A table only ends the search, but is refused in a config file too."""
        context, given = self._context, self._given
        if given and not isinstance(given.value, dict):
            return given
        hits = context.providers.hits(self._key, self._receiver.search)
        strings = [hit for hit in hits if not hit.is_table]
        if given and not context.release.has(Feature.DICT_BESIDE_STRING):
            context.choose(strings, given)
            return None
        context.note(SoughtKeys(self._receiver.search, [self._key]))
        if hits:
            context.refuse_in_config(hits[0])
        if hits and hits[0].is_table:
            context.choose(strings, hits[0].node)
            return None
        return context.choose(strings)

    def _parse(self, string: Node) -> dict[str, Node] | None:
        """The fields of a string. None if they cannot be seen."""
        context, form = self._context, self._required.string
        is_secret = form not in ("", "path")
        is_from_code = string is self._given
        context.use(self._path, string, secret=is_secret, required=is_secret)
        if not form and not is_from_code:
            return {}  # dlt ignores a string for credentials that have no such form.
        if form == NO_STRING:
            names = [self._receiver.owner.label]
            context.note(Fault(DltFault.STRING_FOR_LOCAL_FOLDER, string.origin, names))
            return None
        if string.unseen or (string.value == "" and not is_from_code):
            return None
        if form == "json" and not isinstance(coerced(string, "object").value, dict):
            context.note(Fault(DltFault.CREDENTIALS_NOT_JSON, string.origin))
        if form not in URL_FORMS:
            return None
        table = split_credentials(string, form, self._schema, context.release)
        if table is None:
            context.note(Fault(DltFault.CREDENTIALS_NOT_URL, string.origin))
        return table

    def _require_fields(self, table: Mapping[str, Node]) -> None:
        context = self._context
        keys = _required_keys(self._required, table)
        context.use_table(self._path, table, self._schema, keys)
        found = {key: table[key] for key in keys if key in table}
        for key, node in found.items():
            if node.value is None:
                context.refuse_none(self._receiver, key, node.origin)
        states = map(context.providers.environment.state, self._required.variables)
        if all(state is State.MISSING for state in states):
            self._require([key for key in keys if key not in table], list(found.values()))

    def _require(self, absent: Sequence[str], found: Sequence[Node]) -> None:
        receiver, required, search = self._receiver, self._required, self._field_search
        if not (required.credentials or required.one_of) or not (receiver.needed or found):
            return
        whole_search = None
        if required.string and not found:
            whole_search = receiver.search
        value = NeededValue(
            Purpose.LOGIN,
            receiver.owner,
            search.best,
            absent,
            secret=True,
            is_partial=bool(found or self._context.providers.table(search.best)),
            has_string_form=whole_search is not None,
            other_variables=required.variables,
        )
        origin, through = self._origin(found), receiver.unset.get(self._key)
        self._context.note(
            RequiredKeys(value, origin, search, found, whole_search, receiver.doubt, through)
        )

    def _origin(self, found: Sequence[Node]) -> Origin:
        """The login's table, else its string, else its owner's table, else what asks for it."""
        providers, search = self._context.providers, self._receiver.search
        strings = [node for node in found if node.origin.key[-1:] == (self._key,)]
        tables = providers.table(self._field_search.best), providers.table(search.best)
        for node in (tables[0], *strings, tables[1]):
            if node:
                return node.origin
        return search.affects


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
