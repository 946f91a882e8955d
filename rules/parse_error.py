"""Every file that the tool reads must parse.

The tool would stop at it, so nothing else in the profile is checked, although
secrets are still looked for. A file past one of prodgate's limits is reported
the same way.

```diff dlt .dlt/config.toml
 [runtime]
-log_level = INFO
+log_level = "INFO"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, Unreadable, rule


@rule("parse-error", Level.ERROR, id="PG101")
def check(profile: Profile) -> Iterator[Problem]:
    for fault in profile.facts(Unreadable):
        what = f"`{fault.origin.variable}`" if fault.origin.variable else "this file"
        yield Problem(f"{what} cannot be read: {fault.reason}", fault.origin, fault.fix)
