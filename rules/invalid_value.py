"""Each value must be of a type, range and choice that the tool accepts.

Some wrong values stop the tool at start-up, and some only in the middle of a
run. Others are silently misread: the text `"false"` may count as true.

```diff dlt .dlt/config.toml
 [runtime]
-log_level = "info"
+log_level = "INFO"
```
"""

from collections.abc import Iterator

from prodgate.model import Fix, Level, Mismatch, Problem, Profile, SetValue, rule

from ._common import must_be


@rule("invalid-value", Level.ERROR, id="PG103", precedence=4)
def schema_mismatches(profile: Profile) -> Iterator[Problem]:
    for mismatch in profile.facts(Mismatch):
        if mismatch.policy:
            continue
        fix = None
        if mismatch.replacement:
            change = SetValue(mismatch.origin, mismatch.replacement)
            fix = Fix(f"write `{mismatch.replacement}`", [change])
        help = mismatch.fix or f"make it {mismatch.expected}"
        problem = must_be(mismatch.origin, mismatch.expected, help, mismatch.release)
        yield problem._replace(minor=mismatch.tolerated, fix=fix)
