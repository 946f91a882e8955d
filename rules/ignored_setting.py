"""A setting must be where the tool reads it.

dlt says nothing about a table that it never opens, so production runs without
it. This is an error in production. It is a warning for a variable, for a value
that a stronger layer outranks, and where the setting may be meant for
something else.

```diff dlt .dlt/config.toml
-[destinations.postgres]
+[destination.postgres]
 create_indexes = false
```
"""

from collections.abc import Iterator

from prodgate.model import Cause, Level, Problem, Profile, Unread, rule


@rule("ignored-setting", Level.ERROR, id="PG105")
def check(profile: Profile) -> Iterator[Problem]:
    for unread in profile.facts(Unread):
        is_certain = unread.cause is Cause.MISPLACED and not unread.origin.variable
        yield Problem(
            f"{unread.what} has no effect: {unread.reason}",
            at=unread.origin,
            help=unread.fix,
            minor=not (is_certain and profile.production),
        )
