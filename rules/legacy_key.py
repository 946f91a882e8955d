"""Spellings must suit the version of the tool in use.

ETLantic renamed `bindings` to `assets`, and dlt-plus replaced `${NAME}` with
`{env.NAME}`. This is an error where the pinned version refuses the spelling,
and otherwise a warning.

```diff etlantic profiles/production.json
 {
   "name": "production",
   "security_mode": "production",
   "validation_policy": "strict",
   "plugin_allowlist": {"etlantic": ">=0.50,<0.60"},
-  "bindings": {"orders": "json://data/orders.json"}
+  "assets": {"orders": "json://data/orders.json"}
 }
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, Spelling, rule


@rule("legacy-key", Level.ERROR, id="PMCFG111")
def check(profile: Profile) -> Iterator[Problem]:
    for spelling in profile.facts(Spelling):
        yield Problem(
            f"`{spelling.written}` is {spelling.effect} by {spelling.release.versions}",
            at=spelling.origin,
            help=spelling.fix,
            minor=not spelling.refused,
            release=spelling.release,
        )
