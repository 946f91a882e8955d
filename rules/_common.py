"""Phrases and tests that several rules share."""

import re
from collections.abc import Iterator

from prodgate.model import Connection, Node, Origin, Problem, Profile, Reference, Release, Role, did_you_mean, dotted

_LOCAL_HOST = r"localhost(?:\.localdomain)?|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal"
_LOCAL_ADDRESS = rf"(?i)(?:[\w+:]+://(?:[^/@]*@)?)?(?:{_LOCAL_HOST})(?:[:/,\\]|$)"


def name_of(origin: Origin) -> str:
    """What to call the value at an origin."""
    if origin.variable and origin.key[:1] == (origin.variable,) and len(origin.key) > 1:
        return f"`{dotted(origin.key[1:])}` in `{origin.variable}`"
    return f"`{dotted(origin.key)}`" if origin.key else "the file"


def since(release: Release | None) -> str:
    return f" in {release.versions}" if release else ""


def about(node: Node, message: str, help: str, minor: bool = False) -> Problem:
    """A problem with a value, which notes what the value overrode."""
    return Problem(message, node.origin, help, minor, overrode=node.overrode.origin if node.overrode else None)


def undefined(profile: Profile, only: str = "", exclude: tuple[str, ...] = ()) -> Iterator[tuple[Reference, str]]:
    """Each use of a name that is not defined, with help; `only` and `exclude` choose among its kinds."""
    for use in profile.facts(Reference):
        if use.name not in use.defined and use.kind not in exclude and only in ("", use.kind):
            yield use, did_you_mean(use.name, use.defined, otherwise=use.fix)


def unmet(profile: Profile, role: Role, wording: str) -> Iterator[Problem]:
    """One problem for each thing that is lacking, however many pipelines ask for it. Its name fills the `{}`."""
    for need in {(need.what, need.variables): need for need in reversed(list(profile.lacks(role)))}.values():
        minor = not (need.stops or profile.production)
        message = wording.format(need.what) + (
            f", which {need.release.versions} cannot do without" if need.release else ""
        )
        yield Problem(message, need.origin, need.fix, minor, ",".join(need.variables), need.release)


def local_host(connection: Connection) -> Node | None:
    addresses = (connection.options.get(key) for key in ("host", "server_hostname", "url", "uri", "endpoint_url"))
    return next((node for node in addresses if node and re.match(_LOCAL_ADDRESS, node.text)), None)
