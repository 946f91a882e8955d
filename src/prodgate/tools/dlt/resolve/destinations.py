"""Resolves the settings and the login of a destination."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from prodgate import schema_validation
from prodgate.model import Computed, Connection, Facts, Fault, Node, Reference, quoted
from prodgate.schema_validation import Schema
from prodgate.tools.dlt import fields
from prodgate.tools.dlt.code.usage import DestinationChoice
from prodgate.tools.dlt.facts import (
    DestinationInUse,
    DltFault,
    Keys,
    NameUse,
    NeededValue,
    Owner,
    Purpose,
    Uncertainty,
    UnknownDestination,
)
from prodgate.tools.dlt.providers.search import Search
from prodgate.tools.dlt.resolve import values
from prodgate.tools.dlt.resolve.arguments import ConfiguredCall, resolve_call
from prodgate.tools.dlt.resolve.cloud_logins import key_file_faults, needed_login
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.tools.dlt.resolve.credentials import CredentialsRequest, resolve_credentials
from prodgate.tools.dlt.resolve.destination_types import find_type, has_type, report_other_type
from prodgate.tools.dlt.resolve.records import (
    DestinationName,
    ReceivedValues,
    Records,
    RequiredKeys,
    Sharing,
)
from prodgate.tools.dlt.versions import Feature
from prodgate.tools.shared import options_of

_LAYOUT_PLACEHOLDER = r"(?<![${])\{(\w+)\}"


class DestinationUse(NamedTuple):
    """How a pipeline uses a destination."""

    pipeline: str | None = None
    prefixes: Keys = ()  # the pipeline names that may stand in front of its keys
    needed: bool = False  # whether the pipeline connects
    dataset: tuple[object, ...] | None = ()  # None if it cannot be known
    doubt: Uncertainty | None = None
    is_staging: bool = False


def resolve_destination(
    context: ResolveContext, choice: DestinationChoice, use: DestinationUse
) -> tuple[str, Records]:
    """Gives the destination's type if that is a built-in one, and otherwise empty text."""
    if not choice.name.text:
        by_type = _resolve_by_type(context, choice, use)
        return by_type or ("", _resolve_unknown(context, choice, use))
    if choice.variables:
        return _resolve_default(context, choice, use)
    name = choice.name.text.rpartition(".")[2]
    search = Search.narrowing(("destination", name), choice.name.origin, use.prefixes)
    if choice.parameters is not None:
        owner = Owner("destination", name)
        call = ConfiguredCall(
            owner, search.best, search, choice.parameters, choice.given, use.needed, use.doubt
        )
        return "", resolve_call(context, call)

    built_in = context.release.destinations()
    kind, records = find_type(context, choice, name)
    if kind and kind.text in built_in:
        return kind.text, records + _resolve_built_in(context, choice, kind, search, use)
    records.append(DestinationName(name, ""))
    if kind is None:
        return "", records

    stated = context.stated_destinations
    stated_types = [node for node in stated if node.text in built_in]
    if kind.unseen and stated_types and not use.is_staging:
        for node in stated_types:
            records += _resolve_built_in(context, choice, node, search, _as_one_of(context, use))
        return "", records
    # A secrets file that a step writes is trusted to supply whatever is absent.
    is_trusted = context.has_unseen_file and kind.origin == search.affects
    essential = _is_essential(use) and not is_trusted
    return "", records + report_other_type(context, kind, name, needed=essential)


def resolve_stated_destinations(context: ResolveContext, use: DestinationUse) -> Records:
    """Resolve the destinations that prodgate.toml lists, in place of one that is not known."""
    records: Records = []
    for node in context.stated_destinations:
        if node.text:
            choice = DestinationChoice(node)
            records += resolve_destination(context, choice, _as_one_of(context, use))[1]
    return records


def _as_one_of(context: ResolveContext, use: DestinationUse) -> DestinationUse:
    """Production writes to all the listed destinations, but one run may write to only one."""
    if context.run and len(context.stated_destinations) > 1:
        return use._replace(doubt=Uncertainty.BRANCH)
    return use


