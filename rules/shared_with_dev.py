"""Production and development must not write to the same place.

Otherwise a trial run on a laptop overwrites production's tables. Give
development its own database, dataset or naming. A development profile that the
tool takes by default counts too, even if no file defines it.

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
from typing import NamedTuple

from prodgate.model import Connection, Level, Node, Problem, Profile, Project, project_rule

_SERVER_KEYS = ("host", "server_hostname", "account", "project", "project_id")
_ADDRESS_KEYS = (*_SERVER_KEYS, "bucket_url", "location", "database", "dbname")
_INNER_KEYS = ("port", "catalog", "schema", "dataset")
_USUAL_PORTS = ("5432", "3306", "5439", "1433")


class WriteTarget(NamedTuple):
    """A place that a profile is known to write to."""

    address: str  # equal for two connections that write to the same tables
    connection: Connection
    written: Node  # the first part of the address that a file gives


@project_rule("shared-with-dev", Level.WARNING, id="PG404")
def shared_targets(project: Project) -> Iterator[Problem]:
    in_production: list[WriteTarget] = []
    for profile in project.profiles:
        if profile.production:
            in_production += _write_targets(profile)
    if not in_production:
        return

    production_names = {profile.name for profile in project.profiles if profile.production}
    for development in project.development():
        # A production job may run under a development profile, which is then compared to itself.
        if development.name in production_names:
            continue
        addresses = set()
        for target in _write_targets(development):
            # This shell's variables describe one environment, not both.
            if not target.written.origin.from_shell:
                addresses.add(target.address)
        for target in in_production:
            if target.address in addresses:
                yield Problem(
                    f"{target.connection.name} writes to the same place in production "
                    f"as in `{development.name}`",
                    at=target.written.origin,
                    help=f"give `{development.name}` its own database, dataset or prefix",
                )


def _write_targets(profile: Profile) -> Iterator[WriteTarget]:
    for connection in profile.facts(Connection):
        options = connection.options
        parts = [options[key] for key in _ADDRESS_KEYS if key in options]
        if not connection.writes or connection.namespace is None:
            continue
        written = [
            part for part in parts if part.origin.source and part.text not in ("", ":memory:")
        ]
        if written and not any(part.unseen for part in parts):
            spelt = [_canonical(options.get(key)) for key in (*_ADDRESS_KEYS, *_INNER_KEYS)]
            address = repr((connection.kind.value, spelt, connection.namespace))
            yield WriteTarget(address, connection, written[0])


def _canonical(part: Node | None) -> str | None:
    """One spelling of a part: `./shop.db` is `shop.db`, and the usual port is as good as none."""
    if part is None:
        return None
    text = posixpath.normpath(str(part.to_python()))
    if text in _USUAL_PORTS:
        return None
    return text
