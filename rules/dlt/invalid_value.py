"""Values that dlt refuses, or that cannot work, although they have the right type."""

import math
import re
from collections.abc import Iterator

from prodgate.model import Node, Problem, Profile, Setting, check
from prodgate.tools.dlt.facts import DestinationInUse, SourceInUse

from .._common import name_of, problem_at

_HOST_WITH_PORT = r"[^:/\s]+:\d+"
_HOST_WITH_SCHEME = r"[a-z][\w+.-]*://.*"
# These build a database address from their `host` and their `port`.
_TAKE_BARE_HOST = ("postgres", "redshift", "mssql", "synapse", "clickhouse", "dremio", "sqlalchemy")
_WEB_ADDRESS = r"https?://.*"
_HOST_NAME_WITH_PATH = r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/.*)?"


def _must_be(node: Node, expected: str, help: str) -> Problem:
    return problem_at(node, f"{name_of(node.origin)} must be {expected}", help)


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
