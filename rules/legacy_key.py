"""Spellings must suit the version of the tool in use.

Tools rename keys and change their syntax between releases. This is an error
where the pinned version refuses the spelling, and otherwise a warning.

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

from prodgate.model import Fix, LaterKey, Level, Problem, Profile, RenameKey, rule


@rule("legacy-key", Level.ERROR, id="PMCFG111")
def later_keys(profile: Profile) -> Iterator[Problem]:
    for key in profile.facts(LaterKey):
        effect = "ignores it"
        if key.refused:
            effect = "stops at it"
        help = f"upgrade to {key.since}, or delete it"
        fix = None
        if key.older_name:
            help = f"upgrade to {key.since}, or write `{key.older_name}`"
            change = RenameKey(key.origin, key.older_name)
            fix = Fix(f"write `{key.older_name}`", [change], safe=key.refused)
        message = f"`{key.name}` needs {key.since}, and the pinned version {effect}"
        yield Problem(message, key.origin, help, minor=not key.refused, fix=fix)
