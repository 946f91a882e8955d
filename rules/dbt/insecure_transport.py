"""The switches for TLS that only dbt's adapters have."""

from collections.abc import Iterator

from prodgate.model import Connection, Problem, Profile, check

from .._common import problem_at
from .._hosts import is_neighbour, local_host

# For each adapter: the path of a field, its unsafe value, and a safe one. Only the first
# that is unsafe is reported, since without TLS there is nothing to verify.
_SWITCHES: dict[str, list[tuple[tuple[str, ...], object, str]]] = {
    "clickhouse": [(("secure",), False, "true"), (("verify",), False, "true")],
    "databricks": [(("connection_parameters", "_tls_no_verify"), True, "false")],
    "sqlserver": [(("trust_cert",), True, "false")],
    "trino": [(("http_scheme",), "http", "https"), (("cert",), False, "true")],
}


@check("insecure-transport")
def tls_switched_off(profile: Profile) -> Iterator[Problem]:
    target = profile.values.at("target")
    for connection in profile.facts(Connection):
        for path, unsafe, safe in _SWITCHES.get(connection.kind.text, []):
            node = target.at(*path)
            key = path[-1]
            # With any login, Trino uses HTTPS whatever `http_scheme` says.
            is_overruled = key == "http_scheme" and target.at("method").value not in (None, "none")
            if node.value == unsafe and not is_overruled and not local_host(connection):
                message = f"`{key}` switches off TLS, or its verification, for {connection.name}"
                minor = is_neighbour(profile, connection)
                yield problem_at(node, message, f"set `{key}` to `{safe}`", minor, key)
                break
