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

from prodgate.model import Cause, Ignored, Level, Problem, Profile, rule


@rule("ignored-setting", Level.ERROR, id="PG105")
def check(profile: Profile) -> Iterator[Problem]:
    for setting in profile.facts(Ignored):
        is_certain = setting.cause is Cause.MISPLACED and not setting.origin.variable
        yield Problem(
            f"{setting.what} has no effect: {setting.reason}",
            at=setting.origin,
            help=setting.fix,
            minor=not (is_certain and profile.production),
        )
