"""Production must not run in a development mode.

dlt's `dev_mode` loads every run into a new dataset, and `refresh` drops data
each time. Outside production mode ETLantic enforces none of its safeguards.
Debug logging is a warning.

```diff dlt .dlt/config.toml
 [pipelines.orders]
-dev_mode = true
+dev_mode = false
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, rule

from ._common import problem_at

_HARM = {
    "dev_mode": "every run loads into a new dataset",
    "full_refresh": "every run loads into a new dataset",
    "refresh": "every run drops data and state",
}


@rule("not-production-mode", Level.ERROR, id="PG401", production_only=True)
def check(profile: Profile) -> Iterator[Problem]:
    for path, node, *_ in profile.find(*(f"pipelines.*.{key}" for key in _HARM)):
        if node.value is True or (path[-1] == "refresh" and node.text.startswith("drop_")):
            help = "delete it, or set it only where you develop"
            yield problem_at(node, f"`{path[-1]}` is on, so {_HARM[str(path[-1])]}", help)
    for _, node, *_ in profile.find("security_mode"):
        if node.value in ("development", "test"):
            message = (
                "the profile is not in production mode, so ETLantic enforces none of its safeguards"
            )
            yield problem_at(node, message, f'set `{node.origin.key[-1]}` to `"production"`')
    for _, node, *_ in profile.find("runtime.log_level", "runtime.http_show_error_body"):
        if node.value == "DEBUG" or node.value is True:
            yield problem_at(
                node, "debug output is on, and may put data into the logs", "delete it", minor=True
            )
