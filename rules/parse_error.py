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
def unreadable_files(profile: Profile) -> Iterator[Problem]:
    for fault in profile.facts(Unreadable):
        what = "this file"
        if fault.origin.variable:
            what = f"`{fault.origin.variable}`"
        yield Problem(f"{what} cannot be read: {fault.reason}", fault.origin, fault.fix)
