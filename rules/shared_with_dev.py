"""Production and development must not write to the same place.

Otherwise a trial run on a laptop overwrites production's tables. Give
development its own database, dataset or naming. dlt's implicit `dev` profile
counts too.

```diff sayn settings.yaml
 default_profile: dev
 profiles:
   dev:
     credentials: {warehouse: live}
+    table_prefix: dev
   prod:
     credentials: {warehouse: live}
 credentials:
   live: {type: bigquery, project: acme, dataset: analytics}
```
"""

import posixpath
from collections.abc import Iterator

from prodgate.model import Connection, Level, Node, Problem, Profile, Project, project_rule

_SERVER = ("host", "server_hostname", "account", "project", "project_id")
_ADDRESS = (*_SERVER, "bucket_url", "location", "database", "dbname")
_USUAL_PORTS = ("5432", "3306", "5439", "1433")
_WITHIN = ("port", "catalog", "schema", "dataset")


@project_rule("shared-with-dev", Level.WARNING, id="PG404")
def check(project: Project) -> Iterator[Problem]:
    in_production = [
        place for profile in project.profiles if profile.production for place in _places(profile)
    ]
    for development in project.development() if in_production else ():
        # This shell's variables describe one environment, not both.
        shared = {place for place, _, node in _places(development) if not node.origin.from_shell}
        for place, connection, node in in_production:
            if place in shared:
                message = f"{connection.name} writes to the same place in production as in `{development.name}`"
                yield Problem(
                    message,
                    node.origin,
                    f"give `{development.name}` its own database, dataset or prefix",
                )


def _places(profile: Profile) -> Iterator[tuple[str, Connection, Node]]:
    for connection in profile.facts(Connection):
        options = connection.options
        address = [options[key] for key in _ADDRESS if key in options]
        written = [
            node for node in address if node.origin.source and node.text not in ("", ":memory:")
        ]
        is_known = connection.namespace is not None and not any(node.unseen for node in address)
        if connection.writes and written and is_known:
            parts = [
                _canonical(options[key]) if key in options else None
                for key in (*_ADDRESS, *_WITHIN)
            ]
            yield repr((connection.kind.value, parts, connection.namespace)), connection, written[0]


def _canonical(node: Node) -> str | None:
    """`./shop.db` is `shop.db`, and the usual port is as good as none."""
    text = posixpath.normpath(str(node.to_python()))
    return None if text in _USUAL_PORTS else text
