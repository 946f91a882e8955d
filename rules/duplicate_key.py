"""No key may be given twice.

Some parsers stop. Others silently keep the last one, so the value that a reader
sees first is not the one in use.

```diff dlt .dlt/config.toml
 [load]
 workers = 4
-workers = 8
```
"""

from collections.abc import Iterator

from prodgate.model import Duplicate, Level, Problem, Profile, Related, rule


@rule("duplicate-key", Level.ERROR, id="PG102")
def duplicate_keys(profile: Profile) -> Iterator[Problem]:
    for duplicate in profile.facts(Duplicate):
        other = "the earlier one"
        related = []
        if duplicate.first:
            other = f"the one at {duplicate.first.describe()}"
            related.append(Related(duplicate.first.of_name, "it is first given here"))
        yield Problem(
            f"`{duplicate.name}` is given twice",
            at=duplicate.origin,
            help=f"delete this one or {other}",
            related=related,
        )
