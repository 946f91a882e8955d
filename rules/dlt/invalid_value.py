"""Values that dlt refuses, or that cannot work, although they have the right type."""

import math
import re
from collections.abc import Iterator

from prodgate.model import (
    Fix,
    Node,
    Problem,
    Profile,
    Setting,
    SetValue,
    check,
    closest,
    quoted,
)
from prodgate.tools.dlt.facts import (
    DestinationInUse,
    LoadRoute,
    NamingConvention,
    SourceInUse,
    UnknownDestinationType,
)

from .._common import name_of, problem_at

_HOST_WITH_PORT = r"[^:/\s]+:\d+"
_HOST_WITH_SCHEME = r"[a-z][\w+.-]*://.*"
# These build a database address from their `host` and their `port`.
_TAKE_BARE_HOST = ("postgres", "redshift", "mssql", "synapse", "clickhouse", "dremio", "sqlalchemy")
_WEB_ADDRESS = r"https?://.*"
_HOST_NAME_WITH_PATH = r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/.*)?"


def _must_be(node: Node, expected: str, help: str) -> Problem:
    return problem_at(node, f"{name_of(node.origin)} must be {expected}", help)


def _misspelt(node: Node, expected: str, choices: list[str], otherwise: str) -> Problem:
    """A value that is none of its choices, with a fix if one of them is close."""
    meant = closest(node.text, choices)
    if meant is None:
        return _must_be(node, expected, otherwise)
    problem = _must_be(node, expected, f"did you mean `{meant}`?")
    return problem._replace(fix=Fix(f"change it to `{meant}`", [SetValue(node.origin, meant)]))


@check("invalid-value")
def destination_type(profile: Profile) -> Iterator[Problem]:
    for node, known in profile.facts(UnknownDestinationType):
        otherwise = "use a type such as `postgres` or `duckdb`"
        yield _misspelt(node, "a type of destination that dlt has", list(known), otherwise)


@check("invalid-value")
def file_format(profile: Profile) -> Iterator[Problem]:
    for route in profile.facts(LoadRoute):
        asked = route.file_format
        formats, way = route.direct_formats, "loads"
        if route.staging:
            formats, way = route.staging_formats, "loads from staging"
        if asked is None or not asked.text or not formats or asked.text in formats:
            continue
        help = (
            f"use {quoted([name for name in formats if name not in ('model', 'reference')], 'or')}"
        )
        if asked.text in (route.staging_formats or ()):
            help += ", or add a staging destination"
        yield _must_be(asked, f"a format that `{route.destination}` {way}", help)


@check("invalid-value")
def naming_convention(profile: Profile) -> Iterator[Problem]:
    for node, built_in, is_project_module in profile.facts(NamingConvention):
        # A name with a dot may be a module of any installed package.
        if (
            node.text
            and "." not in node.text
            and node.text not in built_in
            and not is_project_module
        ):
            expected = "one of dlt's naming conventions, or a module of the project"
            yield _misspelt(node, expected, list(built_in), f"use {quoted(built_in, 'or')}")


@check("invalid-value")
def host_with_other_parts(profile: Profile) -> Iterator[Problem]:
    logins = []
    for destination in profile.facts(DestinationInUse):
        if destination.kind.text in _TAKE_BARE_HOST:
            logins.append(destination.settings["credentials"])
    for source in profile.facts(SourceInUse):
        logins += [node for node in source.arguments.values() if "drivername" in node.table]
    for login in logins:
        host = login.at("host")
        if re.fullmatch(_HOST_WITH_PORT, host.text):
            yield _must_be(host, "a host name without a port", "give the port its own key, `port`")
        elif re.fullmatch(_HOST_WITH_SCHEME, host.text):
            yield _must_be(host, "a host name, not a URL", "write only the name of the host")


@check("invalid-value")
def address_without_scheme(profile: Profile) -> Iterator[Problem]:
    """The value that it overrides shows that the code expects a whole URL."""
    for setting in profile.facts(Setting):
        node, weaker = setting.node, setting.node.overrode
        if weaker is None or not re.fullmatch(_WEB_ADDRESS, weaker.text):
            continue
        if re.fullmatch(_HOST_NAME_WITH_PATH, node.text):
            message = f"{name_of(node.origin)} has no scheme, unlike the URL that it overrides"
            yield problem_at(node, message, "start it with `https://`", minor=True)


@check("invalid-value")
def number_that_is_not_finite(profile: Profile) -> Iterator[Problem]:
    for setting in profile.facts(Setting):
        value = setting.node.value
        if isinstance(value, float) and not math.isfinite(value):
            yield _must_be(setting.node, "a finite number", "write a number, or delete it")
