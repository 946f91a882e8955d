"""A profile that is asked for, or named as the default, must exist.

Most tools stop at an unknown name. Some take any name, and silently run with
their base settings instead.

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

from ._common import undefined_names

# What tools call a profile.
PROFILE_NOUNS = ("profile", "target")


@rule("unknown-profile", Level.ERROR, id="PMCFG100")
def unknown_profiles(profile: Profile) -> Iterator[Problem]:
    for use in undefined_names(profile):
        if use.kind in PROFILE_NOUNS:
            choose = f"choose {some_of(use.defined, 'or')}, or add the {use.kind}"
            yield Problem(
                f"{use.kind} `{use.name}` does not exist",
                at=use.origin,
                help=did_you_mean(use.name, use.defined, otherwise=choose),
                subject=use.name,
            )
