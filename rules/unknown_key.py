"""Every key must be one that the tool knows.

A misspelt key leaves the default in force. This is an error where the tool
refuses unknown keys, as SAYN does, and a warning where it ignores them.

```diff dlt .dlt/config.toml
 [load]
-wokers = 4
+workers = 4
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Profile, UnknownKey, did_you_mean, rule


@rule("unknown-key", Level.ERROR, id="PG104")
def check(profile: Profile) -> Iterator[Problem]:
    for key in profile.facts(UnknownKey):
        noun = "variable" if key.name == key.origin.variable else "key"
        yield Problem(
            f"unknown {noun} `{key.name}` {'stops the run' if key.refused else 'has no effect'}",
            at=key.origin,
            help=key.fix or did_you_mean(key.name, key.known) or key.otherwise,
            minor=not key.refused,
        )
