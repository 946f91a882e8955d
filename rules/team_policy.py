"""A production profile must satisfy the team's own schemas.

List JSON Schemas under `schemas` in prodgate.toml. They are applied to the
values that `prodgate show --format json` prints; declared and computed values
are not judged. This example has the schema
`{"properties": {"load": {"properties": {"workers": {"maximum": 32}}}}}`.

```diff dlt .dlt/config.toml
 [load]
-workers = 64
+workers = 16
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Mismatch, Problem, Profile, rule

from ._common import name_of


@rule("team-policy", Level.ERROR, id="PG106", production_only=True)
def policy_mismatches(profile: Profile) -> Iterator[Problem]:
    for mismatch in profile.facts(Mismatch):
        if mismatch.policy:
            yield Problem(
                f"{name_of(mismatch.origin)} must be {mismatch.expected}, by the team's policy",
                at=mismatch.origin,
                help=f"{mismatch.fix or 'change it'} (see {mismatch.policy})",
                subject=mismatch.policy,
            )
