"""Credentials in dlt's two passes: the whole as a string or table, then each field that is still open."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Mismatch, Node, Origin, State, Unseen
from prodgate.shapes import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.coercion import coerced
from prodgate.tools.dlt.fields import Requires
from prodgate.tools.dlt.lookup import Keys, Search
from prodgate.tools.dlt.resolver import Resolver, Want
from prodgate.tools.shared import split_address

_URL = "a URL such as `postgresql://USER:PASSWORD@HOST/DATABASE`"


class Credentials(NamedTuple):
    """Something that takes credentials. `path` is where they are shown, and ends in their key.

    `doubt` and `through` are as for a `Want`.
    """

    owner: str
    path: Keys
    rules: Schema
    requires: Requires
    search: Search
    given: Node | None
    needed: bool
    doubt: str = ""
    through: str | None = None


def resolve_credentials(resolver: Resolver, asked: Credentials) -> Node:
    given = asked.given
    whole = given if given and not isinstance(given.value, dict) else _first_pass(resolver, asked)
    inner = asked.search.inside(asked.path[-1])
    if whole and (parsed := _parsed(resolver, whole, asked)) is None:
        resolver.table(asked.rules, inner, dict.fromkeys(asked.rules["properties"], Node(Unseen.COMPUTED)))
        _want(resolver, asked, (), [whole])
        return whole
    from_string = parsed if whole and parsed else {}
    defaults = fields.defaults(asked.rules, asked.path)
    if given and given.table:
        # Beside a dict in code, a string from a provider only supplies defaults.
        explicit = dict(given.table)
    else:
        explicit = {k: node for k, node in from_string.items() if k not in defaults or defaults[k].value != node.value}
    table = from_string | resolver.table(asked.rules, inner, explicit)
    vital = _vital(asked.requires, table)
    resolver.use_table(asked.path, table, asked.rules, vital)
    for key in vital:
        if key in table and table[key].value is None:
            resolver.passed_none(f"`{key}` of {asked.owner}", table[key].origin)
    absent = [key for key in vital if key not in table]
    if not any(resolver.lookup.environment.state(name) is not State.MISSING for name in asked.requires.variables):
        _want(resolver, asked, absent, [table[key] for key in vital if key in table])
    return Node(defaults | table, whole.origin if whole else asked.search.affects)


def _first_pass(resolver: Resolver, asked: Credentials) -> Node | None:
    """The credentials as one value. A table only ends the search, but is refused in a config file all the same."""
    key = asked.path[-1]
    resolver.lookup.asked.append((asked.search, [key]))
    hits = resolver.lookup.hits(key, asked.search)
    if not hits:
        return None
    resolver.refuse_if_in_config(hits[0])
    strings = [hit for hit in hits if not isinstance(hit.node.value, dict)]
    if not strings or strings[0] is not hits[0]:
        resolver.lookup.take(strings, hits[0].node)
        return None
    return resolver.lookup.take(strings)


def _parsed(resolver: Resolver, whole: Node, asked: Credentials) -> dict[str, Node] | None:
    """The fields of a credentials string; None if they cannot be seen. dlt ignores a string that has no form."""
    form = asked.requires.string
    resolver.use(asked.path, whole, secret=form in ("url", "json"), vital=form in ("url", "json"))
    if not form and whole is not asked.given:
        return {}
    if whole.unseen or (whole.value == "" and whole is not asked.given):
        return None
    if form == "json" and not isinstance(coerced(whole, "object").value, dict):
        fix = "give the key file's content, not its path; or leave it out to use the machine's identity"
        resolver.facts.append(Mismatch(whole.origin, "a service account's JSON", fix))
    return _url_fields(resolver, whole, asked.rules["properties"]) if form == "url" else None


def _url_fields(resolver: Resolver, whole: Node, known: Schema) -> dict[str, Node] | None:
    text = whole.text
    if text.startswith("md:") and not text.startswith("md:/"):
        text = f"md:///{text[3:]}"
    if (address := split_address(text)) is None:
        resolver.facts.append(Mismatch(whole.origin, _URL, "write the URL, or give each field its own key"))
        return None
    query = address.get("query", {})
    address |= {key: query[key] for key in fields.FROM_QUERY if key in query}
    if text.startswith("md:") and (token := query.get("motherduck_token") or query.get("token")):
        address["password"] = token
    nodes = {key: _same_place(value, whole.origin) for key, value in address.items() if key in known}
    return {key: coerced(node, known[key].get("type")) for key, node in nodes.items()}


def _same_place(value: object, origin: Origin) -> Node:
    """A string's fields share its origin, so that it gets one finding however many of them are wrong."""
    if isinstance(value, dict):
        return Node({key: Node(item, origin) for key, item in value.items()}, origin)
    return Node(value, origin)


def _vital(requires: Requires, table: Mapping[str, Node]) -> list[str]:
    """The fields that are always needed, and those of the way of logging in that is complete, else of the first."""
    authenticator = table.get("authenticator", Node(None)).value
    is_set = {key for key, node in table.items() if node.value not in ("", None)} - (
        {"authenticator"} if authenticator == "snowflake" else set()
    )
    way = next(filter(is_set.issuperset, requires.one_of), requires.one_of[0] if requires.one_of else ())
    supplied = requires.with_oauth if authenticator == "oauth" else ()
    return [key for key in (*requires.credentials, *way) if key not in supplied]


def _want(resolver: Resolver, asked: Credentials, absent: Sequence[str], found: Sequence[Node]) -> None:
    requires, key, search = asked.requires, asked.path[-1], asked.search
    if (requires.credentials or requires.one_of) and (asked.needed or found):
        own = search.best
        table = resolver.lookup.table((*own, key))
        string = next((node for node in found if node.origin.key[-1:] == (key,)), None)
        origin = (table or string or resolver.lookup.table(own) or Node(None, search.affects)).origin
        whole = (search, key) if requires.string and not found else None
        what = f"the login of {asked.owner}"
        want = Want(what, origin, search.inside(key), absent, found, True, whole, requires.variables, asked.doubt)
        resolver.wants.append(want._replace(through=asked.through))