def _is_essential(use: DestinationUse) -> bool:
    return use.needed and not use.is_staging


def _resolve_default(
    context: ResolveContext, choice: DestinationChoice, use: DestinationUse
) -> tuple[str, Records]:
    """A destination that an unseen variable or option may replace."""
    default = choice._replace(variables=())
    if context.stated_destinations and not use.is_staging:
        kind, records = resolve_destination(context, default, use._replace(needed=False))
        return kind, records + resolve_stated_destinations(context, use._replace(doubt=None))
    others = _other_destinations(context, default)
    is_factory = default.kind is not None or default.parameters is not None
    is_usable = is_factory or has_type(context, default.name.text)
    kind, records = "", []
    if is_usable or not others:
        kind, records = resolve_destination(context, default, use)
    else:
        # Production cannot use a default that has no type. It uses one of the others.
        for other in others:
            unneeded = use._replace(needed=False, doubt=Uncertainty.BRANCH)
            records += resolve_destination(context, other, unneeded)[1]
    if _lacks_values(records) and not use.doubt and not context.verifiable:
        # The values that it lacks are the one finding.
        return kind, records
    # A local database is the value for a laptop. A script without arguments takes its defaults.
    is_option = all(name.startswith("-") or name == "sys.argv" for name in choice.variables)
    essential = _is_essential(use) and kind in fields.LOCAL_TYPES and not is_option
    detail = UnknownDestination(choice.variables, has_default=is_usable)
    records.append(Computed("destination", choice.name.origin, essential=essential, detail=detail))
    return kind, records


def _other_destinations(
    context: ResolveContext, default: DestinationChoice
) -> list[DestinationChoice]:
    """The named destinations of the settings, among which a variable may choose."""
    others = []
    for name in context.providers.names_under("destination"):
        if name != default.name.text and has_type(context, name):
            others.append(DestinationChoice(default.name._replace(value=name)))
    return others


def _resolve_by_type(
    context: ResolveContext, choice: DestinationChoice, use: DestinationUse
) -> tuple[str, Records] | None:
    """A computed name only chooses a table of settings. None if that table could matter."""
    if choice.kind is None or choice.kind.text not in context.release.destinations():
        return None
    if context.has_unseen_file or context.providers.names_under("destination"):
        return None
    by_type = choice._replace(name=choice.kind, variables=())
    kind, records = resolve_destination(context, by_type, use)
    if _lacks_values(records):
        return None
    return kind, records


def _lacks_values(records: Records) -> bool:
    return any(required.value.keys for required in Facts(records)(RequiredKeys))


def _resolve_unknown(
    context: ResolveContext, choice: DestinationChoice, use: DestinationUse
) -> Records:
    if context.stated_destinations and not use.is_staging:
        return resolve_stated_destinations(context, use._replace(doubt=None))
    detail = UnknownDestination(choice.variables)
    origin = choice.name.origin
    return [Computed("destination", origin, essential=_is_essential(use), detail=detail)]


def _resolve_built_in(
    context: ResolveContext,
    choice: DestinationChoice,
    kind: Node,
    search: Search,
    use: DestinationUse,
) -> Records:
    path = search.best
    owner = Owner("destination", path[1])
    schema = context.release.destinations()[kind.text]
    settings, records = values.find_table(context.providers, schema, search, choice.given)
    bucket_url = settings.get("bucket_url", Node(None)).text
    required = context.release.required_fields(kind.text, bucket_url)
    records += values.settings_of_table(path, settings, schema, required.settings)
    if "naming_convention" in choice.given:
        naming = choice.given["naming_convention"]
        records += values.settings_of((*path, "naming_convention"), naming)
    if use.needed:
        records += _require_settings(context, choice, search, use, required.settings, settings)

    doubt = use.doubt
    login = needed_login(kind.text, bucket_url, context.clouds_without_identity)
    if login and use.needed:
        required = required._replace(one_of=login.ways)
        doubt = doubt or login.doubt
    request = CredentialsRequest(
        owner,
        (*path, "credentials"),
        schema["properties"]["credentials"],
        required,
        search,
        choice.given.get("credentials"),
        use.needed,
        doubt,
        choice.unset.get("credentials"),
    )
    settings["credentials"], more = resolve_credentials(context, request)
    records += more
    records += _refused_login_fields(context, kind.text, request, settings["credentials"])
    if use.needed and not use.doubt:
        records += key_file_faults(context, kind.text, bucket_url, settings["credentials"])

    origin = choice.name.origin
    shown = schema_validation.defaults(schema, path) | {"destination_type": kind} | settings
    in_use = DestinationInUse(
        owner.name,
        kind,
        origin,
        settings,
        needed=use.needed and not use.doubt,
        is_staging=use.is_staging,
        pipeline=use.pipeline,
    )
    records += [
        in_use,
        DestinationName(owner.name, kind.text),
        ReceivedValues(path, shown, origin, Sharing.NUMBER),
        _connection(context, owner, kind, settings, use),
    ]
    if kind.text == "filesystem":
        records += _layout_placeholders(schema, settings, choice)
    return records


