"""A profile that is asked for, or named as the default, must exist.

ETLantic and SAYN stop. A dlt workspace takes any name and silently runs with
the base files instead.

```diff sayn settings.yaml
-default_profile: live
+default_profile: prod
 profiles:
   prod:
     credentials: {warehouse: bq-prod}
 credentials:
   bq-prod: {type: bigquery, project: acme, dataset: analytics}
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, did_you_mean, rule, some_of

from ._common import undefined


@rule("unknown-profile", Level.ERROR, id="PMCFG100")
def check(profile: Profile) -> Iterator[Problem]:
    for use, _ in undefined(profile, only="profile"):
        otherwise = use.fix or f"choose {some_of(use.defined, 'or')}, or add the profile"
        help = did_you_mean(use.name, use.defined, otherwise)
        yield Problem(f"profile `{use.name}` does not exist", use.origin, help, subject=use.name)
