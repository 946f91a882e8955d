"""A setting must be where the tool reads it.

A tool says nothing about a table or a file that it never opens, so production
runs without it. This is an error in production. It is a warning for a variable,
for a value that a stronger layer outranks, and where the setting may be meant
for something else.

```diff dlt .dlt/config.toml
-[destinations.postgres]
+[destination.postgres]
 create_indexes = false
```
"""

from collections.abc import Iterator

from prodgate.model import FileOutOfReach, Level, Problem, Profile, rule

from ._common import not_found_by_run


@rule("ignored-setting", Level.ERROR, id="PG105")
def files_out_of_reach(profile: Profile) -> Iterator[Problem]:
    if profile.run is None:
        return
    for file, project_root, left_out in profile.facts(FileOutOfReach):
        yield not_found_by_run(profile.run, file, project_root, left_out=left_out)
