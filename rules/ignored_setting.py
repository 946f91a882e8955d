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


@rule("ignored-setting", Level.ERROR, id="PG105")
def files_out_of_reach(profile: Profile) -> Iterator[Problem]:
    if profile.run is None:
        return
    for file, project_root, left_out in profile.facts(FileOutOfReach):
        cause = "it starts in another folder"
        help = f"start it in `{project_root}`"
        if left_out:
            cause = "its image or checkout leaves the file out"
            help = "commit the file, copy it into the image, and see that no ignore file lists it"
        yield Problem(f"this run does not find {file}: {cause}", profile.run.origin, help)
