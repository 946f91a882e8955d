"""No key may be given twice.

TOML readers and SAYN stop. JSON and dlt.yml silently keep the last one, so the
value that a reader sees first is not the one in use.

```diff dlt .dlt/config.toml
 [load]
 workers = 4
-workers = 8
```
"""

from collections.abc import Iterator

from prodgate.model import Duplicate, Level, Problem, Profile, rule


@rule("duplicate-key", Level.ERROR, id="PG102")
def check(profile: Profile) -> Iterator[Problem]:
    for duplicate in profile.facts(Duplicate):
        other = f"the one at {duplicate.first.describe()}" if duplicate.first else "the earlier one"
        yield Problem(
            f"`{duplicate.name}` is given twice", duplicate.origin, f"delete this one or {other}"
        )
