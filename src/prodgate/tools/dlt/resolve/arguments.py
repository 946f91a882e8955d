"""Fills in the arguments of a source, a resource or a custom destination."""

from collections.abc import Sequence

from prodgate.model import Connection, Fault, Node, Origin, Unseen, dotted, toml_key
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import FunctionKind, Parameter
from prodgate.tools.dlt.facts import DltFault, NeededValue, Purpose, SourceInUse, variable_name
from prodgate.tools.dlt.providers.lookup import Providers
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve.context import Receiver, ResolveContext
from prodgate.tools.dlt.resolve.credentials import LoginResolver
from prodgate.tools.dlt.resolve.records import ReceivedValues, RequiredKeys, SoughtKeys
from prodgate.tools.dlt.versions import Feature
from prodgate.tools.dlt.versions.required_fields import SOURCE_LOGIN
from prodgate.tools.shared import options_of


def resolve_call(
    context: ResolveContext, call: Receiver, parameters: Sequence[Parameter], built_in: str = ""
) -> None:
    arguments = _resolve_arguments(context, call, parameters)
    origin = call.search.affects
    required = {parameter.name for parameter in parameters if parameter.required}
    context.note(SourceInUse(origin, arguments, required, built_in))
    if arguments:
        context.note(ReceivedValues(call.path, arguments, origin))
    if context.release.has(Feature.QUOTED_ANNOTATIONS) or not call.needed or call.doubt:
        return
    releases = context.release.lacking(Feature.QUOTED_ANNOTATIONS)
    for parameter in parameters:
        if parameter.marked and not parameter.injected and parameter.name not in call.given:
            names = [parameter.name, call.owner.label]
            context.note(Fault(DltFault.UNFILLED_ARGUMENT, parameter.origin, names, releases))


def _resolve_arguments(
    context: ResolveContext, call: Receiver, parameters: Sequence[Parameter]
) -> dict[str, Node]:
    injected = [parameter for parameter in parameters if parameter.injected]
    context.note(SoughtKeys(call.search, [parameter.name for parameter in injected]))
    arguments = {}
    for parameter in injected:
        if node := _resolve_argument(context, call, parameter) or parameter.default:
            arguments[parameter.name] = node
    for parameter in parameters:
        if parameter.injected:
            continue
        given = call.given.get(parameter.name)
        if parameter.default:
            arguments[parameter.name] = given or parameter.default
        if not given and not parameter.marked:
            _note_values_for_later_release(context, call, parameter.name)
    return arguments


def _note_values_for_later_release(context: ResolveContext, call: Receiver, key: str) -> None:
    """Early releases do not look up the plain defaults of a resource."""
    if call.owner.kind != FunctionKind.RESOURCE or context.release.has(Feature.RESOURCE_DEFAULTS):
        return
    releases = context.release.lacking(Feature.RESOURCE_DEFAULTS)
    for hit in context.providers.hits(key, call.search):
        origin = hit.node.origin
        # A key outside this source's own table may be for something else.
        if variable_name(call.path) in variable_name(hit.address.path):
            names = [origin.variable or dotted(hit.address.path), releases.versions]
            context.note(Fault(DltFault.KEY_OF_LATER_RELEASE, origin.of_name, names))
            context.choose([hit])


def _resolve_argument(context: ResolveContext, call: Receiver, parameter: Parameter) -> Node | None:
    name = parameter.name
    given = call.given.get(name)
    search = call.search._replace(affects=parameter.origin)
    call = call._replace(search=search, needed=call.needed and parameter.required)
    if given and given.value is None:
        context.refuse_none(call, name, given.origin)
        return None
    if parameter.kind == "url":
        return _resolve_connection_string(context, call, parameter)
    if parameter.members is None or given:
        return _resolve_plain_value(context, call, parameter)
    # An argument whose class has known fields is looked up field by field.
    hits = context.providers.hits(name, search)
    if parameter.secret and hits:
        context.refuse_in_config(hits[0])
    return Node(_resolve_arguments(context, call.inside(name), parameter.members), parameter.origin)


def _resolve_connection_string(
    context: ResolveContext, call: Receiver, parameter: Parameter
) -> Node:
    release = context.release
    schema = release.connection_string()
    if parameter.login_of:
        schema = release.destinations()[parameter.login_of]["properties"]["credentials"]
    required = release.required_fields(parameter.login_of or SOURCE_LOGIN)
    node = LoginResolver(context, call, parameter.name, schema, required).resolve()
    kind = node.at("drivername")
    context.note(Connection(call.owner.label, kind, options_of(node), writes=False))
    return node


def _resolve_plain_value(
    context: ResolveContext, call: Receiver, parameter: Parameter
) -> Node | None:
    providers, name, secret = context.providers, parameter.name, parameter.secret
    json_type = parameter.kind
    if json_type == "class":
        json_type = ""
    schema = fields.of_type(json_type, secret, parameter.choices)
    node = context.find_value(name, schema, call.search, call.given.get(name))

    is_section = name in fields.SECTIONS and node is not None and node.origin.key == (name,)
    if is_section and json_type == "string" and name not in call.given:
        hit = providers.hits(name, call.search)[0]
        if hit.is_table:
            names = [name, *call.owner, ".".join(map(toml_key, call.search.best))]
            context.note(Fault(DltFault.SECTION_AS_ARGUMENT, hit.node.origin, names))

    has_fields = any(map(providers.has_variable_below, call.search.paths(name)))
    if node is None and parameter.kind == "class" and has_fields:
        node = Node(Unseen.COMPUTED, parameter.origin)
    if node:
        context.use((*call.path, name), node, secret=secret, required=secret and parameter.required)
    if call.needed:
        value = NeededValue(Purpose.FIELD, call.owner, call.search.best, [name], secret)
        origin = _origin_of_absent(providers, call.search)
        context.note(RequiredKeys(value, origin, call.search, doubt=call.doubt).met_by(node))
    return node


def _origin_of_absent(providers: Providers, search: Search) -> Origin:
    """The strongest table of this very source, else the parameter."""
    for section in search.sections:
        table = providers.table(section)
        if table and len(section) > 1:
            return table.origin
    return search.affects
