"""An `@` in a URL's password must be percent-encoded."""

from collections.abc import Iterator

from prodgate.model import Connection, Node, Origin, Problem, Profile, Setting, check
from prodgate.secrets import rest_of_password

from ._common import name_of

_HELP = (
    "write each `@` in the password as `%40`, and likewise `%` as `%25`, `/` as `%2F`, "
    "`:` as `%3A`, `?` as `%3F` and `#` as `%23`"
)


@check("invalid-value")
def unescaped_password(profile: Profile) -> Iterator[Problem]:
    for origin, url in dict(_faulty_urls(profile)).items():
        message = f"the password in {name_of(origin)} holds an `@` that is not percent-encoded"
        if url.startswith("http"):
            # Most HTTP clients split at the last `@`, and so get it right.
            yield Problem(message, origin, _HELP, minor=True)
        else:
            yield Problem(f"{message}, so its rest is taken for the host", origin, _HELP)


def _faulty_urls(profile: Profile) -> Iterator[tuple[Origin, str]]:
    """Each faulty URL with its text. The text is empty if the tool has already split it."""
    nodes = [setting.node for setting in profile.facts(Setting)]
    for connection in profile.facts(Connection):
        nodes += connection.options.values()
        host = connection.options.get("host", Node(None))
        password = connection.options.get("password", Node(None))
        url_origin = _origin_of_url(host, "host")
        if "@" in host.text and url_origin == _origin_of_url(password, "password"):
            yield url_origin, ""
    for node in nodes:
        if rest_of_password(node.text):
            yield node.origin, node.text


def _origin_of_url(field: Node, key: str) -> Origin:
    """The origin of the whole URL, if a field was split from one."""
    if field.origin.key[-1:] == (key,):
        return field.origin._replace(key=field.origin.key[:-1])
    return field.origin
