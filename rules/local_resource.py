"""Production data must outlive the run.

Data written to memory is gone when the process ends, and the run still reports
success. Localhost and temporary folders are warnings, since a proxy or a mount
may be behind them. A DuckDB or SQLite file elsewhere is fine.

```diff sayn settings.yaml
 profiles:
   prod:
     credentials: {warehouse: live}
 credentials:
-  live: {type: sqlite, database: ":memory:"}
+  live: {type: sqlite, database: data/shop.db}
```
"""

import re
from collections.abc import Iterator

from prodgate.model import Connection, Level, Problem, Profile, rule

from ._common import local_host, problem_at

_PLACES = ("database", "location", "bucket_url", "root", "lance_uri", "qd_path", "qd_location")
_MEMORY = re.compile(r"(?:^|/|file:):memory:|^memory://")
_TEMPORARY = re.compile(
    r"(?i)^(?:\w+://)?/+(?:(?:private/|var/)?tmp|dev/shm)(?:/|$)|^[a-z]:[\\/](?:windows[\\/])?te?mp\b"
)


@rule("local-resource", Level.ERROR, id="PG403", production_only=True)
def check(profile: Profile) -> Iterator[Problem]:
    for connection in profile.facts(Connection):
        if connection.writes:
            yield from _problems(connection)


def _problems(connection: Connection) -> Iterator[Problem]:
    name, help = connection.name, "point it at storage that outlives the run"
    if connection.kind.value in ("memory", "dummy", "null"):
        message = f"{name} keeps nothing: what is written to it is lost"
        yield problem_at(connection.kind, message, help, minor=connection.kind.value == "null")
    for place in (connection.options[key] for key in _PLACES if key in connection.options):
        if _MEMORY.search(place.text):
            yield problem_at(place, f"{name} is in memory: what is written to it is lost", help)
        elif _TEMPORARY.search(place.text):
            yield problem_at(place, f"{name} writes to a temporary folder", help, minor=True)
    if host := local_host(connection):
        yield problem_at(
            host,
            f"{name} writes to the machine that runs it",
            "name the production server",
            minor=True,
        )
