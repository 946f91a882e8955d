"""Every key must be one that the tool knows.

A misspelt key leaves the default in force. This is an error where the tool
refuses unknown keys, and a warning where it ignores them.

```diff dlt .dlt/config.toml
 [load]
-wokers = 4
+workers = 4
```
"""

from collections.abc import Iterator

from prodgate.model import (
    Fix,
    Level,
    MoveKey,
    Problem,
    Profile,
    RenameKey,
    UnknownKey,
    closest,
    rule,
)


@rule("unknown-key", Level.ERROR, id="PG104")
def unknown_keys(profile: Profile) -> Iterator[Problem]:
    for key in profile.facts(UnknownKey):
        noun = "key"
        if key.name == key.origin.variable:
            noun = "variable"
        effect = "has no effect"
        if key.refused:
            effect = "stops the run"

        right_name = key.replacement or closest(key.name, key.known)
        help = "delete it"
        fix = None
        if right_name:
            help = f"did you mean `{right_name}`?"
            fix = _correction(key, right_name)
        if key.replacement:
            help = f"write `{key.replacement}` instead"
        message = f"unknown {noun} `{key.name}` {effect}"
        yield Problem(message, key.origin, help, minor=not key.refused, fix=fix)


def _correction(key: UnknownKey, right_name: str) -> Fix:
    """A replacement with a dot is a path: the key belongs in a table."""
    if key.replacement and "." in key.replacement:
        path = (*key.origin.key[:-1], *key.replacement.split("."))
        return Fix(f"move it to `{right_name}`", [MoveKey(key.origin, path)])
    return Fix(f"rename it to `{right_name}`", [RenameKey(key.origin, right_name)])