def _refused_login_fields(
    context: ResolveContext, kind: str, request: CredentialsRequest, login: Node
) -> Iterator[Fault]:
    drivers = request.schema["properties"].get("driver", {}).get("x-drivers", ())
    driver, database = login.at("driver"), login.at("database")
    if drivers and driver.text and driver.text not in drivers:
        names = [request.owner.label, quoted(drivers, "or")]
        yield Fault(DltFault.UNSUPPORTED_DRIVER, driver.origin, names)
    needs_database = kind == "motherduck" and context.release.has(Feature.MOTHERDUCK_DATABASE_CHECK)
    if needs_database and database.value == "":
        yield Fault(DltFault.NO_MOTHERDUCK_DATABASE, database.origin, [request.owner.label])


def _require_settings(
    context: ResolveContext,
    choice: DestinationChoice,
    search: Search,
    use: DestinationUse,
    keys: Sequence[str],
    settings: Mapping[str, Node],
) -> Records:
    owner = Owner("destination", search.best[1])
    origin = (context.providers.table(search.best) or choice.name).origin
    records: Records = []
    for key in keys:
        found, absent = [], [key]
        if key in settings:
            found, absent = [settings[key]], []
        value = NeededValue(Purpose.FIELD, owner, search.best, absent)
        through = choice.unset.get(key)
        records.append(RequiredKeys(value, origin, search, found, doubt=use.doubt, through=through))
    return records


def _connection(
    context: ResolveContext,
    owner: Owner,
    kind: Node,
    settings: dict[str, Node],
    use: DestinationUse,
) -> Connection:
    options = {}
    for key, node in options_of(Node(settings)).items():
        # Of the defaults only the port is kept, which makes two spellings of one address equal.
        if node.origin.source or node.origin.variable or key == "port":
            options[key] = node
    location_key = "bucket_url"
    if kind.text == "duckdb":
        location_key = "database"
        if settings["credentials"].text:
            options["database"] = settings["credentials"]

    location = options.get(location_key, Node("/")).text
    is_relative = not location.startswith(("/", "~")) and ":" not in location
    namespace = use.dataset
    if is_relative and namespace is not None:
        namespace = (*namespace, context.data_folder)
    return Connection(owner.label, kind, options, writes=not use.doubt, namespace=namespace)


def _layout_placeholders(
    schema: Schema, settings: Mapping[str, Node], choice: DestinationChoice
) -> Records:
    """The names in a bucket's `layout`."""
    layout = settings.get("layout", Node(None))
    extra = settings.get("extra_placeholders", Node(None))
    # Arguments that code computes may add any name to `extra_placeholders`.
    if extra.unseen or any(node.unseen for node in choice.given.values()):
        return []
    known = [*schema["properties"]["layout"]["x-placeholders"], *extra.table]
    return [
        Reference("placeholder", name, layout.origin, known, detail=NameUse.LAYOUT_PLACEHOLDER)
        for name in re.findall(_LAYOUT_PLACEHOLDER, layout.text)
    ]
