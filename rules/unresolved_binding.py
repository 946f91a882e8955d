"""Every name that a profile uses must be defined.

This covers assets, sources, destinations, credentials, presets and task
selectors. The run stops at one that names nothing; or worse, ETLantic without
the strict policy writes to memory and reports success. Outside production it is
a warning where the tool carries on.

```diff sayn settings.yaml
 profiles:
   prod:
-    credentials: {warehouse: bq-prdo}
+    credentials: {warehouse: bq-prod}
 credentials:
   bq-prod: {type: bigquery, project: acme, dataset: analytics}
```
"""

from collections.abc import Iterator

from prodgate.model import (
    Facts,
    Level,
    MissingScript,
    Problem,
    Profile,
    Role,
    repository_check,
    rule,
)

from ._common import undefined, unmet

_VERBS = {"asset": "has no binding", "task selector": "matches nothing", "file": "does not exist"}


@rule("unresolved-binding", Level.ERROR, id="PMPLAN201")
def check(profile: Profile) -> Iterator[Problem]:
    for use, help in undefined(profile, exclude=("profile", "variable")):
        message = f"{use.kind} `{use.name}` {_VERBS.get(use.kind, 'is not defined')}"
        yield Problem(
            message, use.origin, help, minor=not (use.stops or profile.production), subject=use.name
        )
    yield from unmet(profile, Role.BINDING, "{} is required, but this profile does not supply it")


@repository_check("unresolved-binding")
def missing_scripts(facts: Facts) -> Iterator[Problem]:
    for script in facts(MissingScript):
        yield Problem(
            f"this command starts `{script.name}`, which does not exist",
            at=script.origin,
            help="correct the name or the working folder, or `git add` the file",
            minor=script.may_fail,
            subject=script.name,
        )
