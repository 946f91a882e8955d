"""Each value must be of a type, range and choice that the tool accepts.

Some wrong values stop the tool at start-up, and some only in the middle of a
run. Others are silently misread: to ETLantic the text `"false"` is true.

```diff dlt .dlt/config.toml
 [runtime]
-log_level = "info"
+log_level = "INFO"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Mismatch, Problem, Profile, rule

from ._common import name_of, version_suffix


@rule("invalid-value", Level.ERROR, id="PG103", precedence=4)
def check(profile: Profile) -> Iterator[Problem]:
    for fault in profile.facts(Mismatch):
        if not fault.policy:
            message = (
                f"{name_of(fault.origin)} must be {fault.expected}{version_suffix(fault.release)}"
            )
            yield Problem(
                message,
                fault.origin,
                fault.fix or f"make it {fault.expected}",
                release=fault.release,
            )
