"""Fills in the arguments of a source, a resource or a custom destination."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Connection, Fault, Node, Origin, Unseen, toml_key
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import FunctionKind, Parameter
from prodgate.tools.dlt.facts import (
    DltFault,
    KeyOfLaterRelease,
    Keys,
    NeededValue,
    Owner,
    Purpose,
    SourceInUse,
    Uncertainty,
    WrittenKey,
    variable_name,
)
from prodgate.tools.dlt.providers.lookup import Providers
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.credentials import CredentialsRequest, resolve_credentials
from prodgate.tools.dlt.resolve.records import (
    Contest,
    ReceivedValues,
    Records,
    RequiredKeys,
    Sharing,
    SoughtKeys,
)
from prodgate.tools.dlt.versions import DltRelease, Feature
from prodgate.tools.shared import options_of


class ConfiguredCall(NamedTuple):
    """A call whose absent arguments dlt looks up."""

    owner: Owner
    path: Keys  # where its arguments are shown
    search: Search
    parameters: Sequence[Parameter]
    given: Mapping[str, Node]
    needed: bool  # false if code passes arguments that cannot be seen
    doubt: Uncertainty | None = None


def resolve_call(context: ResolveContext, call: ConfiguredCall) -> Records:
    arguments, records = _resolve_arguments(context, call)
    origin = call.search.affects
    required = {parameter.name for parameter in call.parameters if parameter.required}
    records.append(SourceInUse(call.owner.kind, call.owner.name, origin, arguments, required))
    if arguments:
        records.append(ReceivedValues(call.path, arguments, origin, Sharing.KEEP_FIRST))
    return records + _unfilled_arguments(context.release, call)


def _unfilled_arguments(release: DltRelease, call: ConfiguredCall) -> Records:
    records: Records = []
    if release.has(Feature.QUOTED_ANNOTATIONS) or not call.needed or call.doubt:
        return records
    releases = release.lacking(Feature.QUOTED_ANNOTATIONS)
    for parameter in call.parameters:
        if parameter.marked and not parameter.injected and parameter.name not in call.given:
            names = [parameter.name, call.owner.label]
            records.append(Fault(DltFault.UNFILLED_ARGUMENT, parameter.origin, names, releases))
    return records


def _resolve_arguments(
    context: ResolveContext, call: ConfiguredCall
) -> tuple[dict[str, Node], Records]:
    injected = [parameter for parameter in call.parameters if parameter.injected]
    records: Records = [SoughtKeys(call.search, [parameter.name for parameter in injected])]
    arguments = {}
    for parameter in injected:
        node, more = _resolve_argument(context, call, parameter)
        records += more
        node = node or parameter.default
        if node:
            arguments[parameter.name] = node
    for parameter in call.parameters:
        if parameter.injected:
            continue
        given = call.given.get(parameter.name)
        if parameter.default:
            arguments[parameter.name] = given or parameter.default
        if not given and not parameter.marked:
            records += _values_for_later_release(context, call, parameter)
    return arguments, records


def _values_for_later_release(
    context: ResolveContext, call: ConfiguredCall, parameter: Parameter
) -> Records:
    """Early releases do not look up the plain defaults of a resource."""
    records: Records = []
    if call.owner.kind != FunctionKind.RESOURCE or context.release.has(Feature.RESOURCE_DEFAULTS):
        return records
    releases = context.release.lacking(Feature.RESOURCE_DEFAULTS)
    for hit in context.providers.hits(parameter.name, call.search):
        origin = hit.node.origin
        # A key outside this source's own table may be for something else.
        if variable_name(call.path) in variable_name(hit.address.path):
            key = WrittenKey(hit.address.path, origin.of_name, origin.variable)
            records += [KeyOfLaterRelease(key, releases), Contest([hit], hit.node)]
    return records


def _resolve_argument(
    context: ResolveContext, call: ConfiguredCall, parameter: Parameter
) -> tuple[Node | None, Records]:
    given = call.given.get(parameter.name)
    call = call._replace(
        search=call.search._replace(affects=parameter.origin),
        needed=call.needed and parameter.required,
    )
    if given and given.value is None:
        if call.needed and not call.doubt:
            return None, [values.none_argument(parameter.name, call.owner, given.origin)]
        return None, []
    if parameter.kind == "url":
        return _resolve_connection_string(context, call, parameter)
    if parameter.members is not None and not given:
        return _resolve_members(context, call, parameter)
    return _resolve_plain_value(context.providers, call, parameter)


def _resolve_connection_string(
    context: ResolveContext, call: ConfiguredCall, parameter: Parameter
) -> tuple[Node, Records]:
    release = context.release
    schema, required = release.connection_string(), release.required_login_fields()
    if parameter.login_of:
        schema = release.destinations()[parameter.login_of]["properties"]["credentials"]
        required = release.required_fields(parameter.login_of)
    request = CredentialsRequest(
        call.owner,
        (*call.path, parameter.name),
        schema,
        required,
        call.search,
        call.given.get(parameter.name),
        call.needed,
        call.doubt,
    )
    node, records = resolve_credentials(context, request)
    kind = node.at("drivername")
    records.append(Connection(call.owner.label, kind, options_of(node), writes=False))
    return node, records


def _resolve_members(
    context: ResolveContext, call: ConfiguredCall, parameter: Parameter
) -> tuple[Node, Records]:
    """An argument whose class has known fields is looked up field by field."""
    records: Records = []
    hits = context.providers.hits(parameter.name, call.search)
    if parameter.secret and hits:
        records += values.refuse_in_config(hits[0])
    inner_call = call._replace(
        path=(*call.path, parameter.name),
        search=call.search.inside(parameter.name),
        parameters=parameter.members or (),
        given={},
    )
    members, more = _resolve_arguments(context, inner_call)
    return Node(members, parameter.origin), records + more


def _resolve_plain_value(
    providers: Providers, call: ConfiguredCall, parameter: Parameter
) -> tuple[Node | None, Records]:
    name, secret = parameter.name, parameter.secret
    json_type = parameter.kind
    if json_type == "class":
        json_type = ""
    schema = fields.of_type(json_type, secret, parameter.choices)
    node, records = values.find_value(providers, name, schema, call.search, call.given.get(name))

    is_section = name in fields.SECTIONS and node is not None and node.origin.key == (name,)
    if is_section and json_type == "string" and name not in call.given:
        hit = providers.hits(name, call.search)[0]
        if hit.is_table:
            names = [name, *call.owner, ".".join(map(toml_key, call.search.best))]
            records.append(Fault(DltFault.SECTION_AS_ARGUMENT, hit.node.origin, names))

    has_fields = any(map(providers.has_variable_below, call.search.paths(name)))
    if node is None and parameter.kind == "class" and has_fields:
        node = Node(Unseen.COMPUTED, parameter.origin)
    found = []
    absent = [name]
    if node:
        found, absent = [node], []
        required = secret and parameter.required
        records += values.settings_of((*call.path, name), node, secret=secret, required=required)
    if call.needed:
        value = NeededValue(Purpose.FIELD, call.owner, call.search.best, absent, secret)
        origin = _origin_of_absent(providers, call.search)
        records.append(RequiredKeys(value, origin, call.search, found, doubt=call.doubt))
    return node, records


def _origin_of_absent(providers: Providers, search: Search) -> Origin:
    """The strongest table of this very source, else the parameter."""
    for section in search.sections:
        table = providers.table(section)
        if table and len(section) > 1:
            return table.origin
    return search.affects
