"""Injects the arguments of a source, resource or custom destination, as their signature asks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Connection, Node, Origin, Unseen
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.signatures import Parameter
from prodgate.tools.dlt.providers.lookup import Keys, Search, variable_name
from prodgate.tools.dlt.resolve.credentials import Credentials, resolve_credentials
from prodgate.tools.dlt.resolve.resolver import RequiredValue, Resolver
from prodgate.tools.shared import options_of


class Injection(NamedTuple):
    """A call that dlt completes. If it is `open`, code passes what we cannot see; with a `doubt`, it might."""

    owner: str
    path: Keys
    search: Search
    parameters: Sequence[Parameter]
    given: Mapping[str, Node] = {}
    open: bool = False
    doubt: str = ""


def inject(resolver: Resolver, injection: Injection) -> None:
    resolver.receive_more(injection.path, _arguments(resolver, injection), injection.search.affects)


def _arguments(resolver: Resolver, injection: Injection) -> dict[str, Node]:
    injected = [parameter for parameter in injection.parameters if parameter.injected]
    resolver.lookup.asked.append((injection.search, [parameter.name for parameter in injected]))
    values = ((p.name, _Argument(resolver, injection, p).value() or p.default) for p in injected)
    return {name: node for name, node in values if node}


class _Argument:
    def __init__(self, resolver: Resolver, injection: Injection, parameter: Parameter) -> None:
        self.resolver, self.injection, self.parameter = resolver, injection, parameter
        self.path = (*injection.path, parameter.name)
        self.search = injection.search._replace(affects=parameter.origin)
        self.given = injection.given.get(parameter.name)
        self.needed = parameter.required and not injection.open
        self.what = f"`{parameter.name}` of {injection.owner}"

    def value(self) -> Node | None:
        if self.given and self.given.value is None:
            if self.needed:
                self.resolver.passed_none(self.what, self.given.origin)
            return None
        if self.parameter.kind == "url":
            return self._connection()
        if self.parameter.members is not None and not self.given:
            return self._by_members(self.parameter.members)
        return self._single()

    def _connection(self) -> Node:
        owner, rules = self.injection.owner, fields.connection_string()
        asked = Credentials(
            owner, self.path, rules, fields.CONNECTION_STRING, self.search, self.given, self.needed
        )
        node = resolve_credentials(self.resolver, asked._replace(doubt=self.injection.doubt))
        self.resolver.facts.append(
            Connection(owner, node.at("drivername"), options_of(node), writes=False)
        )
        return node

    def _by_members(self, members: Sequence[Parameter]) -> Node:
        name = self.parameter.name
        if self.parameter.secret and (hits := self.resolver.lookup.hits(name, self.search)):
            self.resolver.refuse_if_in_config(hits[0])
        search, is_open = self.search.inside(name), not self.needed
        inner = self.injection._replace(
            path=self.path, search=search, parameters=members, given={}, open=is_open
        )
        return Node(_arguments(self.resolver, inner), self.parameter.origin)

    def _single(self) -> Node | None:
        name, secret, kind = self.parameter.name, self.parameter.secret, self.parameter.kind
        rules = fields.of_type("" if kind == "class" else kind, secret, self.parameter.choices)
        node = self.resolver.find(name, rules, self.search, self.given)
        if node is None and kind == "class" and self._has_field_variables():
            node = Node(Unseen.COMPUTED, self.parameter.origin)
        if node:
            self.resolver.use(self.path, node, secret, required=secret and self.parameter.required)
        if self.needed:
            want = RequiredValue.one(self.what, self._place(), self.search, name, node, secret)
            self.resolver.wants.append(want._replace(doubt=self.injection.doubt))
        return node

    def _has_field_variables(self) -> bool:
        prefixes = tuple(
            f"{variable_name(path)}__" for path in self.search.paths(self.parameter.name)
        )
        return any(name.startswith(prefixes) for name in self.resolver.lookup.environment.variables)

    def _place(self) -> Origin:
        """The strongest table of this very source, else the parameter."""
        tables = (
            self.resolver.lookup.table(section)
            for section in self.search.sections
            if len(section) > 1
        )
        return next((table.origin for table in tables if table), self.parameter.origin)
