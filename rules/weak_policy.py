"""Production must not tolerate failure, or call any address.

With these settings a run ends normally although data was lost, retries for
ever, or may reach any host. A validation policy that is not strict is a
warning, and so is an outbound policy that is only wider than usual.

```diff dlt .dlt/config.toml
 [load]
-raise_on_failed_jobs = false
+raise_on_failed_jobs = true
```
"""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Level, Problem, Profile, dotted, rule

from ._common import problem_at


class Weakness(NamedTuple):
    values: tuple[object, ...]
    harm: str
    fix: str
    minor: bool = False


_WIDER = Weakness(
    (True,), "a run may call addresses inside your network", "set it to `false`", minor=True
)
_WEAKNESSES = {
    "load.raise_on_failed_jobs": Weakness(
        (False,), "a run ends normally although jobs failed", "set it to `true`"
    ),
    "load.raise_on_max_retries": Weakness(
        (0,), "a failing job is retried for ever", "set it to `5`"
    ),
    "pipelines.*.restore_from_destination": Weakness(
        (False,), "a fresh runner loses its incremental state", "set it to `true`", minor=True
    ),
    "validation_policy": Weakness(
        ("default", "permissive"),
        "an unbound asset silently becomes memory",
        'set it to `"strict"`',
        minor=True,
    ),
    "outbound.default_deny": Weakness((False,), "a run may call any host", "set it to `true`"),
    "outbound.allowed_hosts": Weakness(
        ("*",), "there are no wildcards, so no host matches", "name each host", True
    ),
    "outbound.allowed_schemes": Weakness(
        ("http",), "requests may go unencrypted", "allow only `https`", True
    ),
    "outbound.allow_loopback": _WIDER,
    "outbound.allow_link_local": _WIDER,
}
_BY_KEY = {path.rpartition(".")[2]: weakness for path, weakness in _WEAKNESSES.items()}


@rule("weak-policy", Level.ERROR, id="PG402", production_only=True)
def check(profile: Profile) -> Iterator[Problem]:
    for path, node, *_ in profile.find(*_WEAKNESSES):
        values, harm, fix, minor = _BY_KEY[str(path[-1])]
        if any(item.value in values for item in node.items or [node]):
            yield problem_at(node, f"`{dotted(path)}` is unsafe: {harm}", fix, minor)
