"""Production connections must use TLS, and verify it.

Otherwise passwords and data cross the network readably, or go to whoever
answers. A connection to this machine, such as to a local proxy, is left alone.

```diff dlt .dlt/secrets.toml
 [destination.postgres.credentials]
 host = "db.example.com"
 database = "analytics"
 username = "loader"
 password = "correct horse battery"
-query = {sslmode = "disable"}
+query = {sslmode = "verify-full"}
```
"""

import re
from collections.abc import Iterator

from prodgate.model import Connection, Level, Problem, Profile, rule

from ._common import local_host, problem_at

_OFF, _ON = ("false", "0", "no", "off"), ("true", "1", "yes", "on")
# A name without a dot, or under a private suffix, is a neighbouring container.
_PLAIN_HTTP = r"http://[\w-]++(?:\.[\w-]++)++(?<!\.local)(?<!\.internal)(?<!\.svc)"
# For each option, without its underscores: the values that are unsafe, and a safe one.
_UNSAFE = {
    "sslmode": (("disable", "disabled"), "require"),
    "secure": (_OFF, "1"),
    "encrypt": (_OFF, "yes"),
    "trustservercertificate": (_ON, "no"),
    "protocol": (("http",), "https"),
    **dict.fromkeys(
        ["ssl", "tls", "usessl", "https", "stagingusehttps", "checkhostname"], (_OFF, "true")
    ),
    **dict.fromkeys(
        ["verify", "verifyssl", "sslverify", "sslverifycert", "verifyservercertificate"],
        (_OFF, "true"),
    ),
    **dict.fromkeys(["ssldisabled", "insecuremode", "sslinsecure", "tlsinsecure"], (_ON, "false")),
}


@rule("insecure-transport", Level.ERROR, id="PG304", production_only=True, security=True)
def check(profile: Profile) -> Iterator[Problem]:
    for connection in profile.facts(Connection):
        for key, node in connection.options.items():
            unsafe, safe = _UNSAFE.get(key.replace("_", "").replace("-", ""), ((), ""))
            if unsafe and str(node.value).lower() in unsafe and not local_host(connection):
                message = f"`{key}` switches off TLS, or its verification, for {connection.name}"
                yield problem_at(node, message, f"set `{key}` to `{safe}`")._replace(subject=key)
        endpoint = connection.options.get("endpoint_url")
        if endpoint and re.match(_PLAIN_HTTP, endpoint.text) and not local_host(connection):
            yield problem_at(
                endpoint,
                f"`endpoint_url` of {connection.name} is not encrypted",
                "start it with `https://`",
            )
