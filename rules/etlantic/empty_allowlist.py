"""A production profile must list the plugins that it trusts.

With an empty allowlist ETLantic refuses to plan or run anything. Its built-in
`production` profile is only a template, and always fails this way.

```diff etlantic profiles/production.json
 {
   "name": "production",
   "security_mode": "production",
   "validation_policy": "strict",
-  "plugin_allowlist": {}
+  "plugin_allowlist": {"etlantic": ">=0.50,<0.60"}
 }
```
"""

from collections.abc import Iterator

from prodgate.model import Allowlist, Level, Problem, Profile, rule


@rule("empty-allowlist", Level.ERROR, id="PMPLUG401", production_only=True, security=True)
def empty_allowlist_rule(profile: Profile) -> Iterator[Problem]:
    for allowlist in profile.facts(Allowlist):
        if not allowlist.pins:
            yield Problem(
                "the plugin allowlist is empty, so ETLantic refuses every production run",
                at=allowlist.origin,
                help=allowlist.fix_if_empty,
            )
