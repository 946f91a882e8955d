"""Credentials in dlt's two passes: the whole as a string or table, then each field that is still open."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from prodgate import schema_validation
from prodgate.model import Mismatch, Node, Origin, State, Unseen, quoted
from prodgate.schema_validation import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.fields import Requires
from prodgate.tools.dlt.providers.coercion import coerced
from prodgate.tools.dlt.providers.lookup import Keys, Search
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver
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
    from_string = _parsed(resolver, whole, asked) if whole else {}
    if whole and from_string is None:
        # A string that cannot be seen into may set any field, so none of them is judged.
        unknown = dict.fromkeys(asked.rules["properties"], Node(Unseen.COMPUTED))
        resolver.table(asked.rules, asked.search.inside(asked.path[-1]), unknown)
        _want(resolver, asked, (), [whole])
        return whole
    table = _second_pass(resolver, asked, from_string or {})
    _demand(resolver, asked, table)
    return Node(
        schema_validation.defaults(asked.rules, asked.path) | table,
        whole.origin if whole else asked.search.affects,
    )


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


def _second_pass(
    resolver: Resolver, asked: Credentials, from_string: dict[str, Node]
) -> dict[str, Node]:
    """A string settles each field that it moves off its default; beside a dict in code, it only supplies defaults."""
    defaults = schema_validation.defaults(asked.rules, asked.path)
    moved = {
        key: node
        for key, node in from_string.items()
        if node.value != defaults.get(key, Node(None)).value
    }
    settled = asked.given.table if asked.given and asked.given.table else moved
    return from_string | resolver.table(asked.rules, asked.search.inside(asked.path[-1]), settled)


def _demand(resolver: Resolver, asked: Credentials, table: Mapping[str, Node]) -> None:
    required = _vital(asked.requires, table)
    resolver.use_table(asked.path, table, asked.rules, required)
    found = {key: table[key] for key in required if key in table}
    for key, node in found.items():
        if node.value is None:
            resolver.passed_none(f"`{key}` of {asked.owner}", node.origin)
    if all(
        resolver.lookup.environment.state(name) is State.MISSING
        for name in asked.requires.variables
    ):
        _want(resolver, asked, [key for key in required if key not in found], list(found.values()))


def _parsed(resolver: Resolver, whole: Node, asked: Credentials) -> dict[str, Node] | None:
    """The fields of a credentials string; None if they cannot be seen. dlt ignores a string that has no form."""
    form = asked.requires.string
    is_secret = form not in ("", "path")
    resolver.use(asked.path, whole, secret=is_secret, required=is_secret)
    if not form and whole is not asked.given:
        return {}
    if whole.unseen or (whole.value == "" and whole is not asked.given):
        return None
    if form == "json" and not isinstance(coerced(whole, "object").value, dict):
        fix = "give the key file's content, not its path; or leave it out to use the machine's identity"
        resolver.facts.append(Mismatch(whole.origin, "a service account's JSON", fix))
    if form not in _SPLITTERS:
        return None
    if (address := _SPLITTERS[form](whole.text)) is None:
        resolver.facts.append(
            Mismatch(whole.origin, _URL, "write the URL, or give each field its own key")
        )
        return None
    known = asked.rules["properties"]
    return {
        k: coerced(_same_place(v, whole.origin), known[k].get("type"))
        for k, v in address.items()
        if k in known
    }


def _split_url(text: str) -> dict[str, Any] | None:
    address = split_address(text)
    return address and address | {
        k: value for k, value in address.get("query", {}).items() if k in fields.FROM_QUERY
    }


def _split_motherduck(text: str) -> dict[str, Any]:
    address = split_address(re.sub(r"^md:(?!/)", "md:///", text)) or {"database": text}
    query = address.get("query", {})
    token = query.get("motherduck_token") or query.get("token")
    return address | {"password": token} if token else address


_SPLITTERS = {"url": _split_url, "motherduck": _split_motherduck}


def _same_place(value: object, origin: Origin) -> Node:
    """A string's fields share its origin, so that it gets one finding however many of them are wrong."""
    if isinstance(value, dict):
        return Node({key: Node(item, origin) for key, item in value.items()}, origin)
    return Node(value, origin)


def _vital(requires: Requires, table: Mapping[str, Node]) -> list[str]:
    """The fields that are always needed, and those of the way of logging in that is complete, else of the first."""
    authenticator = table.get("authenticator", Node(None)).value
    is_set = {key for key, node in table.items() if node.value not in ("", None)}
    if authenticator == "snowflake":
        is_set.remove("authenticator")
    way = next(
        filter(is_set.issuperset, requires.one_of), requires.one_of[0] if requires.one_of else ()
    )
    supplied = requires.with_oauth if authenticator == "oauth" else ()
    return [key for key in (*requires.credentials, *way) if key not in supplied]


def _want(
    resolver: Resolver, asked: Credentials, absent: Sequence[str], found: Sequence[Node]
) -> None:
    requires, key, search = asked.requires, asked.path[-1], asked.search
    if (requires.credentials or requires.one_of) and (asked.needed or found):
        own = search.best
        table = resolver.lookup.table((*own, key))
        string = next((node for node in found if node.origin.key[-1:] == (key,)), None)
        origin = (
            table or string or resolver.lookup.table(own) or Node(None, search.affects)
        ).origin
        whole = (search, key) if requires.string and not found else None
        part = f"{quoted(absent, 'or')} in " if absent and (found or table) else ""
        what = f"{part}the login of {asked.owner}"
        want = RequiredValue(
            what,
            origin,
            search.inside(key),
            absent,
            found,
            True,
            whole,
            requires.variables,
            asked.doubt,
        )
        resolver.wants.append(want._replace(through=asked.through))
